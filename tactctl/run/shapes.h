/*
 * The kinds of virtual device: what each says that it is, and the events that it sends for a change.
 */
#pragma once

#include <libevdev/libevdev.h>
#include <stdio.h>

#include "tactctl/run/stretcher.h"

/* Positions run from 0 to one less than this, which is the size of run's viewport. */
#define POSITION_RANGE 32768

/* A touchscreen's controls are its fingers. */
#define FINGER_CONTROL(slot) ((uint16_t)(1 + (slot)))

#define MAX_CHANGE_EVENTS 16

/* The kernel keeps this many events for each reader: more for a device with more axes. */
#define BUFFER_OF_KEYS 64
#define BUFFER_WITH_AXES 128
#define BUFFER_WITH_FINGERS 1024

/* Events on their way to one device, and what that device has been told so far. */
struct writer {
	struct input_event events[96];
	size_t count;
	float values[FIRST_PART]; /* of each button and axis, with the present change */
	float remainders[REL_CNT]; /* what is too little to send yet */
	uint16_t first_finger, last_touch_id;
	uint64_t fingers_near_top; /* a bit for each slot */
	bool has_no_palm;
	uint32_t sensor_us;
	bool hides_alt;
};

struct shape {
	const char *label; /* in its fixed path and its phys */
	const char *name;
	struct input_id id;
	size_t buffer_size;
	bool is_shared; /* a player who has none uses the first player's */
	bool numbers_its_name;
	void (*describe)(struct libevdev *evdev);
	bool (*has)(uint32_t control); /* NULL if no action can name its controls */
	void (*encode)(struct writer *writer, const struct change *change);
};

extern const struct shape pad_shape, keyboard_shape, mouse_shape, pointer_shape, touchscreen_shape,
	motion_shape;

/* The number by which programs know a button or an axis of the pad. */
size_t pad_number_of(uint16_t control);

/* With these a pad has 32 buttons, which is all that some programs have room for. */
#define SPARE_BUTTONS 12

/* The pad's button for one that has only a raw code: always the same, unless another code has it. */
uint16_t pad_spare_button(uint16_t spares[SPARE_BUTTONS], uint16_t code);

/* Writes SDL's line for the pad. */
void pad_write_mapping(FILE *stream);

/* A turn of a wheel by one WHEEL_* notch. */
struct change mouse_notch(uint16_t control);

/* A report of the motion device is one or two of a pad's records, and then the end. */
void motion_add_sample(struct writer *writer, const struct tact_record *record);
void motion_end_sample(struct writer *writer, const struct tact_record *record);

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
