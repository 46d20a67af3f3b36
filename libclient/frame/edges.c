/* The public calls that read how actions changed within a frame. */
#include "libclient/base/names.h"
#include "libclient/frame/frame.h"

bool tact_next_edge(const struct tact_frame *frame, tact_context context, const char *action,
		    struct tact_edge *edge)
{
	const struct frame_context *part = frame_find_context(frame, context.id);
	int wanted = part && action ? names_find(&part->table->names, action) : -1;

	if (!part || (action && wanted < 0))
		return false;
	while (edge->position < frame->record_count) {
		const struct tact_record *record = &frame->records[edge->position++];

		if (record->type != RECORD_EDGE || record->contact != context.id ||
		    record->control == COMMAND_CLICK ||
		    record->control >= part->table->names.count ||
		    (action && record->control != (uint32_t)wanted))
			continue;
		*edge = (struct tact_edge){
			.action = part->table->names.list[record->control],
			.time_us = record->time_us,
			.phase = record->phase,
			.device = record->device,
			.value = record->value,
			.position = edge->position,
		};
		return true;
	}
	return false;
}

uint32_t tact_repeats(const struct tact_frame *frame, tact_context context, const char *action)
{
	return tact_action(frame, context, action).repeats;
}

float tact_hold_progress(const struct tact_frame *frame, tact_context context, const char *action)
{
	const struct frame_context *part = frame_find_context(frame, context.id);
	int number = part ? names_find(&part->table->names, action) : -1;

	for (size_t i = 0; number >= 0 && i < frame->hold_count; i++) {
		const struct running_hold *hold = &frame->holds[i];

		if (hold->context != context.id || hold->action != (uint32_t)number ||
		    hold->end_us <= hold->start_us)
			continue;

		uint64_t now_us = CLAMP(frame->info.time_us, hold->start_us, hold->end_us);

		return (float)(now_us - hold->start_us) / (float)(hold->end_us - hold->start_us);
	}
	return tact_held(frame, context, action);
}
