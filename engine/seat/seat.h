/* Everything that changes a claim on the seat: requests, hand-overs, pins, terminals and time. */
#pragma once

#include "engine/seat/claim.h"

void seat_init(struct seat *seat, struct engine *engine);

/* A process that was handed the seat before it connected gets it here. */
void seat_add_client(struct client *client);
void seat_remove_client(struct client *client);

void seat_request(struct client *client, const struct request_seat *request);
void seat_hand(struct client *launcher, const struct request_hand *request);
void seat_set_pinned(struct client *client, bool pinned);
void seat_set_front_vt(struct engine *engine, uint32_t vt);
void seat_declare_emergency(struct engine *engine);

/* The timeout of a claim runs from the oldest input that its client has not read. */
void seat_published_input(struct client *client);
