/* SPDX-License-Identifier: MIT */
#ifndef TACT_LAUNCHER_H
#define TACT_LAUNCHER_H

/* A launcher or a cabinet's menu: choosing who has the seat, and hearing coins and chords. */

#include <tact/game.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Launchers ------------------------------------------------------------------------------- */

/*
 * Pins or unpins the seat. While it is pinned, an ordinary client gets it only by being handed it.
 * The pin outlives a restart of the daemon for as long as this process lives, whether or not it
 * updates. Returns 0, or -EPERM without TACT_CONTROL.
 */
int tact_pin_seat(struct tact *tact, bool pinned);

/*
 * Hands the seat to a process, until that lets go or you request the seat again. The process need
 * not have connected yet, but it must be the one that does, so a wrapper script has to exec its
 * game. Returns 0, or -EPERM without TACT_CONTROL, or -EINVAL for a bad pid, or -ENOTCONN or
 * -EAGAIN if it could not be sent.
 */
int tact_hand_seat_to_pid(struct tact *tact, int32_t pid);

/*
 * Hands the seat to the client with this tact_client_id(), until that lets go or you request the
 * seat again. An unknown id becomes a warning. Returns 0, or -EPERM without TACT_CONTROL, or
 * -EINVAL for id 0, or -ENOTCONN or -EAGAIN if it could not be sent.
 */
int tact_hand_seat_to_client(struct tact *tact, uint32_t client);

/*
 * Returns this connection's id in the daemon, or 0 while there is no daemon. Any client may call
 * it.
 */
uint32_t tact_client_id(const struct tact *tact);

/*
 * Reserves a chord or a single switch, so that this client hears it whoever has the seat. It fires once
 * it has been held for "hold_ms", and the press that completed it then reaches nobody else. If it is
 * let go sooner, the game gets that press as a tap. If it is also the start of a longer reserved
 * chord, it fires when it is let go, unless that chord was completed. It needs TACT_CONTROL. Returns
 * the lease, whose id is 0 on failure. Any thread.
 */
tact_lease tact_reserve(struct tact *tact, const char *chord, uint32_t hold_ms);

enum tact_reserve_flags {
	TACT_RESERVE_PASS_TAPS = 1 << 0 /* has no effect, since every hold does this */
};

struct tact_reserve_options {
	uint32_t flags; /* enum tact_reserve_flags */
	uint32_t hold_ms;
	uint32_t player; /* only this player's devices complete it; 0 means anyone's */
	uint32_t reserved[5];
};

/*
 * Reserves a chord as tact_reserve() does, with more options, which may be NULL. It needs
 * TACT_CONTROL. Returns the lease, whose id is 0 on failure. Any thread.
 */
tact_lease tact_reserve_with(struct tact *tact, const char *chord,
			     const struct tact_reserve_options *options);

/* Returns how many times a reserved chord fired during the frame. */
uint32_t tact_reserved(const struct tact_frame *frame, tact_lease reservation);

/* One time that a reserved chord fired. */
struct tact_firing {
	tact_lease reservation;
	uint64_t time_us; /* when it was pressed, plus its hold time */
	uint32_t device; /* that completed it */
	uint32_t player; /* of that device, or 0 */
	uint32_t device_flags; /* enum tact_device_flags; TACT_DEVICE_VIRTUAL is no real coin */
	uint32_t reserved[3];
};

/*
 * Returns one of the frame's firings, in order, or NULL past the last. A frame has the details of
 * its first TACT_MAX_FIRINGS, and tact_reserved() counts them all.
 */
const struct tact_firing *tact_reserved_firing(const struct tact_frame *frame, size_t index);

/*
 * Returns true in the one frame in which reservations are in force again after the daemon was away
 * and did not keep its devices. The two times are then those between which a press, such as a coin,
 * may have been missed.
 */
bool tact_reserved_gap(const struct tact_frame *frame, uint64_t *from_us, uint64_t *until_us);

/*
 * Puts the daemon's clients, devices and settings in "json", as a string that you must free(). It
 * opens the control socket itself, and blocks for up to five seconds. Returns 0 or a negative
 * errno.
 */
int tact_daemon_status(char **json);

#ifdef __cplusplus
}
#endif

#endif
