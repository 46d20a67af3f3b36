/* Decides when a tick ends, on the daemon clock or the game clock, and numbers the ticks. */
#pragma once

#include "libclient/tick/accumulator.h"
#include "protocol/grid.h"

#define MAX_CARRIED_TICKS 256

struct tick_clock {
	/*
	 * The daemon clock. A numerator of 0 leaves only the game clock. After a change of rate in a
	 * local clock's first second the origin can lie before 0, and is then wrapped.
	 */
	struct grid grid;
	uint64_t step; /* the grid's next tick */

	uint64_t number; /* of the next tick */
	uint32_t sequence; /* of the last tick */
	uint64_t complete_us; /* all input from before this time has arrived */
	uint64_t backlog_limit_us;

	bool has_had_rate;
	bool paused;
	uint64_t resumed_us; /* when the last pause ended */
	bool just_resumed; /* no update has run since then */
	uint32_t resumed_head; /* the ring's head at that moment */

	/* Ticks that ended under an earlier rate and have not been taken. They come before the grid's. */
	size_t first_carried, carried_count;
	uint64_t overflow_count; /* older ones that did not fit, and go into the next tick */
	uint64_t carried_ends_us[MAX_CARRIED_TICKS]; /* circular */
};

void tick_clock_init(struct tick_clock *clock);

static inline bool tick_clock_is_running(const struct tick_clock *clock)
{
	return clock->grid.numerator && !clock->paused;
}

/* The grid on which the daemon must split its changes. All zeros if there is no need. */
struct grid tick_clock_grid(const struct tick_clock *clock);

/* A poll shows that all input from before its end has arrived. */
static inline void tick_clock_add_poll(struct tick_clock *clock, uint64_t end_us)
{
	clock->complete_us = CLAMP(end_us, clock->complete_us, MAX_TIME_US);
}

/* Without the seat no input is on its way, so ticks end by the library's own time. */
static inline void tick_clock_end_update(struct tick_clock *clock, bool focused, uint64_t now_us)
{
	clock->just_resumed = false;
	if (!focused)
		clock->complete_us = now_us;
}

/* Whether the change that the reader has just read happened before the last pause ended. */
static inline bool tick_clock_was_paused(const struct tick_clock *clock, uint64_t time_us,
					 const struct ring_reader *reader)
{
	return time_us < clock->resumed_us ||
	       (clock->just_resumed && clock->resumed_head - reader->tail <= RING_SIZE);
}

/* Whether all input from before the last pause's end has been read, once a poll has ended then. */
static inline bool tick_clock_is_past_pause(const struct tick_clock *clock, uint64_t end_us)
{
	return !clock->just_resumed && end_us >= clock->resumed_us;
}

static inline void tick_clock_set_backlog_limit(struct tick_clock *clock, uint32_t limit_ms)
{
	clock->backlog_limit_us = limit_ms * US_PER_MS;
}

/* A running clock keeps its waiting ticks and its phase. Any other starts with a tick from now. */
void tick_clock_set_rate(struct tick_clock *clock, uint32_t numerator, uint32_t denominator,
			 uint64_t now_us);
void tick_clock_pause(struct tick_clock *clock);
void tick_clock_resume(struct tick_clock *clock, uint64_t now_us);

/* Marks all that is now in the ring as having happened during the pause. */
void tick_clock_mark_paused_entries(struct tick_clock *clock, const struct ring_reader *reader);

/*
 * Takes the next tick of the daemon clock, or returns false if it has not ended. All the ended ticks
 * become one if "fold" is set or they are past the backlog limit.
 */
bool tick_clock_next(struct tick_clock *clock, bool fold, struct tick *tick);

/* Whether a tick of the daemon clock has ended and has not been taken. */
bool tick_clock_has_next(const struct tick_clock *clock);

/* Takes a tick of the game clock that ends at this time. */
struct tick tick_clock_step(struct tick_clock *clock, uint64_t end_us);

/* As tact_tick_fraction(). */
float tick_clock_fraction(const struct tick_clock *clock, uint64_t now_us);

/* When the first tick that is not yet complete ends, or NEVER if the daemon clock is stopped. */
uint64_t tick_clock_deadline_us(const struct tick_clock *clock);
