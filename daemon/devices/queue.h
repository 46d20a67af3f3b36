/* The events that wait for the engine. */
#pragma once

#include "engine/layout.h"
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
