/*
 * A decoder turns one kind of a node's raw events into tact's: its fingers, say, or its wheel. To
 * read a new kind of input, write one and add it to the table in decoders.c. Decoders do no I/O.
 */
#pragma once

#include <libevdev/libevdev.h>

#include "daemon/config/settings.h"
#include "daemon/devices/queue.h"
#include "daemon/gamepad/mapping.h"

/* What a decoder knows of its node. It outlives the decoder. */
struct decoder_source {
	const struct libevdev *evdev; /* its state is that at the end of the present report */
	uint32_t kind;
	uint32_t flags; /* enum tact_device_flags: what this node gives its device */
	const struct sensor_axis *sensor_axes;
	bool sensor_clock_jumps;
	const struct mapping *mapping;
	const struct mapping *alternative; /* with Z and RZ in their other role, or empty */
	const float *calibration; /* udev's matrix for a surface, or NULL */
	const bool *desktop_active; /* then what is typed must stay private */
};

struct decoder {
	size_t state_size; /* the state starts as zeros */

	/* Whether the node has this kind of input. If so, it also sets the state up. */
	bool (*probe)(void *state, const struct decoder_source *source);

	/*
	 * Gets each event of a report, and returns true to keep it from the decoders further down
	 * the table. It may instead change the event for them.
	 */
	bool (*event)(void *state, struct input_event *event, struct report *report);

	/* A report with EVENT_INHERITED in its flags is the state in which the node was found. */
	void (*end_report)(void *state, struct report *report);

	/* Frees what probe allocated, if anything. May be NULL. */
	void (*destroy)(void *state);
};

/*
 * A value of an absolute axis of a surface, from 0 to 1 over its declared range. Many panels read
 * beyond that, and their calibration needs those values too.
 */
static inline float surface_position(const struct libevdev *evdev, uint32_t code, int32_t raw)
{
	double low = libevdev_get_abs_minimum(evdev, code);
	double high = libevdev_get_abs_maximum(evdev, code);

	return low < high ? report_bounded((raw - low) / (high - low + 1)) : 0;
}

/* Adds an event that has a position, after udev's calibration, as libinput would. */
static inline void report_position(struct report *report, const struct decoder_source *source,
				   struct event event)
{
	const float *matrix = source->calibration;
	double x = event.x, y = event.y;

	if (matrix) {
		event.x = report_bounded(matrix[0] * x + matrix[1] * y + matrix[2]);
		event.y = report_bounded(matrix[3] * x + matrix[4] * y + matrix[5]);
	}
	report_add(report, event);
}

/* Whether a key code only says what is on a surface, such as BTN_TOOL_PEN, and is no button. */
static inline bool is_tool_code(uint32_t key)
{
	return key >= BTN_DIGI && key < BTN_WHEEL && key != BTN_STYLUS && key != BTN_STYLUS2;
}

/* ---- The decoders of one node ---- */

struct decoders;

/* Probes each decoder of the table. NULL if memory runs out. */
struct decoders *decoders_create(const struct decoder_source *source);
void decoders_destroy(struct decoders *decoders);

/* Decodes the events of one whole report, and ends the report. */
void decoders_run(struct decoders *decoders, const struct input_event *events, size_t count,
		  struct report *report);
