#include "sdl/clock.h"

#include "common/clock.h"

void host_clock_advance(struct host_clock *clock, uint64_t time_us)
{
	if (time_us <= clock->engine_us)
		return;
	clock->engine_us = time_us;
	tact_local_advance_to(clock->tact, time_us);
}

void host_clock_catch_up(struct host_clock *clock)
{
	clock->sdl_us = sdl_now_us();
	clock->monotonic_us = clock->latest_us = clock_now_us();
	host_clock_advance(clock, clock->monotonic_us);
}

uint64_t host_clock_time_of(struct host_clock *clock, const SDL_Event *event)
{
	int64_t after_us = sdl_event_after_us(event, clock->sdl_us);
	uint64_t time_us = clock->monotonic_us + (uint64_t)MAX(after_us, 0);

	if (time_us > clock->latest_us)
		clock->latest_us = clock_now_us();
	return MIN(time_us, clock->latest_us);
}
