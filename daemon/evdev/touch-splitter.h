/*
 * Splits those reports of a multitouch node that its reader would get wrong:
 *
 * - One in which a slot changes hands. libinput and libevdev keep one state for a slot and report, so
 *   they lose the second touch, or a tap that begins and ends there.
 * - A long one. Some versions of libinput drop all after the 64th event, which ten fingers exceed.
 *
 * The parts keep the time of the report. No I/O.
 */
#pragma once

#include <linux/input.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
