/*
 * Chords and switches that reach a launcher whoever has the seat. Of the reservations that a press
 * completes, only the longest count. One that could still become a longer one waits for its release.
 */
#pragma once

#include "engine/model/root.h"

/* The clients that have any reservation, so that a press never walks over the others. */
struct reservers {
	struct list list;
};

struct reservation {
	struct wire_reservation spec;
	uint32_t fired; /* since the last poll */
};

/* A reservation that a press has completed, and that has not fired yet. */
struct attempt {
	struct wire_reservation spec;
	struct press *press;
	uint64_t since_us;
	uint64_t due_us; /* NEVER: it fires when it is let go */
};

struct reservations {
	struct client *client;
	struct list link;
	struct reservation *items;
	size_t count;
	struct attempt *attempts;
	size_t attempt_count, attempt_capacity;
	struct tact_firing *firings; /* since the last poll */
	size_t firing_count, firing_capacity;
	struct timer timer;
};

void reservations_init(struct reservations *reservations, struct client *client);
void reservations_finish(struct reservations *reservations);

/* Replaces the client's reservations. Those that it had before go on as they were. */
void reserve_apply(struct client *client, const struct wire_reservation *specs, size_t count);

bool reserve_takes(struct engine *engine, struct press *press);

/* Whether reserve_takes() would take a press of this control now. */
bool reserve_would_take(const struct engine *engine, struct device *device, uint16_t control);

/* Letting go of any control of a chord ends the attempts on it. */
void reserve_release(struct engine *engine, const struct press *press);

void reserve_publish(struct client *client);

#define RESERVE_PUBLISH_SIZE                                 \
	(TACT_MAX_RESERVED * sizeof(struct entry_reserved) + \
	 LIST_ENTRY_SIZE(TACT_MAX_FIRINGS, struct tact_firing))
