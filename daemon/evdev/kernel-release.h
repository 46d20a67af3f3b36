/*
 * The kernel itself releases a device's keys when it is unplugged, inhibited or suspended. Passed on,
 * such a release would fire a charged shot. The kernel ends that report with SYN_REPORT 1, but it
 * ends a report that has filled its buffer in the same way. So a report of nothing but releases that
 * ends so is held back for a moment:
 *
 *   report    + 20 ms: a worker checks      unplugged: dropped, and the unplug cancels the keys
 *   held                                    inhibited or suspended: dropped, and all is cancelled
 *                                           neither: the keys really came up, and it is passed on
 */
#pragma once

#include "daemon/base/event-loop.h"
#include "daemon/base/worker.h"
#include "daemon/devices/queue.h"
#include "daemon/evdev/node.h"

struct kernel_release {
	const struct node *node;
	struct worker *worker;
	void (*cancel)(struct kernel_release *release);
	struct report output; /* an empty report of the device, aimed at the engine's queue */

	bool has_release, has_other; /* in the raw report that is being read */
	bool follows_suspect;
	uint64_t suspect_from_us, suspect_until_us; /* the times of the reports to hold back */

	struct queue delayed;
	uint64_t delayed_latest_us;
	bool is_delaying;
	struct loop_timer timer;
	uint64_t slept_us; /* how long the machine had been suspended, when that was last asked */
	struct loop_watch inhibit_watch;
	bool inhibit_written; /* since the last check */

	/* Only the job touches these while it is pending. */
	struct job check_job;
	bool is_gone, is_inhibited;
};

/* "cancel" must cancel all that the device holds. Zero or a negative errno. */
int kernel_release_init(struct kernel_release *release, const struct node *node, struct loop *loop,
			struct worker *worker, void (*cancel)(struct kernel_release *release));

/* Drops what is held back. The struct must stay until the worker has done the jobs that it has. */
void kernel_release_finish(struct kernel_release *release);

/* Says where the device's events go, before any is read. */
void kernel_release_set_output(struct kernel_release *release, struct report output);

/* Must see each raw event of the node before that is decoded. */
void kernel_release_observe(struct kernel_release *release, const struct input_event *event);

/* Starts a report of the device. It is held back if it may be the kernel's own. */
struct report kernel_release_begin_report(struct kernel_release *release, uint64_t time_us);
