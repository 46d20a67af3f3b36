/* A wired Xbox 360 pad as the kernel's xpad driver shows it, which every program knows. */
#include <math.h>

#include "common/util.h"
#include "tactctl/run/shapes/shape.h"

#define STICK_MOST 32767
#define TRIGGER_MOST 255

static const struct part {
	uint16_t control, type, code;
	uint16_t negative, positive; /* the two buttons of a hat */
} parts[] = {
	{ TACT_PAD_SOUTH, EV_KEY, BTN_A },
	{ TACT_PAD_EAST, EV_KEY, BTN_B },
	{ TACT_PAD_WEST, EV_KEY, BTN_X },
	{ TACT_PAD_NORTH, EV_KEY, BTN_Y },
	{ TACT_PAD_LEFT_SHOULDER, EV_KEY, BTN_TL },
	{ TACT_PAD_RIGHT_SHOULDER, EV_KEY, BTN_TR },
	{ TACT_PAD_BACK, EV_KEY, BTN_SELECT },
	{ TACT_PAD_START, EV_KEY, BTN_START },
	{ TACT_PAD_GUIDE, EV_KEY, BTN_MODE },
	{ TACT_PAD_LEFT_STICK, EV_KEY, BTN_THUMBL },
	{ TACT_PAD_RIGHT_STICK, EV_KEY, BTN_THUMBR },
	{ TACT_PAD_LEFT_X, EV_ABS, ABS_X },
	{ TACT_PAD_LEFT_Y, EV_ABS, ABS_Y },
	{ TACT_PAD_RIGHT_X, EV_ABS, ABS_RX },
	{ TACT_PAD_RIGHT_Y, EV_ABS, ABS_RY },
	{ TACT_PAD_LEFT_TRIGGER, EV_ABS, ABS_Z },
	{ TACT_PAD_RIGHT_TRIGGER, EV_ABS, ABS_RZ },
	{ TACT_PAD_DPAD_LEFT, EV_ABS, ABS_HAT0X, TACT_PAD_DPAD_LEFT, TACT_PAD_DPAD_RIGHT },
	{ TACT_PAD_DPAD_RIGHT, EV_ABS, ABS_HAT0X, TACT_PAD_DPAD_LEFT, TACT_PAD_DPAD_RIGHT },
	{ TACT_PAD_DPAD_UP, EV_ABS, ABS_HAT0Y, TACT_PAD_DPAD_UP, TACT_PAD_DPAD_DOWN },
	{ TACT_PAD_DPAD_DOWN, EV_ABS, ABS_HAT0Y, TACT_PAD_DPAD_UP, TACT_PAD_DPAD_DOWN },
};

static const struct part *find_part(uint32_t control)
{
	for (size_t i = 0; i < LENGTH(parts); i++)
		if (parts[i].control == control)
			return &parts[i];
	return NULL;
}

static bool has(uint32_t control)
{
	return find_part(control);
}

static void describe(struct libevdev *evdev)
{
	static const uint16_t effects[] = { FF_RUMBLE,	 FF_PERIODIC, FF_SQUARE,
					    FF_TRIANGLE, FF_SINE,     FF_GAIN };

	for (const struct part *part = parts; part < parts + LENGTH(parts); part++) {
		if (part->type == EV_KEY)
			libevdev_enable_event_code(evdev, EV_KEY, part->code, NULL);
		else if (part->positive)
			shape_add_axis(evdev, part->code, -1, 1);
		else if (control_is_one_sided(part->control))
			shape_add_axis(evdev, part->code, 0, TRIGGER_MOST);
		else
			shape_add_axis(evdev, part->code, -STICK_MOST - 1, STICK_MOST);
	}
	for (size_t i = 0; i < LENGTH(effects); i++)
		libevdev_enable_event_code(evdev, EV_FF, effects[i], NULL);
}

static void encode(struct writer *writer, const struct step *step)
{
	const struct part *part = find_part(step->control);
	float value = step->value;

	if (part->positive)
		value = writer->values[part->positive] - writer->values[part->negative];
	else if (control_is_one_sided(part->control))
		value = fmaxf(value, 0) * TRIGGER_MOST;
	else if (part->type == EV_ABS)
		value *= value < 0 ? STICK_MOST + 1 : STICK_MOST;
	writer_add(writer, part->type, part->code, (int32_t)lrintf(value));
}

const struct shape pad_shape = {
	.label = "pad",
	.name = "Microsoft X-Box 360 pad",
	.id = { BUS_USB, 0x045e, 0x028e, 0x0114 },
	.is_numbered = true,
	.describe = describe,
	.has = has,
	.encode = encode,
};
