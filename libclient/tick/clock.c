#include "libclient/tick/clock.h"

#define DEFAULT_BACKLOG_MS 250

void tick_clock_init(struct tick_clock *clock)
{
	*clock = (struct tick_clock){ .backlog_limit_us = DEFAULT_BACKLOG_MS * US_PER_MS };
}

void tick_clock_set_rate(struct tick_clock *clock, uint32_t numerator, uint32_t denominator,
			 uint64_t now_us)
{
	clock->grid = (struct grid){ now_us, numerator, denominator };
	clock->step = 0;
}

void tick_clock_pause(struct tick_clock *clock)
{
	clock->paused = true;
}

void tick_clock_resume(struct tick_clock *clock, uint64_t now_us)
{
	clock->paused = false;
	clock->grid.origin_us = clock->resumed_us = now_us;
	clock->step = 0;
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

bool tick_clock_next(struct tick_clock *clock, bool fold, struct tick *tick)
{
	if (!tick_clock_is_running(clock))
		return false;

	uint64_t end_us = grid_start_us(&clock->grid, clock->step + 1);

	if (end_us > clock->complete_us)
		return false;

	uint64_t ended = grid_step(&clock->grid, clock->complete_us);
	uint64_t last_end_us = grid_start_us(&clock->grid, ended);

	fold |= last_end_us - end_us > clock->backlog_limit_us;
	if (fold) {
		clock->number += ended - 1 - clock->step;
		clock->step = ended - 1;
		end_us = last_end_us;
	}
	clock->step++;
	*tick = tick_clock_step(clock, end_us);
	tick->flags = fold ? TACT_COMMAND_FOLDED : 0;
	return true;
}

float tick_clock_fraction(const struct tick_clock *clock, uint64_t now_us)
{
	if (!tick_clock_is_running(clock))
		return 0;

	uint64_t start_us = grid_start_us(&clock->grid, clock->step);
	uint64_t end_us = grid_start_us(&clock->grid, clock->step + 1);

	return (float)(CLAMP(now_us, start_us, end_us) - start_us) / (float)(end_us - start_us);
}

uint64_t tick_clock_deadline_us(const struct tick_clock *clock)
{
	return tick_clock_is_running(clock) ? grid_end_us(&clock->grid, clock->complete_us) : NEVER;
}
