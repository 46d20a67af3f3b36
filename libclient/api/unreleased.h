/*
 * The presses that a playback leaves without a release: the live ones from before it, and those
 * that its last frame and its last commands hold. A played frame has to stay as it was recorded, and
 * one more frame or tick would change the game, so all are cancelled when live input returns.
 *
 * Hold the connection's lock for each of these.
 */
#pragma once

#include "libclient/api/connection.h"

enum press_reader { READ_IN_FRAMES, READ_IN_COMMANDS };

struct unreleased_press {
	uint32_t context, action;
	enum press_reader reader;
	bool is_played;
};

/* All zeros is empty. The owner frees "presses". */
struct unreleased {
	struct unreleased_press *presses;
	size_t count, capacity;
	struct held_records live_records, played_records;
};

/* As a playback starts. */
void unreleased_note_live(struct unreleased *unreleased, struct tact *tact);

/* For each frame and each command that is played. */
void unreleased_note_frame(struct unreleased *unreleased, const struct tact_frame *frame);
void unreleased_note_command(struct unreleased *unreleased, const struct tact *tact,
			     uint32_t context, const struct tact_command *parts);

/* Drops an update's live input. What is still down then reads as held, and gets no release. */
void unreleased_hide_live(struct tact *tact);

/* Puts the cancels in the live frame and in the next live commands. */
void unreleased_cancel(struct unreleased *unreleased, struct tact *tact);

/* Whether this ends a press in tact->unseen, and so must be dropped. These need no lock. */
bool unseen_ends_with_record(struct tact *tact, const struct tact_record *record);
bool unseen_ends_with_edge(struct tact *tact, const struct wire_edge *edge);
