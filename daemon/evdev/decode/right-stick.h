/* Finds a pad's right stick by where its axes rest: a stick in the middle, a trigger at one end. */
#pragma once

#include <libevdev/libevdev.h>

enum right_stick {
	RIGHT_STICK_UNKNOWN,
	RIGHT_STICK_ON_Z,
	RIGHT_STICK_NOT_ON_Z,
	RIGHT_STICK_AS_GUESSED, /* waiting longer would only mistake half-pulled triggers for it */
};

/* It is unknown until the pad has reported, and while both candidates are being moved. */
enum right_stick right_stick_find(const struct libevdev *evdev);
