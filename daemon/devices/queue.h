/* The events that wait for the engine. */
#pragma once

#include "common/util.h"
#include "engine/layout.h"
#include "protocol/control.h"
#include "protocol/event.h"

struct batch {
	struct event *events;
	size_t count, capacity;
	bool has_details;
};

/* All zeros is empty. One batch fills while the engine reads the other. */
struct queue {
	struct batch filling, taken;
	/* May be NULL. It sees each event but for those with a detail, and returns true to drop it. */
	bool (*divert)(void *data, struct event *event);
	void *divert_data;
	bool broken; /* an event was lost for want of memory */
};

/*
 * Adds an event in its place in time, after any of the same time. "latest_us" is its device's own
 * clock, which never runs backwards, so no event overtakes an earlier one of that device.
 */
void queue_push(struct queue *queue, const struct event *event, uint64_t *latest_us);

/* These keep a copy of the detail. */
void queue_push_device(struct queue *queue, const struct device_info *info, uint64_t *latest_us);
void queue_push_layout(struct queue *queue, uint32_t number, const struct layout *layout);

/* Valid until the next call. */
size_t queue_take(struct queue *queue, const struct event **events);
void queue_finish(struct queue *queue);

/* ---- Marking which events belong to one device report ---- */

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
