/* The input of one node on its way to the engine. Both readers, libinput and libevdev, use it. */
#pragma once

#include <linux/input.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "daemon/evdev/kernel-release.h"
#include "protocol/control.h"

/* ---- Held keys ---- */

/*
 * Which keys and buttons of a node are down, from the events that were read. Asking the kernel
 * instead would drop the key events that wait unread in its buffer.
 */

/* All zeros has no key down. */
struct held_keys {
	struct control_set down;
	uint32_t count;
	uint64_t event_count, last_event_us;
	struct control_set echo;
	uint64_t echo_from_us, echo_until_us;
};

/* Notes a press or release. False for a press that the daemon itself wrote, which is no input. */
bool held_keys_update(struct held_keys *keys, uint32_t key, bool down, uint64_t time_us);

/* Says that presses of these keys between two times are the daemon's own writes, read back. */
void held_keys_expect_echo(struct held_keys *keys, const struct control_set *echo, uint64_t from_us,
			   uint64_t until_us);

/* ---- Splitting touch reports ---- */

/*
 * Splits those reports of a multitouch node that its reader would get wrong:
 *
 * - One in which a slot changes hands. libinput and libevdev keep one state for a slot and report, so
 *   they lose the second touch, or a tap that begins and ends there.
 * - A long one. Some versions of libinput drop all after the 64th event, which ten fingers exceed.
 *
 * The pieces keep the time of the report. No I/O.
 */

#define SPLITTER_MAX_EVENTS 6

/* All zeros is the start of a report. */
struct touch_splitter {
	uint32_t slot;
	uint64_t changed_slots; /* a bit for each whose tracking id this report has changed */
	size_t length; /* of this report so far */
};

/*
 * Gives the events that are to stand for one event, and returns how many. "replaced" says that just
 * before it, the present slot went straight from one tracking id to another.
 */
size_t touch_splitter_feed(struct touch_splitter *splitter, const struct input_event *event,
			   bool replaced, struct input_event out[SPLITTER_MAX_EVENTS]);

/* ---- The stream ---- */

struct stream {
	const struct node *node;
	const struct device_info *info; /* of its device, once it has one */
	struct held_keys keys;
	struct kernel_release kernel_release;
	uint64_t whole_scans_from_us; /* see stream_distrust_scan() */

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

/* Reports an event while earlier ones may still wait in the reader, so the device's clock stays. */
void stream_report_aside(const struct stream *stream, const struct input_event *cause,
			 struct event event);

void stream_report_overflow(const struct stream *stream);

/* For a scanner that has not been heard until now: keys that follow at once are part of a scan. */
void stream_distrust_scan(struct stream *stream);

/* Reports the switches that are on, for a device that is new or has been reset. */
void stream_inherit_switches(const struct stream *stream);
