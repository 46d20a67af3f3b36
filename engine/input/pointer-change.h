/* Moves a client's pointers, and keeps what each has done until it is published. */
#pragma once

#include "engine/model/root.h"

/* Each acts on the pointers that a device of this player moves. Player 0 moves them all. */
void pointer_move_by(struct client *client, uint32_t player, const struct event *motion);
void pointer_move_to(struct client *client, uint32_t player, struct tact_vector position);
void pointer_turn_wheels(struct client *client, uint32_t player, float hwheel_v120,
			 float wheel_v120);

/* Moves one player's pointer and no other. */
void pointer_warp_player(struct client *client, uint32_t player, struct tact_vector position);

/* Tells the client where its pointers are, after a change of viewport or of contexts. */
void pointers_announce(struct client *client, bool only_players);
