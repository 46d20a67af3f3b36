/*
 * A game's recording of itself: what each update and each tick gave it. Playing that back needs no
 * engine, and is exact whatever the timing of the game's requests. The live connection goes on
 * underneath, unseen. docs/game/recording-format.md has the file's layout.
 *
 * Call these only while tact->recording is set, and without the lock.
 */
#pragma once

#include "libclient/api/connection.h"

/* Ends an update. Returns the frame for the game: the live one, or the next that was recorded. */
const struct tact_frame *recording_end_update(struct tact *tact);

/* Stores the tick that has just been made. */
void recording_add_tick(struct tact *tact);

/*
 * Gives the contexts the next recorded tick's commands. False if there is none, or if "only_ended" is
 * set and it was taken after a later frame.
 */
bool playback_next_tick(struct tact *tact, bool only_ended);

/* Puts a context's recorded command in the parts. Hold the lock. */
void playback_get_command(const struct tact *tact, uint32_t context, struct tact_command *parts,
			  size_t part_count);

/* What the connection's own calls read during playback. */
struct playback_state {
	enum tact_status status;
	uint64_t tick_start_us;
	float tick_fraction;
};

const struct playback_state *playback_state(const struct tact *tact);
