#include "libclient/frame/held.h"

#include "libclient/frame/fill.h"

void held_records_track(struct held_records *held, const struct tact_record *record)
{
	if (record->type == RECORD_EDGE)
		return;
	if (record->phase == TACT_PHASE_PRESS && held->count < MAX_HELD_RECORDS)
		held->presses[held->count++] = *record;
	if (record->phase != TACT_PHASE_RELEASE && record->phase != TACT_PHASE_CANCEL)
		return;
	for (size_t i = held->count; i-- > 0;) {
		const struct tact_record *press = &held->presses[i];

		if (press->device == record->device && press->control == record->control &&
		    press->contact == record->contact)
			array_remove(held->presses, &held->count, i, sizeof(*press));
	}
}

void held_records_cancel(struct held_records *held, struct tact_frame *frame)
{
	while (held->count) {
		struct tact_record record = held->presses[0];

		record.time_us = frame->info.time_us;
		record.phase = TACT_PHASE_CANCEL;
		held_records_track(held, &record);
		frame_add_record(frame, &record);
	}
}
