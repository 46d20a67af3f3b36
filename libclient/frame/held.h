/* The press records that have had no release yet. If the daemon dies, each gets a cancel record. */
#pragma once

#include "libclient/frame/frame.h"

struct held_records {
	size_t count;
	struct tact_record presses[MAX_HELD_RECORDS];
};

/* Remembers a press, and forgets it at its release or cancel. */
void held_records_track(struct held_records *held, const struct tact_record *record);

/* Adds a cancel record to the frame for each press, and forgets them all. */
void held_records_cancel(struct held_records *held, struct tact_frame *frame);

static inline void held_records_clear(struct held_records *held)
{
	held->count = 0;
}
