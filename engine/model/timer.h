/* The engine's time, and its timers. Each timer is embedded in the struct that it serves. */
#pragma once

#include "common/list.h"

/* Timers that fall on the same microsecond run in this order. Recordings depend on it. */
enum timer_priority {
	PRIORITY_TICK,
	PRIORITY_POLL,
	PRIORITY_DEBOUNCE,
	PRIORITY_ACTION,
	PRIORITY_REPEAT,
	PRIORITY_RESERVED,
	PRIORITY_IDLE,
	PRIORITY_SEAT,
	PRIORITY_LISTEN,
	PRIORITY_SCAN,
};

struct clock {
	uint64_t now_us;
	uint64_t target_us; /* where the present advance will end */
	struct list timers; /* those that are set, in the order in which they will run */
};

struct timer {
	struct list link;
	struct clock *clock;
	uint64_t due_us; /* NEVER while it is not set */
	enum timer_priority priority;
	void (*expire)(void *data);
	void *data;
};

void clock_init(struct clock *clock, uint64_t now_us);

/* Starts an advance. Time never goes back, so an earlier target means the present. */
void clock_set_target(struct clock *clock, uint64_t target_us);

/* Moves to the next timer and runs it. If none is due, moves to the target and gives false. */
bool clock_run_next_timer(struct clock *clock);

/* When the first timer of this priority or a later one is due, or NEVER. */
uint64_t clock_next_due_us(const struct clock *clock, enum timer_priority from);

/*
 * The time from which something that repeats should go on. That is now, unless the engine is more
 * than "stall_us" behind: then its owner was held up, and the missed repeats are skipped.
 */
static inline uint64_t clock_resume_us(const struct clock *clock, uint64_t stall_us)
{
	return clock->target_us - clock->now_us > stall_us ? clock->target_us : clock->now_us;
}

void timer_init(struct timer *timer, struct clock *clock, enum timer_priority priority,
		void (*expire)(void *data), void *data);

/* Setting a timer to NEVER cancels it. */
void timer_set(struct timer *timer, uint64_t due_us);

/* Makes the timer run at this time, unless it is set to run sooner. */
static inline void timer_set_by(struct timer *timer, uint64_t due_us)
{
	if (due_us < timer->due_us)
		timer_set(timer, due_us);
}
