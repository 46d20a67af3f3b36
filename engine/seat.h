/*
 * Who has the seat: the newest claim that stands. A claim stands unless it has lapsed, its
 * terminal is not in front, or a launcher has pinned the seat against it.
 */
#pragma once

#include "engine/state.h"

void seat_init(struct engine *engine);
void seat_request(struct client *client, const struct request_seat *request);
void seat_hand(struct client *launcher, const struct request_hand *request);
void seat_set_front_vt(struct engine *engine, uint32_t vt);
void seat_declare_emergency(struct engine *engine);

/* A process that was handed the seat before it connected now gets it. */
void seat_welcome(struct client *client);

/* Moves the seat if it should move, and tells each client where it stands. */
void seat_review(struct engine *engine);

bool seat_is_in_front(const struct client *client);

/* The timeout of a claim runs from the oldest input that its client has not read. */
void seat_published_input(struct client *client);
void seat_expire(struct engine *engine);
