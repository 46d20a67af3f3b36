#include "libclient/frame/held.h"

void held_records_track(struct held_records *held, const struct tact_record *record)
{
	bool is_axis = record->type == TACT_RECORD_AXIS && control_is_axis(record->control);
	bool ends = is_axis || record->phase == TACT_PHASE_RELEASE ||
		    record->phase == TACT_PHASE_CANCEL;

	for (size_t i = held->count; ends && i-- > 0;) {
		const struct tact_record *press = &held->presses[i];

		if (press->device == record->device && press->control == record->control &&
		    press->contact == record->contact)
			array_remove(held->presses, &held->count, i, sizeof(*press));
	}
	if ((is_axis ? record->value != 0 : record->phase == TACT_PHASE_PRESS) &&
	    held->count < MAX_HELD_RECORDS)
		held->presses[held->count++] = *record;
}

void held_records_cancel(struct held_records *held, struct tact_frame *frame)
{
	while (held->count) {
		struct tact_record record = held->presses[0];

		record.time_us = frame->info.time_us;
		if (record.phase == TACT_PHASE_PRESS)
			record.phase = TACT_PHASE_CANCEL;
		else
			record.value = 0;
		held_records_track(held, &record);
		frame_add_record(frame, &record);
	}
}
