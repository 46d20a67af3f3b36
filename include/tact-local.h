/* SPDX-License-Identifier: MIT */
#ifndef TACT_LOCAL_H
#define TACT_LOCAL_H

/* ---- libtact-local --------------------------------------------------------------------------- */

/*
 * tact without a daemon: the same engine, in your process, for a game in a window or under test.
 *
 * Link tact-local in place of tact; it has every call of <tact.h>. You feed input through the
 * tact_virtual_*() calls, and you move the clock. Input is stamped with the clock's time, and the
 * next tact_update() has all of it. So move the clock first, and then feed what has happened. One
 * thread may do both while another updates. Nothing here sleeps: tact_wait() returns at once. A
 * loop that never moves the clock gets no ticks, and a warning.
 */

#include <tact.h>

#ifdef __cplusplus
extern "C" {
#endif

enum tact_local_flags {
	/*
	 * Input is fed when a window is polled, so it may have happened at any time since the last
	 * update. It reaches the last tick that has ended, and does not wait a frame for the next.
	 */
	TACT_LOCAL_POLLED = 1 << 0
};

struct tact_local_options {
	const char *layout; /* an XKB layout; NULL is "us" */
	const char *variant;
	uint32_t flags; /* enum tact_local_flags */
	uint32_t reserved[7];
};

/*
 * Makes a connection with its own engine. It has the seat and the rights of TACT_CONTROL, and its
 * clock is at 0. "options" may be NULL. End it with tact_disconnect(). Returns the connection, or
 * NULL with the cause in tact_error().
 */
struct tact *tact_local_create(const struct tact_local_options *options);

/*
 * Moves a local connection's clock forward. A key that is held across one step of more than 100 ms
 * repeats only once. Returns 0, or -EINVAL for a connection to a daemon, or -ERANGE past 2^62
 * microseconds.
 */
int tact_local_advance(struct tact *tact, uint64_t elapsed_us);

/*
 * Moves a local connection's clock to a time. An earlier time does nothing. Returns 0, or -EINVAL
 * for a connection to a daemon, or -ERANGE past 2^62 microseconds.
 */
int tact_local_advance_to(struct tact *tact, uint64_t time_us);

/*
 * Reports a window's mouse, which has both a position, from 0 to 1 across the viewport, and counts.
 * Returns 0, or -ENODEV for an unknown handle, or -EINVAL for a bad value or a connection to a daemon.
 */
int tact_local_move_pointer(struct tact *tact, int device, float x, float y, float dx, float dy);

/*
 * Returns the channels that the game captures now, as a set of enum tact_channel. A host opens an
 * on-screen keyboard while that has TACT_CAPTURE_TEXT.
 */
uint32_t tact_local_captures(struct tact *tact);

/*
 * Takes the place, from 0 to 1 across the viewport, to which the game last warped the pointer, so
 * that the host can move the desktop's cursor there. Returns false if there is none.
 */
bool tact_local_next_warp(struct tact *tact, struct tact_vector *place);

struct tact_rumble {
	int device; /* a handle from tact_virtual_add() */
	float strong, weak;
	uint32_t ms;
	uint32_t reserved[4];
};

/*
 * Takes a rumble that the game has asked for, so that the host can play it. Returns false if there
 * is none.
 */
bool tact_local_next_rumble(struct tact *tact, struct tact_rumble *rumble);

struct tact_light {
	int device; /* a handle from tact_virtual_add() */
	uint32_t player; /* for its player lights; 0 turns them off */
	uint32_t colour; /* 0xRRGGBB: the game's, or else the player's own */
	uint32_t reserved[5];
};

/*
 * Takes a change of lights, so that the host can show it, for a device that was added with
 * TACT_DEVICE_HAS_LIGHT or TACT_DEVICE_HAS_PLAYER_LIGHTS. Returns false if there is none.
 */
bool tact_local_next_light(struct tact *tact, struct tact_light *light);

/* The slot of a change that is the autocentre's. Only the force's strength counts then. */
#define TACT_AUTOCENTRE_SLOT TACT_MAX_FORCES

struct tact_force_change {
	int device; /* a handle from tact_virtual_add() */
	uint32_t slot;
	struct tact_force force; /* all zeros stops the slot */
	uint32_t reserved[2];
};

/*
 * Takes a force that the game has asked for, so that the host can play it. Returns false if there
 * is none.
 */
bool tact_local_next_force(struct tact *tact, struct tact_force_change *change);

/*
 * Returns whether the game binds a gyro or captures sensors. While it does not, a host can leave
 * them off.
 */
bool tact_local_wants_sensors(struct tact *tact);

#ifdef __cplusplus
}
#endif

#endif
