#include "protocol/grid.h"

#include "common/util.h"

bool grid_is_tick_rate(uint32_t numerator, uint32_t denominator)
{
	return denominator > 0 && numerator >= denominator && numerator <= MAX_RATE_TERM &&
	       numerator <= (uint64_t)denominator * MAX_TICK_HZ;
}

/* Whole cycles are counted apart from the remainder, so that no product overflows. */
uint64_t grid_step(const struct grid *grid, uint64_t time_us)
{
	uint64_t cycle_us = grid->denominator * US_PER_S;
	uint64_t elapsed_us = time_us > grid->origin_us ? time_us - grid->origin_us : 0;

	return elapsed_us / cycle_us * grid->numerator +
	       elapsed_us % cycle_us * grid->numerator / cycle_us;
}

uint64_t grid_start_us(const struct grid *grid, uint64_t step)
{
	uint64_t cycle_us = grid->denominator * US_PER_S;

	return grid->origin_us + step / grid->numerator * cycle_us +
	       (step % grid->numerator * cycle_us + grid->numerator - 1) / grid->numerator;
}

uint64_t grid_end_us(const struct grid *grid, uint64_t time_us)
{
	return grid_start_us(grid, time_us < grid->origin_us ? 0 : grid_step(grid, time_us) + 1);
}
