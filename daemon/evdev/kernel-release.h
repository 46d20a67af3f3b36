/*
 * As a device is unplugged, the kernel releases its keys. Passed on, such a release would fire a
 * charged shot, so it is held back to see whether an unplug follows and cancels the keys. After a
 * suspend none does, and the releases go out late.
 */
#pragma once

#include <linux/input.h>

#include "daemon/base/loop-timer.h"
#include "daemon/devices/report.h"

struct kernel_release {
	struct report output; /* an empty report of the device, aimed at the engine's queue */
	bool has_release, has_other; /* in the raw report that is being read */
	bool follows_suspect;
	uint64_t suspect_from_us, suspect_until_us; /* the times of the reports to hold back */
	struct queue held;
	uint64_t held_latest_us;
	bool holding;
	struct loop_timer timer;
};

/* Zero or a negative errno. Finishing drops what is held back, and accepts all zeros. */
int kernel_release_init(struct kernel_release *release, sd_event *loop);
void kernel_release_finish(struct kernel_release *release);

/* Says where the device's events go, before any is read. */
void kernel_release_set_output(struct kernel_release *release, struct report output);

/* Must see each raw event of the node before that is decoded. */
void kernel_release_observe(struct kernel_release *release, const struct input_event *event);

/* Starts a report of the device. It is held back if it may be the kernel's own. */
struct report kernel_release_begin_report(struct kernel_release *release, uint64_t time_us);
