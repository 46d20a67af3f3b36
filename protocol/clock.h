/* The clock of every timestamp. The core never calls this: there, time is an argument. */
#pragma once

#include <time.h>

#include "protocol/util.h"

static inline uint64_t clock_now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * US_PER_S + (uint32_t)now.tv_nsec / 1000;
}

static inline struct timespec timespec_from_us(uint64_t time_us)
{
	return (struct timespec){
		.tv_sec = (time_t)(time_us / US_PER_S),
		.tv_nsec = (long)(time_us % US_PER_S * 1000),
	};
}
