#include "libclient/tick/clock.h"

#define DEFAULT_BACKLOG_MS 250

void tick_clock_init(struct tick_clock *clock)
{
	*clock = (struct tick_clock){ .backlog_limit_us = DEFAULT_BACKLOG_MS * US_PER_MS };
}

struct grid tick_clock_grid(const struct tick_clock *clock)
{
	struct grid grid = tick_clock_is_running(clock) ? clock->grid : (struct grid){ 0 };

	if ((int64_t)grid.origin_us < 0)
		grid.origin_us = grid_start_us(&grid, 1);
	return grid;
}

/* As grid_step(), but it allows for a wrapped origin. */
static uint64_t step_at(const struct tick_clock *clock, uint64_t time_us)
{
	struct grid from_zero = { 0, clock->grid.numerator, clock->grid.denominator };
	int64_t elapsed_us = (int64_t)(time_us - clock->grid.origin_us);

	return elapsed_us > 0 ? grid_step(&from_zero, (uint64_t)elapsed_us) : 0;
}

/* How far this time is into a step of the grid, from 0 to 1. */
static double phase_at(const struct tick_clock *clock, uint64_t step, uint64_t time_us)
{
	uint64_t start_us = grid_start_us(&clock->grid, step);
	uint64_t length_us = grid_start_us(&clock->grid, step + 1) - start_us;

	return CLAMP((double)(int64_t)(time_us - start_us) / (double)length_us, 0, 1);
}

/* The end of a tick that has not been taken. The next one has the index 0. */
static uint64_t end_of(const struct tick_clock *clock, uint64_t index)
{
	if (index < clock->carried_count)
		return clock->carried_ends_us[(clock->first_carried + index) % MAX_CARRIED_TICKS];
	return grid_start_us(&clock->grid, clock->step + index - clock->carried_count + 1);
}

/* How many ticks that have not been taken had ended by this time. */
static uint64_t count_ended(const struct tick_clock *clock, uint64_t time_us)
{
	for (size_t i = 0; i < clock->carried_count; i++)
		if (end_of(clock, i) > time_us)
			return i;
	return clock->carried_count + MAX(step_at(clock, time_us), clock->step) - clock->step;
}

static void remove_ticks(struct tick_clock *clock, uint64_t count)
{
	size_t carried = (size_t)MIN(count, clock->carried_count);

	clock->first_carried = (clock->first_carried + carried) % MAX_CARRIED_TICKS;
	clock->carried_count -= carried;
	clock->step += count - carried;
}

/* Moves the ticks that have ended from the grid to the list, so that the grid can change. */
static void carry_ended_ticks(struct tick_clock *clock, uint64_t now_us)
{
	uint64_t ended = count_ended(clock, now_us);
	uint64_t kept = MIN(ended, MAX_CARRIED_TICKS);

	remove_ticks(clock, ended - kept);
	clock->overflow_count += ended - kept;
	while (clock->carried_count < kept) {
		size_t place = (clock->first_carried + clock->carried_count++) % MAX_CARRIED_TICKS;

		clock->carried_ends_us[place] = grid_start_us(&clock->grid, ++clock->step);
	}
}

static void start_grid(struct tick_clock *clock, uint64_t now_us)
{
	clock->grid.origin_us = now_us;
	clock->step = clock->overflow_count = clock->carried_count = 0;
}

void tick_clock_set_rate(struct tick_clock *clock, uint32_t numerator, uint32_t denominator,
			 uint64_t now_us)
{
	clock->has_had_rate = true;
	if (!numerator || !tick_clock_is_running(clock)) {
		clock->grid = (struct grid){ .numerator = numerator, .denominator = denominator };
		start_grid(clock, now_us);
		return;
	}
	carry_ended_ticks(clock, now_us);

	double period_us = (double)(denominator * US_PER_S) / numerator;
	double elapsed_us =
		MIN(phase_at(clock, clock->step, now_us) * period_us + 0.5, period_us - 1);

	clock->grid = (struct grid){ now_us - (uint64_t)elapsed_us, numerator, denominator };
	clock->step = 0;
}

void tick_clock_pause(struct tick_clock *clock)
{
	clock->paused = true;
}

void tick_clock_resume(struct tick_clock *clock, uint64_t now_us)
{
	clock->paused = false;
	clock->resumed_us = now_us;
	start_grid(clock, now_us);
}

void tick_clock_mark_paused_entries(struct tick_clock *clock, const struct ring_reader *reader)
{
	clock->just_resumed = reader->ring;
	clock->resumed_head = reader->ring ? ring_head(reader) : 0;
}

struct tick tick_clock_step(struct tick_clock *clock, uint64_t end_us)
{
	return (struct tick){
		.number = clock->number++,
		.sequence = ++clock->sequence,
		.end_us = end_us,
	};
}

bool tick_clock_has_next(const struct tick_clock *clock)
{
	return tick_clock_is_running(clock) && end_of(clock, 0) <= clock->complete_us;
}

bool tick_clock_next(struct tick_clock *clock, bool fold, struct tick *tick)
{
	if (!tick_clock_has_next(clock))
		return false;

	uint64_t end_us = end_of(clock, 0);
	uint64_t ended = count_ended(clock, clock->complete_us);
	uint64_t last_end_us = ended > 1 ? end_of(clock, ended - 1) : end_us;

	fold |= clock->overflow_count || last_end_us - end_us > clock->backlog_limit_us;
	if (fold) {
		clock->number += clock->overflow_count + ended - 1;
		clock->overflow_count = 0;
		end_us = last_end_us;
	}
	remove_ticks(clock, fold ? ended : 1);
	*tick = tick_clock_step(clock, end_us);
	tick->flags = fold ? TACT_COMMAND_FOLDED : 0;
	return true;
}

float tick_clock_fraction(const struct tick_clock *clock, uint64_t now_us)
{
	if (!tick_clock_is_running(clock))
		return 0;
	return clock->carried_count ? 1 : (float)phase_at(clock, clock->step, now_us);
}

uint64_t tick_clock_deadline_us(const struct tick_clock *clock)
{
	if (!tick_clock_is_running(clock))
		return NEVER;
	return end_of(clock, count_ended(clock, clock->complete_us));
}
