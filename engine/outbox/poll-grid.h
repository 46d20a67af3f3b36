/* When polls end: the grid of poll periods, and the seat holder's ticks. */
#pragma once

#include "engine/base/timer.h"
#include "protocol/grid.h"

struct poll_grid {
	struct grid periods;
	uint64_t first_period; /* the number of the one at the grid's origin */
	struct list open; /* the outboxes that have a poll open */
	struct timer poll_timer; /* for the first of those that is due */
	struct timer tick_timer;
	bool applying_requests; /* what changes meanwhile does not count as input */
};

/* The two functions are the callbacks of the timers. */
void poll_grid_init(struct poll_grid *grid, struct clock *clock, void (*publish)(void *data),
		    void (*end_tick)(void *data), void *data);
void poll_grid_set_rate(struct poll_grid *grid, uint32_t rate_hz);

/* Sets the tick timer for the seat holder's ticks, or stops it for NULL. */
void poll_grid_follow_ticks(struct poll_grid *grid, const struct grid *ticks);

/* The number of the period that holds the present. */
uint64_t poll_grid_period(const struct poll_grid *grid);

/* The end of the period that holds this time. */
static inline uint64_t poll_grid_end_us(const struct poll_grid *grid, uint64_t time_us)
{
	return grid_end_us(&grid->periods, time_us);
}
