#include "daemon/evdev/decode/right-stick.h"

#include <math.h>
#include <stdbool.h>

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

enum right_stick right_stick_find(const struct libevdev *evdev)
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
