/* A one-shot timer in the event loop, to the nearest millisecond. Embed it in its owner. */
#pragma once

#include <stdbool.h>
#include <systemd/sd-event.h>

#include "common/util.h"

struct loop_timer {
	sd_event_source *source;
	void (*expired)(struct loop_timer *timer);
	uint64_t time_us;
};

/* Allocates all that it will need, so that setting it cannot fail. Zero or a negative errno. */
int loop_timer_init(struct loop_timer *timer, sd_event *loop,
		    void (*expired)(struct loop_timer *timer));

/* Accepts a timer that is all zeros. */
void loop_timer_finish(struct loop_timer *timer);

/* Replaces the earlier time. NEVER cancels the timer. */
void loop_timer_set(struct loop_timer *timer, uint64_t time_us);

/*
 * Whether any timer was set since the last call. sd-event arms its timers only when it runs, and
 * input is read outside it, so the main loop has to know.
 */
bool loop_timers_were_set(void);
