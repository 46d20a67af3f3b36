/* SPDX-License-Identifier: MIT */
#ifndef TACT_LOCAL_H
#define TACT_LOCAL_H

/*
 * tact without a daemon: the same engine, in your process, for a game in a window or under test.
 *
 * Link tact-local in place of tact; it has every call of <tact.h>. You feed input through the
 * tact_virtual_*() calls and step the clock. Input is stamped with the clock's time, and the next
 * tact_update() has all of it. Nothing here waits: tact_wait() returns at once.
 */

#include <tact.h>

#ifdef __cplusplus
extern "C" {
#endif

struct tact_local_options {
	const char *layout; /* an XKB layout; NULL is "us" */
	const char *variant;
	uint32_t reserved[8];
};

/*
 * A connection that has the seat and the powers of TACT_CONTROL, with its clock at 0. End it with
 * tact_disconnect(). On failure it gives NULL, and tact_error() says why.
 */
struct tact *tact_local_create(const struct tact_local_options *options /* or NULL */);

/* Moves the clock on. A key held across one step of more than 100 ms repeats only once. */
int tact_local_advance(struct tact *tact, uint64_t elapsed_us);

/* Moves the clock to a time. It never runs backwards: an earlier time does nothing. */
int tact_local_advance_to(struct tact *tact, uint64_t time_us);

struct tact_rumble {
	int device; /* a handle from tact_virtual_add() */
	float strong, weak;
	uint32_t ms;
	uint32_t reserved[4];
};

/* Takes a rumble that the game asked for, for the host to play. False if there is none. */
bool tact_local_next_rumble(struct tact *tact, struct tact_rumble *rumble);

#ifdef __cplusplus
}
#endif

#endif
