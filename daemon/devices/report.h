/* Marks which events belong to one device report, on their way to the queue. */
#pragma once

#include "common/util.h"
#include "daemon/devices/queue.h"
#include "protocol/control.h"

/* The newest event is held back until it is known whether another follows. */
struct report {
	struct queue *queue;
	uint64_t *latest_us;
	uint64_t time_us;
	uint32_t device;
	uint16_t flags; /* for all of its events */
	struct event newest;
};

static inline void report_add(struct report *report, struct event event)
{
	if (report->newest.type) {
		report->newest.flags |= EVENT_MORE;
		queue_push(report->queue, &report->newest, report->latest_us);
	}
	event.time_us = report->time_us;
	event.device = report->device;
	event.flags |= report->flags;
	report->newest = event;
}

static inline void report_control(struct report *report, uint32_t control, float value)
{
	report_add(report, (struct event){ .type = EVENT_CONTROL,
					   .control = (uint16_t)control,
					   .value = value });
}

static inline void report_switch(struct report *report, uint32_t code, int32_t value)
{
	if (code <= LAST_SWITCH - TACT_SW)
		report_control(report, TACT_SW + code, value ? 1 : 0);
}

static inline void report_end(struct report *report)
{
	if (report->newest.type)
		queue_push(report->queue, &report->newest, report->latest_us);
	report->newest.type = 0;
}

/* Keeps what an absurd device makes of a number within what the engine accepts. NaN becomes 0. */
static inline float report_bounded(double value)
{
	const double limit = 1e6;

	if (value >= -limit && value <= limit)
		return (float)value;
	return value > 0 ? (float)limit : value < 0 ? (float)-limit : 0;
}
