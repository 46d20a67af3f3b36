/* tact_update(), for either back end: reads the ring into the frame and the next command. */
#include "libclient/api/connection.h"

/* The channels whose records have presses and releases. */
#define PRESS_CHANNELS (TACT_CAPTURE_EVENTS | TACT_CAPTURE_TOUCHPADS | TACT_CAPTURE_PENS)

/* ---- Changes, which go to both the frame and the accumulator --------------------------------- */

static bool was_paused(const struct tact *tact, uint64_t time_us)
{
	return tick_clock_was_paused(&tact->clock, time_us, &tact->session.reader);
}

static ALWAYS_INLINE void apply_action(struct tact *tact, struct frame_context *context,
				       uint32_t action, const struct action_change *change)
{
	fold_action(&context->actions[action], change, frame_window(&tact->frame).start_us);
	context->changed |= fold_bit(action);
	accumulator_add_action(&tact->accumulator,
			       &CONTAINER_OF(context, struct attached_context, frame)->tick, action,
			       change, was_paused(tact, change->first_us));
}

static ALWAYS_INLINE void take_action(struct tact *tact, uint32_t context_id, uint32_t action,
				      const struct action_change *change)
{
	struct frame_context *context = frame_find_context(&tact->frame, context_id);

	if (!context || action >= context->action_count)
		return;
	/* So that it is found sooner next time. */
	list_move_to_front(&tact->frame.contexts, &context->link);
	apply_action(tact, context, action, change);
}

static void take_action_totals(struct tact *tact, const struct entry_motion *entry)
{
	struct counted_motion *counted = &tact->session.counted;

	for (size_t i = 0; i < entry->action_count; i++) {
		const struct action_total *total = &entry->actions[i];
		struct action_change change = {
			.first_us = entry->last_us,
			.last_us = entry->last_us,
			.delta = total->total -
				 (i < counted->action_count ? counted->action_totals[i] : 0),
			.flags = CHANGE_TOUCHED,
		};

		counted->action_totals[i] = total->total;
		if (change.delta != 0)
			take_action(tact, total->context, total->action, &change);
	}
	counted->action_count = entry->action_count;
}

static int32_t difference(int32_t total, int32_t counted)
{
	return (int32_t)((uint32_t)total - (uint32_t)counted);
}

/* Pointer 0 is last, since the first player's that arrives makes all the others copies of it. */
static void take_pointer_totals(struct tact *tact, const struct entry_motion *entry)
{
	const struct pointer_change *total = (const void *)&entry->actions[entry->action_count];
	struct counted_motion *counted = &tact->session.counted;

	for (uint32_t left = entry->pointers; left; total++) {
		uint32_t player = motion_take_pointer(&left);
		struct pointer_change *before = &counted->pointer_totals[player];
		struct pointer_step step = { entry->last_us, *total, entry->host_only };

		if (counted->pointers >> player & 1) {
			step.change.dx = difference(total->dx, before->dx);
			step.change.dy = difference(total->dy, before->dy);
			step.change.wheel_v120 = difference(total->wheel_v120, before->wheel_v120);
			step.change.hwheel_v120 =
				difference(total->hwheel_v120, before->hwheel_v120);
		}
		*before = *total;
		fold_pointer_sides(pointer_set_sides(&tact->frame.pointers, player), &step.change,
				   step.host_only);
		accumulator_add_pointer(&tact->accumulator, player, &step,
					was_paused(tact, step.last_us));
	}
	counted->pointers = entry->pointers;
}

static void take_motion(struct tact *tact, const struct entry_motion *entry)
{
	struct counted_motion *counted = &tact->session.counted;

	if (entry->action_count > MAX_STREAK_ACTIONS || entry->pointers >> PLAYER_COUNT ||
	    entry->header.size < motion_size(entry->action_count, entry->pointers))
		return;
	if (entry->streak != counted->streak)
		counted->pointers = counted->action_count = 0;
	counted->streak = entry->streak;
	take_action_totals(tact, entry);
	take_pointer_totals(tact, entry);
}

/* ---- Cancels that the library makes itself --------------------------------------------------- */

static void cancel_actions(struct tact *tact, struct frame_context *context)
{
	struct tact_frame *frame = &tact->frame;
	uint64_t now_us = frame->info.time_us;

	for (uint16_t i = 0; i < context->action_count; i++) {
		const struct action_change *state = &context->actions[i];
		uint32_t releases = !!(state->flags & CHANGE_REPORTED);
		struct wire_edge edge = { now_us, context->id, 0, i, TACT_PHASE_CANCEL };
		struct action_change up = {
			.first_us = now_us,
			.last_us = now_us,
			.releases = releases,
			.cancels = releases,
		};

		if (releases && frame->status.capture & TACT_CAPTURE_EDGES)
			frame_add_edge(frame, &edge);
		if (state->flags & CHANGE_HELD || state->value != 0)
			apply_action(tact, context, i, &up);
	}
	frame->has_polls = frame->has_more = true;
}

/* Remembers a press, and forgets it at its release or cancel. */
static void track_held(struct held_records *held, const struct tact_record *record)
{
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

static void cancel_held(struct held_records *held, struct tact_frame *frame)
{
	while (held->count) {
		struct tact_record record = held->presses[0];

		record.time_us = frame->info.time_us;
		record.phase = TACT_PHASE_CANCEL;
		track_held(held, &record);
		frame_add_record(frame, &record);
	}
}

static void replace_devices(struct tact *tact, const struct wire_device *devices, size_t count)
{
	struct device_list *list = &tact->devices;

	frame_compare_devices(&tact->frame, list->items, list->count, devices, count);
	list->count = count;
	for (size_t i = 0; i < count; i++) {
		list->items[i] = devices[i];
		list->items[i].public.name[sizeof(devices->public.name) - 1] = '\0';
	}
}

void connection_cancel_all(struct tact *tact)
{
	LIST_FOR_EACH(struct frame_context, context, &tact->frame.contexts, link)
		cancel_actions(tact, context);
	cancel_held(&tact->held, &tact->frame);
	if (tact->devices.count)
		replace_devices(tact, NULL, 0);
	frame_handle_disconnect(&tact->frame);
}

/* ---- Contexts that are new, remapped or detached --------------------------------------------- */

/* Frees the contexts whose last frame is over. */
static void contexts_free_ended(struct tact *tact)
{
	LOCKED(&tact->lock);

	LIST_FOR_EACH_SAFE(struct attached_context, context, &tact->desired.contexts.list,
			   desired.link)
		if (context->ended)
			context_unlink_and_free(context);
}

/* Gives the frame and the accumulator each context's newest map. */
static void contexts_apply_maps(struct tact *tact)
{
	LOCKED(&tact->lock);

	LIST_FOR_EACH(struct attached_context, context, &tact->desired.contexts.list,
		      desired.link) {
		struct action_storage storage = desired_context_take_storage(&context->desired);

		if (!storage.for_frames)
			continue;
		accumulator_set_storage(&tact->accumulator, &context->tick, storage.for_ticks);
		frame_set_table(&tact->frame, &context->frame, context->desired.table,
				storage.for_frames);
	}
}

static void take_refusal(struct tact *tact, const struct entry_text *refusal)
{
	LOCKED(&tact->lock);
	struct desired_context *context =
		desired_contexts_find(&tact->desired.contexts, refusal->context);

	/* Ignore the refusal of a map that has been replaced since. */
	if (context && context->sent && context->serial == refusal->serial)
		desired_context_refuse(context, refusal->text);
}

/* Makes confirmed contexts live. A detached one gets a last frame, in which it is cancelled. */
static void contexts_settle(struct tact *tact)
{
	LOCKED(&tact->lock);

	LIST_FOR_EACH(struct attached_context, context, &tact->desired.contexts.list,
		      desired.link) {
		if (!desired_context_settle(&context->desired, &tact->session))
			continue;
		if (context->frame.table)
			cancel_actions(tact, &context->frame);
		context->ended = true;
	}
	desired_contexts_update_unsettled(&tact->desired.contexts);
}

/* ---- Reading the ring ------------------------------------------------------------------------ */

/* Tells a launcher of the time for which its reservations were not in force, once they are again. */
static void end_gap(struct tact *tact, const struct entry_poll *poll)
{
	LOCKED(&tact->lock);
	const struct desired_state *desired = &tact->desired;

	if (desired->unsent & DESIRED_RESERVATIONS ||
	    (desired->reservation_count &&
	     !session_has_applied(&tact->session, desired->reservations.header.serial)))
		return;
	if (desired->reservation_count) {
		tact->frame.has_more = true;
		tact->frame.gap = (struct window){ tact->gap_since_us, poll->end_us };
		warnings_add(
			&tact->warnings,
			"tactd was away for up to %.1f s; presses of reserved chords in that time were missed",
			(double)(poll->end_us - MIN(tact->gap_since_us, poll->end_us)) / US_PER_S);
	}
	tact->gap_since_us = 0;
}

static void take_poll(struct tact *tact, const struct entry_poll *poll)
{
	struct session *session = &tact->session;

	tact->frame.info.poll = poll->number;
	tact->frame.info.polls += poll->count - session->poll_count;
	session->poll_count = poll->count;
	session->end_us = poll->end_us;
	session->has_poll = true;
	tick_clock_add_poll(&tact->clock, poll->end_us);
	if (tact->gap_since_us)
		end_gap(tact, poll);
}

static void take_status(struct tact *tact, const struct entry_status *entry)
{
	tact->session.last_status = tact->frame.status = entry->status;
	tact->session.status = entry->status.seat;
	if (!(entry->status.capture & PRESS_CHANNELS))
		tact->held.count = 0;
}

static void take_loss(struct tact *tact, const struct entry_loss *loss)
{
	tact->frame.info.dropped += loss->dropped;
	tact->frame.info.overflowed |= loss->flags & LOSS_KERNEL;
	tact->monitor_overflowed |= loss->flags & LOSS_MONITOR;
}

static void take_record(struct tact *tact, const struct entry_record *entry)
{
	track_held(&tact->held, &entry->record);
	frame_add_record(&tact->frame, &entry->record);
}

/* A listener that has ended must not be asked of a restarted daemon. */
static void take_heard(struct tact *tact, const struct entry_heard *entry)
{
	LOCKED(&tact->lock);
	struct wire_listener *listener = &tact->desired.listeners[entry->player % PLAYER_COUNT];

	frame_set_heard(&tact->frame, entry);
	if (listener->id == entry->listener)
		listener->id = 0;
}

static void take_warning(struct tact *tact, const struct entry_text *entry)
{
	LOCKED(&tact->lock);
	warnings_add(&tact->warnings, "%.*s", (int)sizeof(entry->text), entry->text);
}

/* How many items the list says that it has and really has room for, up to a limit. */
static size_t list_length(const struct entry_list *list, size_t item_size, size_t limit)
{
	return MIN(MIN(list->count, limit), (list->header.size - sizeof(*list)) / item_size);
}

static size_t copy_list(void *array, size_t limit, size_t item_size, const struct entry_list *list)
{
	size_t count = list_length(list, item_size, limit);

	memcpy(array, list->items, count * item_size);
	return count;
}

#define COPY_LIST(array, list) copy_list(array, LENGTH(array), sizeof(*(array)), list)

/* Any entry but those that a streak has. */
static __attribute__((noinline)) void take_other(struct tact *tact, const struct entry *entry)
{
	struct tact_frame *frame = &tact->frame;
	const void *body = entry, *items = (const char *)entry + sizeof(struct entry_list);

	frame->has_more = true;
	switch ((enum entry_type)entry->type) {
	case ENTRY_STATUS:
		take_status(tact, body);
		break;
	case ENTRY_LOSS:
		take_loss(tact, body);
		break;
	case ENTRY_RECORD:
		take_record(tact, body);
		break;
	case ENTRY_EDGE:
		frame_add_edge(frame, &((const struct entry_edge *)body)->edge);
		break;
	case ENTRY_SCAN:
		frame_add_scan(frame, body);
		break;
	case ENTRY_TYPED:
		frame_add_typed(frame, items,
				list_length(body, sizeof(struct typed_key), TACT_REL));
		break;
	case ENTRY_FIRINGS:
		frame_add_firings(frame, items,
				  list_length(body, sizeof(struct wire_firing), SIZE_MAX));
		break;
	case ENTRY_CONTACTS:
		frame->contact_count = COPY_LIST(frame->contacts, body);
		break;
	case ENTRY_FINGERS:
		frame->finger_count = COPY_LIST(frame->fingers, body);
		break;
	case ENTRY_HOLDS:
		frame->hold_count = COPY_LIST(frame->holds, body);
		break;
	case ENTRY_DEVICES:
		replace_devices(tact, items,
				list_length(body, sizeof(struct wire_device), TACT_MAX_DEVICES));
		break;
	case ENTRY_PLAYERS:
		frame->players = *(const struct entry_players *)body;
		break;
	case ENTRY_HEARD:
		take_heard(tact, body);
		break;
	case ENTRY_LABELS:
		memcpy(tact->devices.key_labels, ((const struct entry_labels *)body)->printed,
		       sizeof(tact->devices.key_labels));
		break;
	case ENTRY_WARNING:
		take_warning(tact, body);
		break;
	case ENTRY_REFUSAL:
		take_refusal(tact, body);
		break;
	case ENTRY_EVENT:
		if (tact->monitor.on_event)
			tact->monitor.on_event(tact->monitor.data, body);
		break;
	case ENTRY_PADDING:
	case ENTRY_POLL:
	case ENTRY_MOTION:
	case ENTRY_ACTION:
	case ENTRY_TYPE_END:
		break;
	}
}

static bool is_known_and_complete(const struct entry *entry)
{
	static const uint16_t sizes[ENTRY_TYPE_END] = {
		[ENTRY_STATUS] = sizeof(struct entry_status),
		[ENTRY_LOSS] = sizeof(struct entry_loss),
		[ENTRY_RECORD] = sizeof(struct entry_record),
		[ENTRY_EDGE] = sizeof(struct entry_edge),
		[ENTRY_SCAN] = sizeof(struct entry_scan),
		[ENTRY_TYPED... ENTRY_HOLDS] = sizeof(struct entry_list),
		[ENTRY_PLAYERS] = sizeof(struct entry_players),
		[ENTRY_HEARD] = sizeof(struct entry_heard),
		[ENTRY_LABELS] = sizeof(struct entry_labels),
		[ENTRY_WARNING] = sizeof(struct entry_text),
		[ENTRY_REFUSAL] = sizeof(struct entry_text),
		[ENTRY_EVENT] = sizeof(struct entry_event),
	};

	return entry->type < ENTRY_TYPE_END && sizes[entry->type] &&
	       entry->size >= sizes[entry->type];
}

/* Motion from during a pause must not be taken as one with what came after it. */
static void skip_streak(const struct tact *tact, struct ring_reader *reader, uint32_t head)
{
	if (tick_clock_is_past_pause(&tact->clock, tact->session.end_us))
		ring_skip_streak(reader, head, tact->session.counted.streak);
}

/* A streak's polls have nothing else between them, so after any poll the rest can be skipped. */
static void take_entries(struct tact *tact, struct ring_reader *reader, uint32_t head)
{
	skip_streak(tact, reader, head);
	for (const struct entry *entry; (entry = ring_next(reader, head));) {
		const struct entry_action *action = (const void *)entry;

		if (entry->type == ENTRY_MOTION && entry->size >= sizeof(struct entry_motion)) {
			take_motion(tact, (const void *)entry);
		} else if (entry->type == ENTRY_POLL && entry->size >= sizeof(struct entry_poll)) {
			take_poll(tact, (const void *)entry);
			skip_streak(tact, reader, head);
		} else if (entry->type == ENTRY_ACTION && entry->size >= sizeof(*action)) {
			take_action(tact, action->context, action->action, &action->change);
		} else if (is_known_and_complete(entry)) {
			take_other(tact, entry);
		}
	}
	tact->frame.has_polls = true;
}

static void take_saved_rings(struct tact *tact)
{
	LIST_FOR_EACH(struct saved_ring, saved, &tact->session.saved_rings, link)
		take_entries(tact, &saved->reader, ring_head(&saved->reader));
	saved_rings_clear(&tact->session.saved_rings);
}

void connection_read_ring(struct tact *tact)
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
		take_saved_rings(tact);
	if (head == reader->tail)
		return;
	take_entries(tact, reader, head);
	ring_release(reader);
}

static void cancel_released_listeners(struct tact *tact)
{
	LOCKED(&tact->lock);
	for (size_t player = 0; player < PLAYER_COUNT; player++)
		frame_cancel_listener(&tact->frame, tact->desired.released_listeners[player]);
	tact->desired.listener_was_released = false;
}

const struct tact_frame *tact_update(struct tact *tact)
{
	struct tact_frame *frame = &tact->frame;
	uint64_t now_us = tact->backend->now_us(tact);

	frame_restart(frame, now_us);
	if (tact->clock.paused)
		accumulator_drop_edges(&tact->accumulator, frame_window(frame).start_us);
	if (tact->desired.contexts.unsettled)
		contexts_free_ended(tact);
	connection_read_ring(tact);
	if (now_us >= tact->service_us || tact->desired.unsent)
		tact->backend->service(tact, now_us);
	if (tact->desired.contexts.unsettled)
		contexts_settle(tact);
	if (tact->desired.listener_was_released)
		cancel_released_listeners(tact);
	frame->info.focused = tact->session.status == TACT_STATUS_FOCUSED;
	tick_clock_end_update(&tact->clock, frame->info.focused, now_us);
	return frame;
}
