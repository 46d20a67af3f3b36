/* The clock of every timestamp. The engine is given the time, and never reads this. */
#pragma once

#include <time.h>

#include "common/util.h"

static inline uint64_t clock_read_us(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * US_PER_S + (uint32_t)now.tv_nsec / 1000;
}

static inline uint64_t clock_now_us(void)
{
	return clock_read_us(CLOCK_MONOTONIC);
}

static inline struct timespec timespec_from_us(uint64_t time_us)
{
	return (struct timespec){
		.tv_sec = (time_t)(time_us / US_PER_S),
		.tv_nsec = (long)(time_us % US_PER_S * 1000),
	};
}

/* A negative timeout means for ever, as it does for poll(). */
static inline uint64_t clock_deadline_us(int timeout_ms)
{
	return timeout_ms < 0 ? NEVER : clock_now_us() + (uint64_t)timeout_ms * US_PER_MS;
}

static inline int clock_remaining_ms(uint64_t deadline_us)
{
	if (deadline_us == NEVER)
		return -1;

	uint64_t now_us = clock_now_us();

	return deadline_us > now_us ? (int)((deadline_us - now_us + US_PER_MS - 1) / US_PER_MS) : 0;
}
