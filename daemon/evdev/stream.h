/* The input of one node on its way to the engine. Both readers, libinput and libevdev, use it. */
#pragma once

#include "daemon/evdev/held-keys.h"
#include "daemon/evdev/kernel-release.h"
#include "daemon/evdev/node.h"

struct stream {
	const struct node *node;
	struct held_keys keys;
	struct kernel_release kernel_release;
};

static inline struct report stream_begin_report(struct stream *stream, uint64_t time_us)
{
	return kernel_release_begin_report(&stream->kernel_release, time_us);
}

/* A report for something that has no time of its own, and follows the device's last event. */
static inline struct report stream_begin_untimed_report(const struct stream *stream)
{
	struct report report = stream->kernel_release.output;

	report.time_us = *report.latest_us;
	return report;
}

static inline void stream_report_overflow(const struct stream *stream)
{
	struct report report = stream_begin_untimed_report(stream);

	report_add(&report, (struct event){ .type = EVENT_OVERFLOW });
	report_end(&report);
}
