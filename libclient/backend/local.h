/* The in-process back end, with access to its engine for replay and for tests. */
#pragma once

#include "engine/engine.h"

/*
 * A connection without the seat, a layout or devices. With "on_grid", a poll is published only when
 * it is due, as in the daemon. Without it, every update also publishes the open one.
 */
struct tact *local_create(const struct engine_options *options, uint64_t start_us, bool on_grid);

/* Another client of the same engine. It must be disconnected before the first one. */
struct tact *local_join(struct tact *first, int32_t pid, bool control);

struct engine *local_engine(struct tact *tact);
struct client *local_client(struct tact *tact);
