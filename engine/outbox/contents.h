/* What an open poll has gathered. Each action, and each kind of input, keeps its own changes. */
#pragma once

#include "protocol/entry.h"

/* All zeros is empty. */
struct poll_contents {
	uint16_t flags; /* enum poll_flag */
	bool devices_changed;

	struct tact_record *records;
	size_t record_count, record_capacity;
	uint32_t dropped;

	struct typed_key *typed;
	size_t typed_count, typed_capacity;
};

/* Returns whether the record is a new one that was kept. Past the limit it is counted as dropped. */
bool contents_add_record(struct poll_contents *contents, struct tact_record record);
void contents_add_typed(struct poll_contents *contents, struct typed_key typed);

/* Empties it, once it has been published. */
void contents_clear(struct poll_contents *contents);
void contents_finish(struct poll_contents *contents);

static inline bool record_is_movement(const struct tact_record *record)
{
	return record->type == TACT_RECORD_POINTER || record->type == TACT_RECORD_AXIS ||
	       record->phase == TACT_PHASE_MOVE;
}

static inline bool record_is_sample(const struct tact_record *record)
{
	return record->type == TACT_RECORD_GYRO || record->type == TACT_RECORD_ACCELEROMETER;
}
