/*
 * Chords and switches that count whoever has the seat. The engine reserves a few for itself: the ways
 * out from behind a grab, which are Ctrl+Alt+Fn and the emergency chord, and a kiosk's service chord.
 * Launchers reserve the rest. Of theirs that a press completes, only the longest count, and one that
 * could still become a longer one waits for its release.
 */
#pragma once

#include "engine/model/state.h"

/* A reservation that a press has completed, and that has not fired yet. */
struct attempt {
	struct wire_reservation spec;
	struct press *press;
	uint64_t since_us;
	uint64_t due_us; /* NEVER: it fires when it is let go */
};

/* Past the limit, a reservation that has not fired yet still needs a place for its count. */
#define MAX_WIRE_FIRINGS (TACT_MAX_FIRINGS + TACT_MAX_RESERVED)

struct reservations {
	struct client *client;
	struct list link;
	struct wire_reservation *items;
	size_t count;
	struct attempt *attempts;
	size_t attempt_count, attempt_capacity;
	struct wire_firing *firings; /* since the last poll, with room for MAX_WIRE_FIRINGS */
	size_t firing_count;
	struct timer timer;
};

void reservations_init(struct reservations *reservations, struct client *client);
void reservations_finish(struct reservations *reservations);

/* Replaces the client's reservations. Those that it had before go on as they were. */
void reserve_apply(struct client *client, const struct wire_reservation *specs, size_t count);

/*
 * Offers a press to the engine's chords and then to the launchers', and returns whether one took it.
 * The emergency chord only sets a flag in the report, since the seat cannot move in mid-press.
 */
bool reserve_takes(struct engine *engine, struct press *press);

/* Whether a launcher would take a press of this control now. */
bool reserve_would_take(const struct engine *engine, struct device *device, uint16_t control);

/* Letting go of any control of a chord ends the attempts on it. */
void reserve_release(struct engine *engine, const struct press *press);

/* Coming back to the terminal on which the lock was lifted restores it. Call this before the switch. */
void reserve_follow_console(struct engine *engine, uint32_t vt);

void reserve_publish(struct client *client);

#define RESERVE_PUBLISH_SIZE LIST_ENTRY_SIZE(MAX_WIRE_FIRINGS, struct wire_firing)
