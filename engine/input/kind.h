/* A kind of input is one file that fills in this struct, and a row of the table in kinds.c. */
#pragma once

#include "engine/model/root.h"

/* What has changed about the focus. Several can change at once. */
enum focus_change {
	FOCUS_SEAT =
		1 << 0, /* the seat is about to move; the holder is still the old one, or NULL */
	FOCUS_KEYBOARD =
		1 << 1, /* the keyboard has gone to another lease, a listener or the host */
	FOCUS_POINTER = 1 << 2, /* the host has taken the pointer or given it back */
	FOCUS_CONTEXTS = 1 << 3, /* there is a new holder, or the holder has a new map */
};

typedef void input_handler(struct engine *engine, struct device *device, const struct event *event);

/* Any function may be NULL. */
struct input_kind {
	/* Sees each event of a device first, and returns true to keep it from every handler. */
	bool (*takes)(struct engine *engine, struct device *device, const struct event *event);
	input_handler *handle[EVENT_TYPE_END]; /* by the type of the event */

	/* Private state, zeroed at first, which blocks_find() gives for the kind's own address. */
	size_t engine_state_size, device_state_size, client_state_size;
	void (*init)(struct engine *engine);
	void (*finish)(struct engine *engine);

	/* A device has arrived, and "before" is NULL, or its settings have changed. */
	void (*configure_device)(struct engine *engine, struct device *device,
				 const struct device_info *before);
	/* A device is going away, so whatever it holds must end with a cancel. */
	void (*cancel_device)(struct engine *engine, struct device *device);
	void (*focus_changed)(struct engine *engine, uint32_t changes);

	/* Write entries: the first what must not span the end of a tick, the second once a poll. */
	void (*publish_changes)(struct client *client);
	void (*publish)(struct client *client);
	size_t publish_size; /* the most that both write together */
};
