/* Keeps the engine's clock on CLOCK_MONOTONIC, as tactd's is, and gives each event its own time. */
#pragma once

#include <tact-local.h>

#include "sdl/api.h"

struct host_clock {
	struct tact *tact;
	uint64_t sdl_us, monotonic_us; /* one moment on both clocks, which drift apart */
	uint64_t latest_us; /* the newest reading of CLOCK_MONOTONIC */
	uint64_t engine_us;
};

/* Moves the engine's clock to the present. */
void host_clock_catch_up(struct host_clock *clock);

/* When an event happened, which is never in the future. */
uint64_t host_clock_time_of(struct host_clock *clock, const SDL_Event *event);

/* Moves the engine's clock to a time, unless it is already past that. */
void host_clock_advance(struct host_clock *clock, uint64_t time_us);
