/* Chords and switches that reach a launcher whoever has the seat. */
#pragma once

#include "engine/state.h"

/* Replaces the client's reservations. Those that it had before go on as they were. */
void reserve_apply(struct client *client, const struct wire_reservation *specs, size_t count);

bool reserve_takes(struct engine *engine, const struct press *press);

/* Letting go of any control of a chord stops its hold time. */
void reserve_release(struct engine *engine, const struct press *press);

void reserve_expire(struct engine *engine);
