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
	TACT_LOCAL_POLLED = 1 << 0,
	TACT_LOCAL_REAL_TIME = 1 << 1 /* the clock follows CLOCK_MONOTONIC by itself */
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

/* ---- For hosts ------------------------------------------------------------------------------- */

enum tact_source {
	TACT_SOURCE_AUTO, /* tactd if it is running and the game is not on a desktop, else the window */
	TACT_SOURCE_TACTD, /* also if it has yet to start */
	TACT_SOURCE_WINDOW
};

enum tact_host_flags {
	TACT_HOST_OWN_VIEWPORT = 1 << 0, /* the game sets it; else it is the window's size */
	TACT_HOST_ON_DESKTOP = 1 << 1, /* without either, $DISPLAY or $WAYLAND_DISPLAY says so */
	TACT_HOST_ON_CONSOLE = 1 << 2,
	TACT_HOST_OWN_CLOCK = 1 << 3, /* the connection lacks TACT_LOCAL_REAL_TIME */
	TACT_HOST_TRUE_TIMES = 1 << 4 /* it lacks TACT_LOCAL_POLLED */
};

struct tact_host_options {
	const char *layout; /* for labels and keysyms without tactd; see tact_local_options */
	const char *variant;
	uint32_t flags; /* enum tact_host_flags */
	uint32_t source; /* enum tact_source */
	uint32_t reserved[6];
};

struct tact_host_choice {
	uint32_t source; /* enum tact_source */
	char text[512]; /* where the input comes from and why, as a sentence */
};

/*
 * Makes a connection with the seat: to tactd where that serves, and otherwise a local one for a
 * window library to feed. With the library "GLFW", $TACT_GLFW_SOURCE may say "tactd" or "glfw" in
 * place of TACT_SOURCE_AUTO. It waits up to a quarter of a second for tactd. "options" may be NULL.
 * Returns the connection, or NULL with the cause in tact_error().
 *
 * A host calls tact_release_seat() when its window loses the focus, before it lets go of the keys, so
 * that they are cancelled. It calls tact_request_seat() when the focus returns.
 */
struct tact *tact_local_open(const char *name, const char *library,
			     const struct tact_host_options *options,
			     struct tact_host_choice *choice);

/*
 * Keeps a window's grab of the cursor and TACT_CAPTURE_POINTER in step, whichever the game sets. Call
 * it each frame. Returns whether the window should have the grab.
 */
bool tact_local_follow_grab(struct tact *tact, bool is_grabbed);

#ifdef __cplusplus
}
#endif

#endif
