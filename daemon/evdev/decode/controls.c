/* The decoders of keys, buttons, absolute axes and switches. */
#include <libevdev/libevdev.h>
#include <math.h>
#include <stdbool.h>

#include "daemon/devices/pad.h"
#include "daemon/evdev/decode/decoders.h"

/* ---- Finding the right stick ---- */

/* Finds a pad's right stick by where its axes rest: a stick in the middle, a trigger at one end. */

enum right_stick {
	RIGHT_STICK_UNKNOWN,
	RIGHT_STICK_ON_Z,
	RIGHT_STICK_NOT_ON_Z,
	RIGHT_STICK_AS_GUESSED, /* later, half-pulled triggers could pass for a stick */
};

static bool is_centred(const struct libevdev *evdev, unsigned code)
{
	const struct input_absinfo *axis = libevdev_get_abs_info(evdev, code);

	return axis && fabs(axis->value - (axis->minimum / 2.0 + axis->maximum / 2.0)) <
			       ((double)axis->maximum - axis->minimum) / 8;
}

static bool is_at_minimum(const struct libevdev *evdev, unsigned code)
{
	const struct input_absinfo *axis = libevdev_get_abs_info(evdev, code);

	return axis && axis->value <= axis->minimum;
}

static bool has_range_of_left_stick(const struct libevdev *evdev, unsigned code)
{
	return libevdev_get_abs_minimum(evdev, code) == libevdev_get_abs_minimum(evdev, ABS_X) &&
	       libevdev_get_abs_maximum(evdev, code) == libevdev_get_abs_maximum(evdev, ABS_X);
}

/* Before its first report every axis reads 0, which is the middle of a signed range. */
static bool has_reported(const struct libevdev *evdev)
{
	for (unsigned code = ABS_X; code <= ABS_RZ; code++)
		if (libevdev_get_event_value(evdev, EV_ABS, code))
			return true;
	return false;
}

/* It is unknown until the pad has reported, and while both candidates are being moved. */
static enum right_stick right_stick_find(const struct libevdev *evdev)
{
	bool has_rx = libevdev_has_event_code(evdev, EV_ABS, ABS_RX);
	bool z_centred = is_centred(evdev, ABS_Z) && is_centred(evdev, ABS_RZ);
	bool z_at_end = is_at_minimum(evdev, ABS_Z) && is_at_minimum(evdev, ABS_RZ);
	bool rx_centred = is_centred(evdev, ABS_RX) && is_centred(evdev, ABS_RY);
	bool rx_at_end = is_at_minimum(evdev, ABS_RX) && is_at_minimum(evdev, ABS_RY);

	if (!has_reported(evdev))
		return RIGHT_STICK_UNKNOWN;
	if (z_centred && has_range_of_left_stick(evdev, ABS_Z) && (!has_rx || rx_at_end))
		return RIGHT_STICK_ON_Z;
	if (z_at_end && !has_rx)
		return RIGHT_STICK_AS_GUESSED;
	return z_at_end && rx_centred ? RIGHT_STICK_NOT_ON_Z : RIGHT_STICK_UNKNOWN;
}

/* ---- Keys, buttons and axes ---- */

/* Keys, buttons and absolute axes, under their pad names where a mapping gives them any. */

struct controls {
	const struct decoder_source *source;
	struct pad pad;
	bool stick_in_doubt;

	/* Keys wait for the end of the report, so that they follow all of its movement. */
	size_t key_count;
	struct {
		uint16_t code;
		bool down;
	} keys[KEY_CNT];
};

static bool probe_controls(void *state, const struct decoder_source *source)
{
	struct controls *controls = state;

	controls->source = source;
	pad_init(&controls->pad, source->evdev, source->mapping);
	controls->stick_in_doubt = source->alternative->count > 0;
	return true;
}

static void settle_right_stick(struct controls *controls, struct report *report)
{
	const struct decoder_source *source = controls->source;
	enum right_stick found = right_stick_find(source->evdev);

	controls->stick_in_doubt = found == RIGHT_STICK_UNKNOWN;
	if (found ==
	    (mapping_has_stick_on_z(source->mapping) ? RIGHT_STICK_NOT_ON_Z : RIGHT_STICK_ON_Z))
		pad_remap(&controls->pad, report, source->alternative);
}

/*
 * Under a desktop, a keyboard that is also a joystick is still read. Its keys are dropped, since
 * they may be passwords.
 */
static bool is_private(const struct controls *controls, uint32_t key)
{
	return *controls->source->desktop_active && control_class(key) == CLASS_KEYBOARD &&
	       !pad_maps(&controls->pad, key);
}

static bool take_controls_event(void *state, struct input_event *event, struct report *report)
{
	struct controls *controls = state;

	if (event->type == EV_ABS) {
		if (controls->stick_in_doubt)
			settle_right_stick(controls, report);
		pad_change(&controls->pad, report, TACT_ABS + event->code, event->value);
		return true;
	}
	if (event->type != EV_KEY || !control_is_key(event->code))
		return false;
	if (controls->key_count < LENGTH(controls->keys) &&
	    !(event->value && is_private(controls, event->code))) {
		controls->keys[controls->key_count].code = event->code;
		controls->keys[controls->key_count++].down = event->value;
	}
	return true;
}

static void end_controls_report(void *state, struct report *report)
{
	struct controls *controls = state;

	for (size_t i = 0; i < controls->key_count; i++)
		pad_change(&controls->pad, report, controls->keys[i].code, controls->keys[i].down);
	controls->key_count = 0;
}

const struct decoder controls_decoder = {
	.state_size = sizeof(struct controls),
	.probe = probe_controls,
	.event = take_controls_event,
	.end_report = end_controls_report,
};

/* ---- Switches, such as a lid or a coin door ---- */

static bool probe_switches(UNUSED void *state, const struct decoder_source *source)
{
	return libevdev_has_event_type(source->evdev, EV_SW);
}

static bool take_switches_event(UNUSED void *state, struct input_event *event,
				struct report *report)
{
	if (event->type == EV_SW)
		report_switch(report, event->code, event->value);
	return event->type == EV_SW;
}

static void end_switches_report(UNUSED void *state, UNUSED struct report *report)
{
}

const struct decoder switches_decoder = {
	.state_size = 1,
	.probe = probe_switches,
	.event = take_switches_event,
	.end_report = end_switches_report,
};
