/*
 * Adds up a fast mouse's reports before libinput sees them. Those that have nothing but motion, and lie
 * within a millisecond, become one, so libinput and the engine work as for a 1000 Hz mouse. Only reports
 * that are already waiting are merged, so nothing is delayed.
 */
#pragma once

#include <linux/input.h>
#include <stdbool.h>
#include <stddef.h>

/* Reads an event and returns as libevdev_next_event() does. */
typedef int event_source(void *data, struct input_event *event);

/* All zeros is ready. */
struct motion_merger {
	bool is_in_report;
	size_t next, count;
	int last_status; /* of the last of the events */
	struct input_event events[6]; /* the sums and their end, and what was read past them */
};

int motion_merger_next(struct motion_merger *merger, event_source *source, void *data,
		       struct input_event *event);
