/* SPDX-License-Identifier: MIT */
#ifndef TACT_VIRTUAL_H
#define TACT_VIRTUAL_H

/* Tests and tools that play input with no hardware. */

#include <tact/devices.h>
#include <tact/ui.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Virtual devices ------------------------------------------------------------------------- */

/*
 * These calls need TACT_CONTROL, or a connection from <tact-local.h>. Those that send input block
 * rather than lose it, also while another client has the seat and is behind with its records. If
 * that client reads nothing for eight seconds, its records are dropped and you get a warning.
 *
 * They return -ENODEV for an unknown handle, -EINVAL for a bad value, -ENOTCONN while there is no
 * daemon, and -ETIMEDOUT if the daemon takes nothing for ten seconds.
 */

enum tact_virtual_flags {
	TACT_VIRTUAL_OWN_TEXT = 1 << 0 /* keys make no text; tact_virtual_text() supplies it */
};

struct tact_virtual_options {
	const char *name;
	const char *port; /* settings and players match on the port, serial and ids */
	const char *serial;
	uint32_t flags;
	uint32_t player;
	uint16_t vendor, product;
	uint32_t device_flags; /* enum tact_device_flags: what it has, and what it is */
	uint32_t forces; /* as in struct tact_device */
	uint32_t reserved[5];
};

/*
 * Plugs in a virtual device, which lasts until it is removed or the connection ends. "options" may
 * be NULL. Returns a handle above 0, or -EPERM without TACT_CONTROL, or -EINVAL for a bad kind or
 * player, or -ENOSPC past 64 devices. Any thread.
 */
int tact_virtual_add(struct tact *tact, enum tact_device_kind kind,
		     const struct tact_virtual_options *options);

/*
 * Unplugs a virtual device, which cancels whatever it holds. Returns 0, or -ENODEV for an unknown
 * handle. Any thread.
 */
int tact_virtual_remove(struct tact *tact, int device);

/*
 * Sets a key or button to 0 or 1, or an axis to a value from -1 to 1, or moves a REL_* control by a
 * delta. Returns 0 or a negative errno. Any thread.
 */
int tact_virtual_control(struct tact *tact, int device, uint32_t control, float value);

/* Moves the pointer by mouse counts. Returns 0 or a negative errno. Any thread. */
int tact_virtual_motion(struct tact *tact, int device, float dx, float dy);

/*
 * Turns the wheels by notches, positive away from the user and to the right. Returns 0 or a
 * negative errno. Any thread.
 */
int tact_virtual_scroll(struct tact *tact, int device, float wheel, float hwheel);

/*
 * Enters text with no key presses. It must have no control characters. Returns 0 or a negative
 * errno. Any thread.
 */
int tact_virtual_text(struct tact *tact, int device, const char *text);

/*
 * Puts the pointer at a position, from 0 to 1 across the viewport. Returns 0 or a negative errno.
 * Any thread.
 */
int tact_virtual_position(struct tact *tact, int device, float x, float y);

/*
 * Puts down, moves, lifts or cancels a finger, at a position from 0 to 1 across the viewport.
 * "finger" is any number that stays the same during the touch. Returns 0 or a negative errno. Any
 * thread.
 */
int tact_virtual_touch(struct tact *tact, int device, uint32_t finger, enum tact_phase phase,
		       float x, float y);

/*
 * Gives one sample of a pad's sensors, with the axes and units of TACT_RECORD_GYRO and
 * TACT_RECORD_ACCELEROMETER. Either may be NULL. "interval_us" is the time since the sensor's last
 * sample by its own clock, up to a second, and the gyro turns for that long. Returns 0 or a
 * negative errno. Any thread.
 */
int tact_virtual_sensors(struct tact *tact, int device, const float gyro[3],
			 const float accelerometer[3], uint32_t interval_us);

/*
 * Puts down, moves, lifts or cancels a finger on a pad's touchpad, at a position from 0 to 1.
 * "finger" is any number that stays the same during the touch. The click is the control
 * TACT_PAD_TOUCHPAD. Returns 0 or a negative errno. Any thread.
 */
int tact_virtual_finger(struct tact *tact, int device, uint32_t finger, enum tact_phase phase,
			float x, float y);

/* Sets a device's battery, in per cent. Returns 0 or a negative errno. Any thread. */
int tact_virtual_battery(struct tact *tact, int device, uint32_t percent, bool charging);

#ifdef __cplusplus
}
#endif

#endif
