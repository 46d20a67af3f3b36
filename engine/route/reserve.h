/* Chords and switches that reach a launcher whoever has the seat. */
#pragma once

#include "engine/model/root.h"

/* The clients that have any reservation, so that a press never walks over the others. */
struct reservers {
	struct list list;
};

struct reservation {
	struct wire_reservation spec;
	const struct press *holding; /* the press that completed it, while the hold time runs */
	uint64_t due_us;
	uint32_t fired; /* since the last poll */
};

struct reservations {
	struct client *client;
	struct list link;
	struct reservation *items;
	size_t count;
	struct timer timer;
};

void reservations_init(struct reservations *reservations, struct client *client);
void reservations_finish(struct reservations *reservations);

/* Replaces the client's reservations. Those that it had before go on as they were. */
void reserve_apply(struct client *client, const struct wire_reservation *specs, size_t count);

bool reserve_takes(struct engine *engine, const struct press *press);

/* Letting go of any control of a chord stops its hold time. */
void reserve_release(struct engine *engine, const struct press *press);

void reserve_publish(struct client *client);
