/* The proximity, eraser, pressure and tilt of a pen that libinput does not read. */
#include <math.h>

#include "daemon/evdev/decode/decoder.h"

/* What libinput takes a tilt's whole range to be when the device does not say. */
#define USUAL_TILT_DEGREES 64

static const uint16_t controls[] = {
	BTN_TOOL_PEN,	       BTN_TOOL_RUBBER,	      TACT_ABS + ABS_PRESSURE,
	TACT_ABS + ABS_TILT_X, TACT_ABS + ABS_TILT_Y,
};

struct pen {
	const struct libevdev *evdev;
	float values[LENGTH(controls)];
};

static bool probe(void *state, const struct decoder_source *source)
{
	struct pen *pen = state;

	pen->evdev = source->evdev;
	return source->flags & TACT_DEVICE_HAS_PEN;
}

/* The decoders of its position need the same events. */
static bool take_event(UNUSED void *state, UNUSED struct input_event *event,
		       UNUSED struct report *report)
{
	return false;
}

static double fraction(const struct input_absinfo *axis)
{
	return ((double)axis->value - axis->minimum) / ((double)axis->maximum - axis->minimum);
}

static float axis_value(const struct libevdev *evdev, uint32_t code)
{
	const struct input_absinfo *axis = libevdev_get_abs_info(evdev, code);

	if (!axis || axis->minimum >= axis->maximum)
		return 0;
	if (code == ABS_PRESSURE)
		return (float)CLAMP(fraction(axis), 0, 1);

	/* A tilt's resolution is in units a radian. */
	double degrees = axis->resolution > 0 && axis->minimum < 0 ?
				 axis->value * (180 / M_PI) / axis->resolution :
				 (2 * fraction(axis) - 1) * USUAL_TILT_DEGREES;

	return (float)CLAMP(degrees / 90, -1, 1);
}

/* On a screen that takes fingers too, the pressure is a finger's while the pen is away. */
static void end_report(void *state, struct report *report)
{
	struct pen *pen = state;
	bool erases = libevdev_get_event_value(pen->evdev, EV_KEY, BTN_TOOL_RUBBER);
	bool has_proximity = libevdev_has_event_code(pen->evdev, EV_KEY, BTN_TOOL_PEN);
	bool is_near = erases || libevdev_get_event_value(pen->evdev, EV_KEY,
							  has_proximity ? BTN_TOOL_PEN : BTN_TOUCH);

	for (size_t i = 0; i < LENGTH(controls); i++) {
		float value = 0;

		if (is_near && control_is_axis(controls[i]))
			value = axis_value(pen->evdev, controls[i] - TACT_ABS);
		else if (is_near && erases == (controls[i] == BTN_TOOL_RUBBER))
			value = 1;
		if (value != pen->values[i])
			report_control(report, controls[i], value);
		pen->values[i] = value;
	}
}

const struct decoder pen_decoder = {
	.state_size = sizeof(struct pen),
	.probe = probe,
	.event = take_event,
	.end_report = end_report,
};
