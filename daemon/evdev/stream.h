/* The input of one node on its way to the engine. Both readers, libinput and libevdev, use it. */
#pragma once

#include "daemon/evdev/held-keys.h"
#include "daemon/evdev/kernel-release.h"
#include "daemon/evdev/touch-splitter.h"

struct stream {
	const struct node *node;
	const struct device_info *info; /* of its device, once it has one */
	struct held_keys keys;
	struct kernel_release kernel_release;

	/* Of a touchscreen with slots. */
	struct touch_splitter splitter;
	bool id_was_replaced; /* during the present read */
	struct input_event split[SPLITTER_MAX_EVENTS];
	size_t split_count, split_next;
	int split_status;
};

/* libevdev_next_event() for either reader. "evdev" is that reader's own view of the node. */
int stream_next_event(struct stream *stream, struct libevdev *evdev, unsigned flags,
		      struct input_event *event);

static inline struct report stream_begin_report(struct stream *stream, uint64_t time_us)
{
	return kernel_release_begin_report(&stream->kernel_release, time_us);
}

/* A report for something that has no time of its own, and follows the device's last event. */
struct report stream_begin_untimed_report(const struct stream *stream);

void stream_report_overflow(const struct stream *stream);

/* Reports the switches that are on, for a device that is new or has been reset. */
void stream_inherit_switches(const struct stream *stream);
