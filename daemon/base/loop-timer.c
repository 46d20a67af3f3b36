#include "daemon/base/loop-timer.h"

#include <assert.h>

static bool any_set;

static int on_expiry(UNUSED sd_event_source *source, UNUSED uint64_t time_us, void *data)
{
	struct loop_timer *timer = data;

	timer->time_us = NEVER;
	timer->expired(timer);
	return 0;
}

int loop_timer_init(struct loop_timer *timer, sd_event *loop,
		    void (*expired)(struct loop_timer *timer))
{
	*timer = (struct loop_timer){ .expired = expired, .time_us = NEVER };
	return sd_event_add_time(loop, &timer->source, CLOCK_MONOTONIC, NEVER, US_PER_MS, on_expiry,
				 timer);
}

void loop_timer_finish(struct loop_timer *timer)
{
	timer->source = sd_event_source_disable_unref(timer->source);
}

void loop_timer_set(struct loop_timer *timer, uint64_t time_us)
{
	assert(timer->source);
	if (time_us == timer->time_us)
		return;
	timer->time_us = time_us;
	sd_event_source_set_time(timer->source, time_us);
	sd_event_source_set_enabled(timer->source, SD_EVENT_ONESHOT);
	any_set = true;
}

bool loop_timers_were_set(void)
{
	bool were_set = any_set;

	any_set = false;
	return were_set;
}
