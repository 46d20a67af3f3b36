/* SPDX-License-Identifier: MIT */
#ifndef TACT_RECORDING_H
#define TACT_RECORDING_H

/* A game that records its own input, and plays it back. */

#include <tact/game.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Recordings ------------------------------------------------------------------------------ */

/*
 * Writes every frame and every tick's commands to a new file, from now until tact_stop_recording()
 * or the connection's end. It has whatever is typed, so only its owner can read it. Meanwhile an
 * update allocates and writes. Returns 0, or -EBUSY during another recording or playback, or the
 * file's negative errno.
 */
int tact_start_recording(struct tact *tact, const char *path);

/*
 * Ends a recording, or a playback at the next update. Returns 0, or the negative errno that cut a
 * recording short, as a full disk does.
 */
int tact_stop_recording(struct tact *tact);

enum tact_play_flags {
	TACT_PLAY_CUT = 1 << 0 /* play one that has no end, as after a crash, up to the cut */
};

/*
 * Makes each update give the next recorded frame, with "played_back" in its tact_frame_info(), and
 * the ticks give the recorded commands. Live input returns after the last frame, with a cancel for
 * each press, live or played, that has had no release. The game must attach its contexts and take
 * its leases as it did, but how they are bound does not matter. Waits do not sleep, and no device is
 * rumbled. "flags" is a set of enum tact_play_flags.
 *
 * The whole file is checked first. Returns 0, or -EBADMSG if it is damaged, -ENODATA if it is cut
 * short, -EPROTONOSUPPORT for a newer version, -EBUSY, or the file's negative errno.
 */
int tact_play_recording(struct tact *tact, const char *path, uint32_t flags);

#ifdef __cplusplus
}
#endif

#endif
