/*
 * The press records that have had no release yet, and those of axes that are away from 0. If the
 * daemon dies or a playback ends, each gets a record that ends it.
 */
#pragma once

#include "libclient/frame/frame.h"

struct held_records {
	size_t count;
	struct tact_record presses[MAX_HELD_RECORDS];
};

/* Remembers a press, and forgets it at its release or cancel. */
void held_records_track(struct held_records *held, const struct tact_record *record);

/* Ends each in the frame, and forgets it. */
void held_records_cancel(struct held_records *held, struct tact_frame *frame);
