/* A mouse with two fine wheels, and a dial for spinners. */
#include "common/util.h"
#include "protocol/event.h"
#include "tactctl/run/shapes/shape.h"

static const struct motion {
	uint16_t code, fine_code;
} motions[] = {
	{ REL_X },
	{ REL_Y },
	{ REL_DIAL },
	{ REL_WHEEL, REL_WHEEL_HI_RES },
	{ REL_HWHEEL, REL_HWHEEL_HI_RES },
};

static const struct motion *find_motion(uint32_t control)
{
	for (size_t i = 0; i < LENGTH(motions); i++)
		if (control == TACT_REL + (uint32_t)motions[i].code)
			return &motions[i];
	return NULL;
}

static bool has(uint32_t control)
{
	return (control >= BTN_LEFT && control <= BTN_TASK) || find_motion(control);
}

static void describe(struct libevdev *evdev)
{
	libevdev_enable_property(evdev, INPUT_PROP_POINTER);
	for (uint32_t button = BTN_LEFT; button <= BTN_TASK; button++)
		libevdev_enable_event_code(evdev, EV_KEY, button, NULL);
	for (size_t i = 0; i < LENGTH(motions); i++) {
		libevdev_enable_event_code(evdev, EV_REL, motions[i].code, NULL);
		if (motions[i].fine_code)
			libevdev_enable_event_code(evdev, EV_REL, motions[i].fine_code, NULL);
	}
}

static void add_whole_part(struct writer *writer, uint16_t code, float delta)
{
	float total = writer->remainders[code] + CLAMP(delta, -MAX_MAGNITUDE, MAX_MAGNITUDE);
	int32_t whole = (int32_t)total;

	writer->remainders[code] = total - (float)whole;
	if (whole)
		writer_add(writer, EV_REL, code, whole);
}

static void encode(struct writer *writer, const struct step *step)
{
	const struct motion *motion = find_motion(step->control);

	if (!motion) {
		writer_add(writer, EV_KEY, step->control, writer_is_down(writer, step->control));
		return;
	}
	add_whole_part(writer, motion->code, step->value);
	if (motion->fine_code)
		add_whole_part(writer, motion->fine_code, step->value * NOTCH_V120);
}

const struct shape mouse_shape = {
	.label = "mouse",
	.name = "tact mouse",
	.id = { BUS_VIRTUAL },
	.describe = describe,
	.has = has,
	.encode = encode,
};
