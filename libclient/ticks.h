/* The two clocks, and the commands that each tick makes of what is latched. */
#pragma once

#include "libclient/frame.h"

struct waiting;

struct ticks {
	struct grid grid; /* a numerator of 0: only the game clock */
	bool paused;
	bool crowded; /* changes had to be latched ahead of their tick */
	uint64_t step; /* the next on the grid */
	uint64_t number; /* of the next tick */
	uint32_t sequence;
	uint64_t start_us; /* of the next tick */
	uint64_t horizon_us; /* all input from before this has arrived */
	uint64_t resumed_us;
	bool resuming; /* no update has run since the pause ended... */
	uint32_t resumed_head; /* ...and what lies before this in the ring is from before then */
	uint64_t backlog_us;
	struct pointer_change pointers[2];
	struct waiting *waiting; /* a circular queue */
	size_t first, count;
};

void ticks_init(struct ticks *ticks, uint64_t now_us);
void ticks_finish(struct ticks *ticks);

static inline bool ticks_are_running(const struct ticks *ticks)
{
	return ticks->grid.numerator && !ticks->paused;
}

/* Without the seat the library ends ticks by its own clock: when the next one ends, or NEVER. */
uint64_t ticks_own_deadline_us(const struct tact *tact);
