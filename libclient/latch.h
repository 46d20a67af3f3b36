/*
 * What the next command will hold. The daemon never lets a change span the end of a tick, so ticks
 * need no data of their own: each change that goes into a frame also comes here. On the daemon's
 * clock it waits for the tick that holds its time; otherwise it is latched at once.
 */
#pragma once

#include "libclient/ticks.h"

/* For the changes that wait. It must succeed before the daemon's clock starts. */
bool latch_make_room(struct ticks *ticks);

void latch_take_action(struct tact *tact, struct view *view, uint32_t action,
		       const struct action_change *change);
void latch_take_pointer(struct tact *tact, const struct entry_pointer *entry);

/* Latches what waits from before this time, or with NEVER all of it. */
void latch_until(struct tact *tact, uint64_t end_us);

void latch_drop_deltas(struct ticks *ticks);

/* For a pause: presses go, and deltas with them. */
void latch_drop_edges(struct tact *tact);
