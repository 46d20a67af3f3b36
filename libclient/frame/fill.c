#include "libclient/frame/fill.h"

#include <math.h>

static void add_text(struct frame_context *context, const struct tact_record *record)
{
	if (hears_player(context->player, context->flags, record->player) &&
	    (frame_context_is_host(context) || !(record->flags & TACT_RECORD_HOST)))
		context->text[context->text_length++] = record->codepoint;
}

void frame_add_record(struct tact_frame *frame, const struct tact_record *record)
{
	if (frame->record_count == MAX_FRAME_RECORDS) {
		frame->info.dropped++;
		return;
	}
	frame->records[frame->record_count++] = *record;
	if (record->type != TACT_RECORD_TEXT)
		return;
	add_text(&frame->whole, record);
	LIST_FOR_EACH(struct frame_context, context, &frame->contexts, link)
		add_text(context, record);
}

void frame_add_typed(struct tact_frame *frame, const struct typed_key *keys, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (keys[i].key < TACT_REL)
			frame->typed_count = typed_merge(frame->typed, frame->typed_count, keys[i]);
}

void frame_add_reservation(struct tact_frame *frame, const struct entry_reserved *entry)
{
	size_t i = 0;

	while (i < frame->fired_count && frame->fired[i].id != entry->id)
		i++;
	if (i == TACT_MAX_RESERVED)
		return;
	if (i == frame->fired_count)
		frame->fired[frame->fired_count++] = (struct fired_reservation){ .id = entry->id };
	frame->fired[i].count += entry->count;
}

void frame_add_firings(struct tact_frame *frame, const void *firings, size_t count)
{
	count = MIN(count, TACT_MAX_FIRINGS - frame->firing_count);
	memcpy(frame->firings + frame->firing_count, firings, count * sizeof(*frame->firings));
	frame->firing_count += count;
}

void frame_set_contacts(struct tact_frame *frame, const void *contacts, size_t count)
{
	frame->contact_count = MIN(count, TACT_MAX_CONTACTS);
	memcpy(frame->contacts, contacts, frame->contact_count * sizeof(*frame->contacts));
}

void frame_set_fingers(struct tact_frame *frame, const void *fingers, size_t count)
{
	frame->finger_count = MIN(count, TACT_MAX_FINGERS);
	memcpy(frame->fingers, fingers, frame->finger_count * sizeof(*frame->fingers));
}

void frame_set_heard(struct tact_frame *frame, const struct entry_listened *entry)
{
	uint64_t slot = entry->heard.listener >> LISTENER_SLOT_SHIFT;

	if (slot >= LISTENER_SLOTS || entry->heard.listener < frame->heard[slot].heard.listener)
		return;
	frame->heard[slot] = *entry;
	if (!chord_is_valid(&entry->heard.chord) || fabsf(entry->heard.scale) != 1)
		frame->heard[slot].heard.state = TACT_LISTEN_CANCELLED;
}

void frame_cancel_listener(struct tact_frame *frame, uint64_t listener)
{
	struct entry_heard *heard = &frame->heard[listener >> LISTENER_SLOT_SHIFT].heard;

	if (listener > heard->listener)
		*heard = (struct entry_heard){ .listener = listener,
					       .state = TACT_LISTEN_CANCELLED };
}

void frame_set_holds(struct tact_frame *frame, const void *holds, size_t count)
{
	frame->hold_count = MIN(count, MAX_RUNNING_HOLDS);
	memcpy(frame->holds, holds, frame->hold_count * sizeof(*frame->holds));
}

void frame_handle_disconnect(struct tact_frame *frame)
{
	frame->contact_count = frame->hold_count = frame->finger_count = 0;
	frame->poll_flags = 0;
	frame->players = (struct entry_players){ 0 };
	frame->changed = true;
}
