#include "libclient/update/dispatch.h"

#include "libclient/state/leases.h"
#include "libclient/update/actions.h"
#include "libclient/update/contexts.h"

/* Tells a launcher of the time for which its reservations were not in force, once they are again. */
static void end_gap(struct tact *tact, const struct entry_poll *poll)
{
	LOCKED(&tact->lock);
	const struct desired_state *desired = &tact->desired;

	if (desired->unsent & DESIRED_RESERVATIONS ||
	    (desired->reservation_count &&
	     !serial_reached(poll->serial, desired->reservations.header.serial)))
		return;
	if (desired->reservation_count) {
		tact->frame.gap = (struct window){ tact->gap_since_us, poll->end_us };
		warnings_add(
			&tact->warnings,
			"tactd was away for up to %.1f s; presses of reserved chords in that time were missed",
			(double)(poll->end_us - MIN(tact->gap_since_us, poll->end_us)) / US_PER_S);
	}
	tact->gap_since_us = 0;
}

static void handle_poll(struct tact *tact, const struct entry_poll *poll)
{
	if (tact->gap_since_us)
		end_gap(tact, poll);
	session_set_poll(&tact->session, poll);
	tick_clock_add_poll(&tact->clock, poll);
	frame_add_poll(&tact->frame, poll);
	tact->monitor_overflowed |= poll->flags & POLL_TAP_LOST;
	if (!(poll->flags & POLL_EVENTS))
		held_records_clear(&tact->held);
}

static void handle_action(struct tact *tact, const struct entry_action *entry)
{
	struct frame_context *context = frame_find_context(&tact->frame, entry->context);

	if (!context || entry->action >= context->table->names.count)
		return;
	list_move_to_front(&tact->frame.contexts,
			   &context->link); /* to be found sooner next time */
	actions_apply(tact, context, entry->action, &entry->change);
}

static ALWAYS_INLINE void handle_pointer(struct tact *tact, uint32_t player,
					 const struct entry_pointer *entry)
{
	frame_add_pointer(&tact->frame, player, entry);
	accumulator_add_pointer(
		&tact->accumulator, player, entry,
		tick_clock_was_paused(&tact->clock, entry->change.last_us, &tact->session.reader));
}

static void handle_player_pointer(struct tact *tact, const struct entry_pointer *entry)
{
	if (entry->player >= 1 && entry->player <= TACT_MAX_PLAYERS)
		handle_pointer(tact, entry->player, entry);
}

static void handle_record(struct tact *tact, const struct entry_record *entry)
{
	held_records_track(&tact->held, &entry->record);
	frame_add_record(&tact->frame, &entry->record);
}

/* The number of items that the list claims to have and really has room for. */
static size_t list_length(const struct entry_list *list, size_t item_size)
{
	return MIN(list->count, (list->header.size - sizeof(*list)) / item_size);
}

static void handle_typed(struct tact *tact, const struct entry_list *list)
{
	size_t count = list_length(list, sizeof(struct typed_key));

	frame_add_typed(&tact->frame, (const void *)list->items, MIN(count, TACT_REL));
}

static void handle_firings(struct tact *tact, const struct entry_list *list)
{
	frame_add_firings(&tact->frame, list->items, list_length(list, sizeof(struct tact_firing)));
}

static void handle_holds(struct tact *tact, const struct entry_list *list)
{
	frame_set_holds(&tact->frame, list->items, list_length(list, sizeof(struct running_hold)));
}

static void handle_contacts(struct tact *tact, const struct entry_list *list)
{
	frame_set_contacts(&tact->frame, list->items,
			   list_length(list, sizeof(struct tact_contact)));
}

static void handle_fingers(struct tact *tact, const struct entry_list *list)
{
	frame_set_fingers(&tact->frame, list->items, list_length(list, sizeof(struct tact_finger)));
}

static void handle_devices(struct tact *tact, const struct entry_list *list)
{
	size_t count = MIN(list_length(list, sizeof(struct tact_device)), TACT_MAX_DEVICES);

	presence_compare(&tact->frame.presence, tact->devices.items, tact->devices.count,
			 (const void *)list->items, count);
	device_list_replace(&tact->devices, list->items, count);
	frame_mark_devices_changed(&tact->frame);
}

static void handle_heard(struct tact *tact, const struct entry_listened *entry)
{
	LOCKED(&tact->lock);

	frame_set_heard(&tact->frame, entry);
	leases_listener_ended(&tact->desired, entry->heard.listener);
}

static void handle_warning(struct tact *tact, const struct entry_text *entry)
{
	LOCKED(&tact->lock);
	warnings_add(&tact->warnings, "%.*s", (int)sizeof(entry->text), entry->text);
}

static bool is_known_and_complete(const struct entry *entry)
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
		[ENTRY_PLAYER_POINTER] = sizeof(struct entry_pointer),
		[ENTRY_PLAYERS] = sizeof(struct entry_players),
		[ENTRY_LISTENED] = sizeof(struct entry_listened),
		[ENTRY_HOLDS] = sizeof(struct entry_list),
		[ENTRY_FIRINGS] = sizeof(struct entry_list),
		[ENTRY_FINGERS] = sizeof(struct entry_list),
	};

	return entry->type < LENGTH(sizes) && entry->size >= sizes[entry->type];
}

/* A switch and not a table of functions, so that the compiler can inline the frequent entries. */
static void dispatch_entry(struct tact *tact, const struct entry *entry)
{
	const void *body = entry;

	switch (__builtin_expect((int)entry->type, ENTRY_ACTION)) {
	case ENTRY_POLL:
		handle_poll(tact, body);
		break;
	case ENTRY_ACTION:
		handle_action(tact, body);
		break;
	case ENTRY_POINTER:
		handle_pointer(tact, 0, body);
		break;
	case ENTRY_PLAYER_POINTER:
		handle_player_pointer(tact, body);
		break;
	case ENTRY_PLAYERS:
		tact->frame.players = *(const struct entry_players *)body;
		break;
	case ENTRY_FIRINGS:
		handle_firings(tact, body);
		break;
	case ENTRY_RECORD:
		handle_record(tact, body);
		break;
	case ENTRY_TYPED:
		handle_typed(tact, body);
		break;
	case ENTRY_CONTACTS:
		handle_contacts(tact, body);
		break;
	case ENTRY_FINGERS:
		handle_fingers(tact, body);
		break;
	case ENTRY_DEVICES:
		handle_devices(tact, body);
		break;
	case ENTRY_RESERVED:
		frame_add_reservation(&tact->frame, body);
		break;
	case ENTRY_HEARD:
		handle_heard(tact, &(struct entry_listened){
					   .heard = *(const struct entry_heard *)body });
		break;
	case ENTRY_LISTENED:
		handle_heard(tact, body);
		break;
	case ENTRY_HOLDS:
		handle_holds(tact, body);
		break;
	case ENTRY_LABELS:
		device_list_set_labels(&tact->devices, body);
		break;
	case ENTRY_WARNING:
		handle_warning(tact, body);
		break;
	case ENTRY_REFUSAL:
		contexts_handle_refusal(tact, body);
		break;
	case ENTRY_EVENT:
		if (tact->monitor.on_event)
			tact->monitor.on_event(tact->monitor.data, body);
		break;
	default:
		break;
	}
}

static void dispatch_entries(struct tact *tact, struct ring_reader *reader, uint32_t head)
{
	for (const struct entry *entry; (entry = ring_next(reader, head));)
		if (is_known_and_complete(entry))
			dispatch_entry(tact, entry);
	frame_mark_changed(&tact->frame);
}

static void dispatch_saved_rings(struct tact *tact)
{
	LIST_FOR_EACH(struct saved_ring, saved, &tact->session.saved_rings, link)
		dispatch_entries(tact, &saved->reader, ring_head(&saved->reader));
	saved_rings_clear(&tact->session.saved_rings);
}

void dispatch_ring(struct tact *tact)
{
	struct ring_reader *reader = &tact->session.reader;
	uint32_t head = reader->ring ? ring_head(reader) : reader->tail;

	/*
	 * Read the head first. Another thread may be attaching a context, and this order makes sure
	 * that the frame knows every context that the entries before the head can name.
	 */
	if (tact->desired.contexts.unsettled)
		contexts_apply_maps(tact);
	if (!list_is_empty(&tact->session.saved_rings))
		dispatch_saved_rings(tact);
	if (head == reader->tail)
		return;
	ring_prefetch(reader, head);
	dispatch_entries(tact, reader, head);
	ring_release(reader);
}

void dispatch_disconnect(struct tact *tact)
{
	LIST_FOR_EACH(struct frame_context, context, &tact->frame.contexts, link)
		actions_cancel(tact, context);
	held_records_cancel(&tact->held, &tact->frame);
	if (tact->devices.count)
		frame_mark_devices_changed(&tact->frame);
	presence_compare(&tact->frame.presence, tact->devices.items, tact->devices.count, NULL, 0);
	device_list_clear(&tact->devices);
	frame_handle_disconnect(&tact->frame);
}
