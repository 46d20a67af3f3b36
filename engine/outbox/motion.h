/*
 * A client's motion: where its pointers are, how they and its relative actions have moved since
 * the last poll, and the streak in which that is published. protocol/entry.h says what a streak
 * is.
 */
#pragma once

#include "engine/model/state.h"

struct pending_pointer {
	struct pointer_change change; /* since it was last published */
	struct {
		double dx, dy, wheel_v120, hwheel_v120;
	} remainder;
};

/* A list of relative actions, each with a sum of its deltas. */
struct action_totals {
	size_t count;
	struct action_total items[MAX_STREAK_ACTIONS];
};

struct streak {
	uint16_t number;
	uint32_t entries_left; /* 0 once it has ended */
	uint32_t next_place; /* in the ring: its next entry must be there, straight after a poll */
	uint32_t pointers;
	struct pointer_change pointer_totals[POINTER_COUNT];
	struct action_totals actions;
};

/* All zeros is how it starts. */
struct motion {
	uint64_t last_us;
	uint32_t changed; /* a bit for each pointer */
	struct pending_pointer pointers[POINTER_COUNT];
	struct action_totals deltas; /* of the poll that is being written */
	struct streak streak;
};

/* Each acts on the pointers that a device of this player moves. Player 0 moves them all. */
void pointer_move_by(struct client *client, uint32_t player, const struct event *event);
void pointer_move_to(struct client *client, uint32_t player, struct tact_vector position);
void pointer_turn_wheels(struct client *client, uint32_t player, float hwheel_v120,
			 float wheel_v120);

/* Moves one player's pointer and no other. */
void pointer_warp_player(struct client *client, uint32_t player, struct tact_vector position);

/* Tells the client where its pointers are, after a change of viewport or of contexts. */
void pointers_announce(struct client *client, bool only_players);

/* For publishing: takes an action's change if it is only a delta, and there is room for it. */
bool motion_take_action(struct client *client, uint32_t context, uint32_t action,
			const struct action_change *change);

/*
 * Writes the deltas that have been taken, and the pointers of these players. The caller must write
 * the ENTRY_POLL straight after it, or else end the streak.
 */
void motion_publish(struct client *client, uint32_t players);

#define MOTION_PUBLISH_SIZE (sizeof(struct entry_motion) + sizeof(struct streak))

/* Keeps the motion so far apart from what follows, so that a reader cannot take them as one. */
static inline void motion_end_streak(struct client *client)
{
	client->motion->streak.entries_left = 0;
}
