#include "engine/outbox/poll-grid.h"

void poll_grid_init(struct poll_grid *grid, struct clock *clock, void (*publish)(void *data),
		    void (*end_tick)(void *data), void *data)
{
	*grid = (struct poll_grid){ .periods.denominator = 1 };
	list_init(&grid->open);
	timer_init(&grid->poll_timer, clock, PRIORITY_POLL, publish, data);
	timer_init(&grid->tick_timer, clock, PRIORITY_TICK, end_tick, data);
}

void poll_grid_set_rate(struct poll_grid *grid, uint32_t rate_hz)
{
	if (rate_hz == grid->periods.numerator)
		return;

	/* Poll numbers must rise, so periods at a new rate count on from those at the old one. */
	if (grid->periods.numerator) {
		grid->first_period = poll_grid_period(grid) + 2;
		grid->periods.origin_us = grid->poll_timer.clock->now_us;
	}
	grid->periods.numerator = rate_hz;
}

void poll_grid_follow_ticks(struct poll_grid *grid, const struct grid *ticks)
{
	uint64_t now_us = grid->tick_timer.clock->now_us;

	timer_set(&grid->tick_timer,
		  ticks && ticks->numerator ? grid_end_us(ticks, now_us) : NEVER);
}

uint64_t poll_grid_period(const struct poll_grid *grid)
{
	return grid->first_period + grid_step(&grid->periods, grid->poll_timer.clock->now_us);
}
