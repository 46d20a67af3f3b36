/*
 * The leases in the desired state: captures, the keyboard, a listener and reserved chords. One
 * counter numbers them all. A function that makes one returns its id, or 0 and sets tact_error().
 * Call these with the connection's lock held.
 */
#pragma once

#include "libclient/state/desired.h"

/* Captures these channels, which may be none, and takes the keyboard unless "target" is NULL. */
uint64_t leases_capture(struct desired_state *desired, uint32_t channels, const uint64_t *target,
			uint32_t keyboard_mode);

uint64_t leases_listen(struct desired_state *desired, uint32_t player, uint32_t flags);

/* A listener that replaces only that of the same player. Fills in its id. */
uint64_t leases_listen_beside(struct desired_state *desired, struct wire_listener listener);

/* Fills in the reservation's id. */
uint64_t leases_reserve(struct desired_state *desired, struct wire_reservation reservation);

void leases_release(struct desired_state *desired, uint64_t id);

/* The daemon has ended this listener, so a restarted daemon must not be asked to listen again. */
void leases_listener_ended(struct desired_state *desired, uint64_t id);
