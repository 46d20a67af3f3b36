/* The decoders of mice, wheels, dials, light guns and pens that libinput does not read. */
#include <math.h>

#include "daemon/evdev/decode/decoders.h"

/* ---- Relative axes ---- */

struct relative {
	const struct libevdev *evdev;
	bool moves_pointer; /* a device with only one of the two axes is a spinner */
	struct event motion, scroll; /* summed over the report; without a type while unused */
};

static bool probe_relative(void *state, const struct decoder_source *source)
{
	struct relative *relative = state;

	relative->evdev = source->evdev;
	relative->moves_pointer = libevdev_has_event_code(source->evdev, EV_REL, REL_X) &&
				  libevdev_has_event_code(source->evdev, EV_REL, REL_Y);
	return libevdev_has_event_type(source->evdev, EV_REL);
}

static void add_to(struct event *sum, uint16_t type, bool horizontal, float delta)
{
	float *axis = horizontal ? &sum->dx : &sum->dy;

	sum->type = type;
	*axis = report_bounded(*axis + delta);
}

static bool take_relative_event(void *state, struct input_event *event, struct report *report)
{
	struct relative *relative = state;
	uint32_t code = event->code;
	float delta = report_bounded(event->value);

	if (event->type != EV_REL)
		return false;
	if (relative->moves_pointer && (code == REL_X || code == REL_Y)) {
		add_to(&relative->motion, EVENT_MOTION, code == REL_X, delta);
	} else if (code == REL_WHEEL_HI_RES || code == REL_HWHEEL_HI_RES) {
		add_to(&relative->scroll, EVENT_SCROLL, code == REL_HWHEEL_HI_RES, delta);
	} else if (code == REL_WHEEL || code == REL_HWHEEL) {
		uint32_t fine = code == REL_WHEEL ? REL_WHEEL_HI_RES : REL_HWHEEL_HI_RES;

		/* A wheel with fine steps sends its whole notches too, and must not count twice. */
		if (!libevdev_has_event_code(relative->evdev, EV_REL, fine))
			add_to(&relative->scroll, EVENT_SCROLL, code == REL_HWHEEL,
			       delta * NOTCH_V120);
	} else {
		report_add(report, (struct event){ .type = EVENT_RELATIVE,
						   .control = (uint16_t)(TACT_REL + code),
						   .value = delta });
	}
	return true;
}

static void end_relative_report(void *state, struct report *report)
{
	struct relative *relative = state;

	relative->motion.x = relative->motion.dx;
	relative->motion.y = relative->motion.dy;
	if (relative->motion.type)
		report_add(report, relative->motion);
	if (relative->scroll.type)
		report_add(report, relative->scroll);
	relative->motion = relative->scroll = (struct event){ 0 };
}

const struct decoder relative_decoder = {
	.state_size = sizeof(struct relative),
	.probe = probe_relative,
	.event = take_relative_event,
	.end_report = end_relative_report,
};

/* ---- Position ---- */

/* An absolute pointer: a pen, a light gun, or a touchpad that libinput does not read. */

struct position {
	const struct decoder_source *source;
	bool changed;
};

static bool probe_position(void *state, const struct decoder_source *source)
{
	struct position *position = state;

	position->source = source;
	return source->kind == TACT_DEVICE_TABLET || (source->kind == TACT_DEVICE_TOUCHPAD &&
						      !(source->flags & TACT_DEVICE_HAS_TOUCHPAD));
}

static bool take_position_event(void *state, struct input_event *event,
				UNUSED struct report *report)
{
	struct position *position = state;

	if (event->type == EV_ABS) {
		position->changed |= event->code == ABS_X || event->code == ABS_Y;
		return !(position->source->flags & TACT_DEVICE_IS_GUN); /* its axes bind too */
	}
	if (event->type != EV_KEY)
		return false;
	position->changed = true;
	if (event->code == BTN_TOUCH)
		event->code = BTN_LEFT;
	return is_tool_code(event->code);
}

static float along(const struct libevdev *evdev, uint32_t code)
{
	return surface_position(evdev, code, libevdev_get_event_value(evdev, EV_ABS, code));
}

static void end_position_report(void *state, struct report *report)
{
	struct position *position = state;
	const struct libevdev *evdev = position->source->evdev;

	if (position->changed && !(report->flags & EVENT_INHERITED))
		report_position(report, position->source,
				(struct event){ .type = EVENT_POSITION,
						.x = along(evdev, ABS_X),
						.y = along(evdev, ABS_Y) });
	position->changed = false;
}

const struct decoder position_decoder = {
	.state_size = sizeof(struct position),
	.probe = probe_position,
	.event = take_position_event,
	.end_report = end_position_report,
};

/* ---- Pens ---- */

/* The proximity, eraser, pressure and tilt of a pen that libinput does not read. */

/* What libinput takes a tilt's whole range to be when the device does not say. */
#define USUAL_TILT_DEGREES 64

static const uint16_t pen_controls[] = {
	BTN_TOOL_PEN,	       BTN_TOOL_RUBBER,	      TACT_ABS + ABS_PRESSURE,
	TACT_ABS + ABS_TILT_X, TACT_ABS + ABS_TILT_Y,
};

struct pen {
	const struct libevdev *evdev;
	float values[LENGTH(pen_controls)];
};

static bool probe_pen(void *state, const struct decoder_source *source)
{
	struct pen *pen = state;

	pen->evdev = source->evdev;
	return source->flags & TACT_DEVICE_HAS_PEN;
}

/*
 * It takes no event, since the decoders of the pen's position need them too. It reads libevdev's
 * state.
 */
static bool take_pen_event(UNUSED void *state, UNUSED struct input_event *event,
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
static void end_pen_report(void *state, struct report *report)
{
	struct pen *pen = state;
	bool erases = libevdev_get_event_value(pen->evdev, EV_KEY, BTN_TOOL_RUBBER);
	bool has_proximity = libevdev_has_event_code(pen->evdev, EV_KEY, BTN_TOOL_PEN);
	bool is_near = erases || libevdev_get_event_value(pen->evdev, EV_KEY,
							  has_proximity ? BTN_TOOL_PEN : BTN_TOUCH);

	for (size_t i = 0; i < LENGTH(pen_controls); i++) {
		float value = 0;

		if (is_near && control_is_axis(pen_controls[i]))
			value = axis_value(pen->evdev, pen_controls[i] - TACT_ABS);
		else if (is_near && erases == (pen_controls[i] == BTN_TOOL_RUBBER))
			value = 1;
		if (value != pen->values[i])
			report_control(report, pen_controls[i], value);
		pen->values[i] = value;
	}
}

const struct decoder pen_decoder = {
	.state_size = sizeof(struct pen),
	.probe = probe_pen,
	.event = take_pen_event,
	.end_report = end_pen_report,
};
