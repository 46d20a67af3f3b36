/* The in-process back end with its engine laid open, for replay and for tests. */
#pragma once

#include "engine/engine.h"

/*
 * A connection without the seat, a layout or devices. If "on_grid" is set, polls wait for the end
 * of their slots as the daemon's do, and are not published by each update.
 */
struct tact *local_create(const struct engine_options *options, uint64_t start_us, bool on_grid);

/* Another client of the same engine. It must be disconnected before the first one. */
struct tact *local_join(struct tact *first, int32_t pid, bool control);

struct engine *local_engine(struct tact *tact);
struct client *local_client(struct tact *tact);
