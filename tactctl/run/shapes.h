/*
 * The kinds of virtual device: what each says that it is, and the events that it sends for a step.
 */
#pragma once

#include <libevdev/libevdev.h>

#include "tactctl/run/stretcher.h"

/* Positions run from 0 to one less than this, which is the size of run's viewport. */
#define POSITION_RANGE 32768

/* A touchscreen's controls are its fingers. */
#define FINGER_CONTROL(slot) ((uint16_t)(1 + (slot)))

#define MAX_STEP_EVENTS 16

/* Events on their way to one device, and what that device has been told so far. */
struct writer {
	struct input_event events[64];
	size_t count;
	float values[FIRST_PART]; /* of each button and axis, with the present step */
	float remainders[REL_CNT]; /* what is too little to send yet */
	uint16_t first_finger, last_touch_id;
	bool console_hears; /* the console cannot be kept from acting on keys */
};

struct shape {
	const char *label; /* in its fixed path and its phys */
	const char *name;
	struct input_id id;
	bool is_numbered; /* there is one for each player */
	void (*describe)(struct libevdev *evdev);
	bool (*has)(uint32_t control); /* NULL if no action can name its controls */
	void (*encode)(struct writer *writer, const struct step *step);
};

extern const struct shape pad_shape, keyboard_shape, mouse_shape, pointer_shape, touchscreen_shape;

static inline void writer_add(struct writer *writer, uint16_t type, uint16_t code, int32_t value)
{
	writer->events[writer->count++] =
		(struct input_event){ .type = type, .code = code, .value = value };
}

static inline bool writer_is_down(const struct writer *writer, uint16_t control)
{
	return writer->values[control] != 0;
}

static inline void shape_add_axis(struct libevdev *evdev, uint16_t code, int32_t least,
				  int32_t most)
{
	libevdev_enable_event_code(evdev, EV_ABS, code,
				   &(struct input_absinfo){ .minimum = least, .maximum = most });
}

/* libinput works in millimetres, so the range is given the size of a real screen. */
static inline void shape_add_position(struct libevdev *evdev, uint16_t code)
{
	libevdev_enable_event_code(
		evdev, EV_ABS, code,
		&(struct input_absinfo){ .maximum = POSITION_RANGE - 1, .resolution = 100 });
}
