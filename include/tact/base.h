/* SPDX-License-Identifier: MIT */
#ifndef TACT_BASE_H
#define TACT_BASE_H

/* What every other header needs: handles, limits and the numbers of controls. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Handles and limits ---------------------------------------------------------------------- */

struct tact;
struct tact_frame;
struct tact_history;
struct tact_map;
struct tact_queue;
struct tact_rebinding;

/* A connection never reuses the id of a context or a lease, so it is safe to use a stale one. */
typedef struct {
	uint32_t id;
} tact_context;

typedef struct {
	uint64_t id;
} tact_lease;

/* A call that would pass one of these limits fails, with a message that names the limit. */
#define TACT_MAX_NAME 255 /* bytes in the name of an action or a client */
#define TACT_MAX_ACTIONS 1024 /* in a map */
#define TACT_MAX_BINDINGS 4096 /* in a map */
#define TACT_MAX_CHORD 7 /* controls in a binding */
#define TACT_MAX_TAPS 8 /* presses in a multi-tap */
#define TACT_MAX_CONTEXTS 64 /* on a connection */
#define TACT_MAX_CAPTURES 256 /* on a connection */
#define TACT_MAX_BLOCKERS 256 /* on a connection */
#define TACT_MAX_RESERVED 64 /* chords on a connection */
#define TACT_MAX_FIRINGS 256 /* of reserved chords, with their details, in a frame */
#define TACT_MAX_RECORDS 4096 /* always kept for a client that does not update */
#define TACT_MAX_PLAYERS 16
#define TACT_MAX_DEVICES 256
#define TACT_MAX_CONTACTS 64
#define TACT_MAX_AXIS_STEPS 32767
#define TACT_MAX_FINGERS 32 /* on the touchpads of all pads */
#define TACT_MAX_SCAN 8192 /* bytes in one scan of a barcode */
#define TACT_MAX_FORCES 8 /* playing at once on a device */
#define TACT_SLOTS 32 /* actions in a command */
#define TACT_WIDE_SLOTS 256 /* actions in a wide command */

/* Returns the library's version as a static string, such as "0.1.0". */
const char *tact_version(void);

/* ---- Controls -------------------------------------------------------------------------------- */

/*
 * A control's number is its KEY_* or BTN_* code from <linux/input-event-codes.h>, or one of
 * these. Keys are physical positions, whatever the layout prints on them. Sticks read -1 to 1,
 * positive right and down; triggers read 0 to 1.
 *
 * A pen has the kernel's names. BTN_TOOL_PEN is down while its tip is near the surface, and
 * BTN_TOOL_RUBBER while its eraser is. ABS_PRESSURE reads 0 to 1. ABS_TILT_X and ABS_TILT_Y read
 * -1 to 1 for 90 degrees each way, positive to the right and towards the user.
 */
enum tact_control {
	TACT_REL = 0x400, /* plus a REL_* code */
	TACT_SW = 0x420, /* plus an SW_* code: a switch, which binds like a key */
	TACT_ABS = 0x440, /* plus an ABS_* code */

	TACT_WHEEL_UP = 0x480, /* one tap a notch */
	TACT_WHEEL_DOWN,
	TACT_WHEEL_LEFT,
	TACT_WHEEL_RIGHT,

	TACT_PAD_SOUTH = 0x4a0,
	TACT_PAD_EAST,
	TACT_PAD_WEST,
	TACT_PAD_NORTH,
	TACT_PAD_BACK,
	TACT_PAD_GUIDE,
	TACT_PAD_START,
	TACT_PAD_LEFT_STICK,
	TACT_PAD_RIGHT_STICK,
	TACT_PAD_LEFT_SHOULDER,
	TACT_PAD_RIGHT_SHOULDER,
	TACT_PAD_DPAD_UP,
	TACT_PAD_DPAD_DOWN,
	TACT_PAD_DPAD_LEFT,
	TACT_PAD_DPAD_RIGHT,
	TACT_PAD_MISC,
	TACT_PAD_PADDLE1,
	TACT_PAD_PADDLE2,
	TACT_PAD_PADDLE3,
	TACT_PAD_PADDLE4,
	TACT_PAD_TOUCHPAD,

	TACT_PAD_LEFT_X = 0x4e0,
	TACT_PAD_LEFT_Y,
	TACT_PAD_RIGHT_X,
	TACT_PAD_RIGHT_Y,
	TACT_PAD_LEFT_TRIGGER,
	TACT_PAD_RIGHT_TRIGGER,

	/* Relative controls in degrees, with the drift of a resting pad removed. */
	TACT_PAD_GYRO_PITCH = 0x4f0, /* positive as the pad's far edge rises */
	TACT_PAD_GYRO_YAW, /* positive as it turns to the left */
	TACT_PAD_GYRO_ROLL /* positive as its right side rises */
};

/* Returns the control with this name, in any letter case, or 0 if there is none. */
uint32_t tact_control_from_name(const char *name);

/* Returns a control's name as a static string, such as "KEY_SPACE", or NULL if it has none. */
const char *tact_control_name(uint32_t control);

#ifdef __cplusplus
}
#endif

#endif
