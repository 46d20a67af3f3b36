/* Equal steps of time at a fractional rate, without drift. Polls and ticks both lie on one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MAX_TICK_HZ 1000
#define MAX_RATE_TERM 1000000
#define MAX_TIME_US (UINT64_C(1) << 62) /* so that sums of times never overflow */

struct grid {
	uint64_t origin_us;
	uint32_t numerator; /* steps in "denominator" seconds */
	uint32_t denominator;
};

bool grid_is_tick_rate(uint32_t numerator, uint32_t denominator);

/* The step that holds this time; 0 before the origin. */
uint64_t grid_step(const struct grid *grid, uint64_t time_us);

/* The first microsecond of a step. */
uint64_t grid_start_us(const struct grid *grid, uint64_t step);

/* The end of the step that holds this time, or the origin if that is still to come. */
uint64_t grid_end_us(const struct grid *grid, uint64_t time_us);
