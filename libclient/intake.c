#include "libclient/intake.h"

#include <math.h>

#include "libclient/context.h"
#include "libclient/latch.h"

static void take_action(struct tact *tact, struct view *view, uint32_t action,
			const struct action_change *change)
{
	if (!view || action >= view->table->names.count)
		return;
	fold_action(&view->actions[action], change, frame_window(&tact->frame).start_us);
	view->changed = true;
	latch_take_action(tact, view, action, change);
}

static void take_pointer(struct tact *tact, const struct entry_pointer *entry)
{
	fold_pointer_sides(tact->frame.pointers, &entry->change, entry->host_only);
	latch_take_pointer(tact, entry);
}

void intake_place_pointer(struct tact *tact, float x, float y)
{
	for (size_t side = 0; side < LENGTH(tact->frame.pointers); side++) {
		tact->frame.pointers[side].x = tact->ticks.pointers[side].x = x;
		tact->frame.pointers[side].y = tact->ticks.pointers[side].y = y;
	}
}

static void add_text(struct view *view, const struct tact_record *record)
{
	if (hears_player(view->player, view->flags, record->player) &&
	    (view_is_hosts(view) || !(record->flags & TACT_RECORD_HOST)))
		view->text[view->text_length++] = record->codepoint;
}

static void track_held(struct tact *tact, const struct tact_record *record)
{
	if (record->phase == TACT_PHASE_PRESS && tact->held_count < MAX_HELD_RECORDS)
		tact->held[tact->held_count++] = *record;
	if (record->phase != TACT_PHASE_RELEASE && record->phase != TACT_PHASE_CANCEL)
		return;
	for (size_t i = tact->held_count; i-- > 0;) {
		const struct tact_record *held = &tact->held[i];

		if (held->device == record->device && held->control == record->control &&
		    held->contact == record->contact)
			array_remove(tact->held, &tact->held_count, i, sizeof(*held));
	}
}

static void take_record(struct tact *tact, const struct tact_record *record)
{
	struct tact_frame *frame = &tact->frame;

	track_held(tact, record);
	if (frame->record_count == MAX_FRAME_RECORDS) {
		frame->info.dropped++;
		return;
	}
	frame->records[frame->record_count++] = *record;
	if (record->type != TACT_RECORD_TEXT)
		return;
	add_text(&frame->whole, record);
	for (struct view *view = frame->views; view; view = view->next)
		add_text(view, record);
}

static void take_poll(struct tact *tact, const struct entry_poll *poll)
{
	struct tact_frame *frame = &tact->frame;

	tact->last_poll = *poll;
	tact->status = poll->status;
	tact->ticks.horizon_us = CLAMP(poll->end_us, tact->ticks.horizon_us, MAX_TIME_US);
	tact->tap_lost |= poll->flags & POLL_TAP_LOST;
	if (!(poll->flags & POLL_EVENTS))
		tact->held_count = 0;
	frame->info.poll = poll->number;
	frame->info.polls++;
	frame->info.dropped += poll->dropped;
	frame->info.overflowed |= poll->flags & POLL_OVERFLOWED;
	frame->keyboard_epoch = poll->keyboard_epoch;
	frame->poll_flags = poll->flags;
	frame->last_used = poll->last_used;
}

static size_t list_length(const struct entry_list *list, size_t item_size, size_t most)
{
	size_t present = (list->header.size - sizeof(*list)) / item_size;

	return MIN(MIN(list->count, present), most);
}

static void take_typed(struct tact_frame *frame, const struct entry_list *list)
{
	const struct typed_key *keys = (const void *)list->items;

	for (size_t i = 0; i < list_length(list, sizeof(*keys), TACT_REL); i++)
		if (keys[i].key < TACT_REL)
			frame->typed_count = typed_merge(frame->typed, frame->typed_count, keys[i]);
}

static void take_contacts(struct tact_frame *frame, const struct entry_list *list)
{
	frame->contact_count = list_length(list, sizeof(struct tact_contact), TACT_MAX_CONTACTS);
	memcpy(frame->contacts, list->items, frame->contact_count * sizeof(struct tact_contact));
}

static void take_devices(struct tact *tact, const struct entry_list *list)
{
	tact->device_count = list_length(list, sizeof(struct tact_device), TACT_MAX_DEVICES);
	memcpy(tact->devices, list->items, tact->device_count * sizeof(struct tact_device));
	for (size_t i = 0; i < tact->device_count; i++)
		tact->devices[i].name[sizeof(tact->devices[i].name) - 1] = '\0';
	tact->frame.info.devices_changed = true;
}

static void take_reserved(struct tact_frame *frame, const struct entry_reserved *entry)
{
	size_t i = 0;

	while (i < frame->fired_count && frame->fired[i].id != entry->id)
		i++;
	if (i == TACT_MAX_RESERVED)
		return;
	if (i == frame->fired_count)
		frame->fired[frame->fired_count++] = (struct fired){ .id = entry->id };
	frame->fired[i].count += entry->count;
}

static void take_heard(struct tact *tact, const struct entry_heard *entry)
{
	LOCKED(tact);

	tact->frame.heard = *entry;
	if (!chord_is_valid(&entry->chord) || fabsf(entry->scale) != 1)
		tact->frame.heard.state = TACT_LISTEN_CANCELLED;

	/* It has ended, so a restarted daemon must not be asked to listen again. */
	if (tact->wishes.state.listener == entry->listener)
		tact->wishes.state.listener = 0;
}

static void take_warning(struct tact *tact, const struct entry_text *entry)
{
	LOCKED(tact);
	warnings_add(&tact->warnings, "%.*s", (int)sizeof(entry->text), entry->text);
}

static bool is_known_and_whole(const struct entry *entry)
{
	static const uint16_t sizes[] = {
		[ENTRY_POLL] = sizeof(struct entry_poll),
		[ENTRY_ACTION] = sizeof(struct entry_action),
		[ENTRY_POINTER] = sizeof(struct entry_pointer),
		[ENTRY_RECORD] = sizeof(struct entry_record),
		[ENTRY_TYPED] = sizeof(struct entry_list),
		[ENTRY_CONTACTS] = sizeof(struct entry_list),
		[ENTRY_DEVICES] = sizeof(struct entry_list),
		[ENTRY_RESERVED] = sizeof(struct entry_reserved),
		[ENTRY_HEARD] = sizeof(struct entry_heard),
		[ENTRY_LABELS] = sizeof(struct entry_labels),
		[ENTRY_WARNING] = sizeof(struct entry_text),
		[ENTRY_REFUSAL] = sizeof(struct entry_text),
		[ENTRY_EVENT] = sizeof(struct entry_event),
	};

	return entry->type < LENGTH(sizes) && entry->size >= sizes[entry->type];
}

static void take(struct tact *tact, const struct entry *entry)
{
	const void *body = entry;
	const struct entry_action *action = body;

	switch (entry->type) {
	case ENTRY_POLL:
		take_poll(tact, body);
		break;
	case ENTRY_ACTION:
		take_action(tact, frame_view(&tact->frame, action->context), action->action,
			    &action->change);
		break;
	case ENTRY_POINTER:
		take_pointer(tact, body);
		break;
	case ENTRY_RECORD:
		take_record(tact, &((const struct entry_record *)body)->record);
		break;
	case ENTRY_TYPED:
		take_typed(&tact->frame, body);
		break;
	case ENTRY_CONTACTS:
		take_contacts(&tact->frame, body);
		break;
	case ENTRY_DEVICES:
		take_devices(tact, body);
		break;
	case ENTRY_RESERVED:
		take_reserved(&tact->frame, body);
		break;
	case ENTRY_HEARD:
		take_heard(tact, body);
		break;
	case ENTRY_LABELS:
		memcpy(tact->printed, ((const struct entry_labels *)body)->printed,
		       sizeof(tact->printed));
		break;
	case ENTRY_WARNING:
		take_warning(tact, body);
		break;
	case ENTRY_REFUSAL:
		context_refused(tact, body);
		break;
	case ENTRY_EVENT:
		if (tact->tap)
			tact->tap(tact->tap_data, body);
		break;
	default:
		break;
	}
}

void intake_read(struct tact *tact)
{
	uint32_t head = tact->ring.ring ? ring_head(&tact->ring) : tact->ring.tail;

	/* After the head: any context that these entries name was asked for before them. */
	if (tact->contexts_unsettled)
		contexts_adopt(tact);
	if (head == tact->ring.tail)
		return;
	for (const struct entry *entry; (entry = ring_next(&tact->ring, head));)
		if (is_known_and_whole(entry))
			take(tact, entry);
	ring_release(&tact->ring);
	tact->frame.changed = true;
}

void intake_cancel_view(struct tact *tact, struct view *view)
{
	uint64_t now_us = tact->frame.info.time_us;

	for (uint32_t i = 0; i < view->table->names.count; i++) {
		const struct action_change *state = &view->actions[i];
		uint32_t owed = !!(state->flags & CHANGE_REPORTED);
		struct action_change up = {
			.first_us = now_us,
			.last_us = now_us,
			.releases = owed,
			.cancels = owed,
		};

		if (state->flags & CHANGE_HELD || state->value != 0)
			take_action(tact, view, i, &up);
	}
	tact->frame.changed = true;
}

void intake_cancel_all(struct tact *tact)
{
	struct tact_frame *frame = &tact->frame;

	for (struct view *view = frame->views; view; view = view->next)
		intake_cancel_view(tact, view);
	while (tact->held_count) {
		struct tact_record record = tact->held[0];

		record.time_us = frame->info.time_us;
		record.phase = TACT_PHASE_CANCEL;
		take_record(tact, &record);
	}
	frame->info.devices_changed |= tact->device_count > 0;
	frame->contact_count = tact->device_count = 0;
	frame->poll_flags = 0;
	frame->changed = true;
}
