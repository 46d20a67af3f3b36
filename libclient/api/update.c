/*
 * tact_update(), for either back end: reads the ring into the frame and the next command.
 *
 * After a frame of other work the caches are cold, and each miss costs more than all the arithmetic
 * here. So what a streak needs is inline in tact_update(), and everything else is out of line.
 */
#include "common/clock.h"
#include "libclient/api/recording.h"
#include "libclient/api/unreleased.h"

/* The channels whose records have presses and releases. */
#define PRESS_CHANNELS (TACT_CAPTURE_EVENTS | TACT_CAPTURE_TOUCHPADS | TACT_CAPTURE_PENS)

/* ---- Changes, which go to both the frame and the accumulator --------------------------------- */

static bool was_paused(const struct tact *tact, uint64_t time_us)
{
	return tick_clock_was_paused(&tact->clock, time_us, &tact->session.reader);
}

static struct tick_context *tick_of(struct frame_context *context)
{
	return &CONTAINER_OF(context, struct attached_context, frame)->tick;
}

static NOINLINE void apply_action(struct tact *tact, struct frame_context *context, uint32_t action,
				  const struct action_change *change)
{
	fold_action(&context->actions[action], change, frame_window(&tact->frame).start_us);
	context->changed |= fold_bit(action);
	accumulator_add_action(&tact->accumulator, tick_of(context), action, change,
			       was_paused(tact, change->first_us));
}

/* The context that has this action, or NULL. It moves to the front, to be found sooner next time. */
static ALWAYS_INLINE struct frame_context *find_action(struct tact *tact, uint32_t context_id,
						       uint32_t action)
{
	struct frame_context *context = frame_find_context(&tact->frame, context_id);

	if (UNLIKELY(!context || action >= context->action_count))
		return NULL;
	list_move_to_front(&tact->frame.contexts, &context->link);
	return context;
}

static void take_action(struct tact *tact, const struct entry_action *entry)
{
	struct frame_context *context = find_action(tact, entry->context, entry->action);

	if (context)
		apply_action(tact, context, entry->action, &entry->change);
}

/* As apply_action(), with a short cut for an action that has only moved. */
static ALWAYS_INLINE void add_delta(struct tact *tact, struct frame_context *context,
				    uint32_t action, double delta, uint64_t time_us, bool at_once)
{
	struct action_change *in_frame = &context->actions[action];
	struct tick_context *tick = tick_of(context);

	if (UNLIKELY(!fold_delta(in_frame, delta, time_us))) {
		apply_action(tact, context, action,
			     (struct action_change[]){ fold_motion(delta, time_us) });
		return;
	}
	context->changed |= fold_bit(action);
	if (LIKELY(at_once && fold_delta(&tick->actions[action], delta, time_us)))
		tick->changed |= fold_bit(action);
	else
		accumulator_add_action(&tact->accumulator, tick, action,
				       (struct action_change[]){ fold_motion(delta, time_us) },
				       was_paused(tact, time_us));
	tact->last_moved = (struct prefetch_hints){ context, in_frame, &tick->actions[action] };
}

static ALWAYS_INLINE void take_action_totals(struct tact *tact, const struct entry_motion *entry,
					     bool at_once)
{
	struct counted_motion *counted = &tact->session.counted;

	for (size_t i = 0; i < entry->action_count; i++) {
		const struct action_total *total = &entry->actions[i];
		double delta =
			total->total - (i < counted->action_count ? counted->action_totals[i] : 0);
		struct frame_context *context = find_action(tact, total->context, total->action);

		counted->action_totals[i] = total->total;
		if (LIKELY(context && delta != 0))
			add_delta(tact, context, total->action, delta, entry->last_us, at_once);
	}
	counted->action_count = entry->action_count;
}

static int32_t difference(int32_t total, int32_t counted)
{
	return (int32_t)((uint32_t)total - (uint32_t)counted);
}

/*
 * Pointer 0 comes last. When a player's own pointer first arrives, every player's starts as a copy
 * of pointer 0, which must not have this entry's motion yet, or that would count twice.
 */
static ALWAYS_INLINE void take_pointer_totals(struct tact *tact, const struct entry_motion *entry,
					      bool at_once)
{
	const struct pointer_change *total = (const void *)&entry->actions[entry->action_count];
	struct counted_motion *counted = &tact->session.counted;

	for (uint32_t left = entry->pointers; left; total++) {
		uint32_t player = motion_take_pointer(&left);
		struct pointer_change *before = &counted->pointer_totals[player];
		struct pointer_step step = { entry->last_us, *total, entry->host_only };

		if (LIKELY(counted->pointers >> player & 1)) {
			step.change.dx = difference(total->dx, before->dx);
			step.change.dy = difference(total->dy, before->dy);
			step.change.wheel_v120 = difference(total->wheel_v120, before->wheel_v120);
			step.change.hwheel_v120 =
				difference(total->hwheel_v120, before->hwheel_v120);
		}
		*before = *total;
		pointer_set_add(&tact->frame.pointers, player, &step.change, step.host_only);
		if (LIKELY(at_once))
			pointer_set_add(&tact->accumulator.pointers, player, &step.change,
					step.host_only);
		else
			accumulator_add_pointer(&tact->accumulator, player, &step,
						was_paused(tact, step.last_us));
	}
	counted->pointers = entry->pointers;
}

static ALWAYS_INLINE void take_motion(struct tact *tact, const struct entry_motion *entry)
{
	struct counted_motion *counted = &tact->session.counted;

	if (UNLIKELY(entry->header.size < sizeof(*entry) ||
		     entry->action_count > MAX_STREAK_ACTIONS || entry->pointers >> PLAYER_COUNT ||
		     entry->header.size < motion_size(entry->action_count, entry->pointers)))
		return;
	if (entry->streak != counted->streak)
		counted->pointers = counted->action_count = 0;
	counted->streak = entry->streak;

	/* Motion goes straight into the next command, unless it waits for its tick or is a pause's. */
	bool at_once = !tact->accumulator.queueing && !was_paused(tact, entry->last_us);

	take_action_totals(tact, entry, at_once);
	take_pointer_totals(tact, entry, at_once);
}

/* ---- Cancels that the library makes itself --------------------------------------------------- */

static void cancel_actions(struct tact *tact, struct frame_context *context)
{
	struct tact_frame *frame = &tact->frame;
	uint64_t now_us = frame->info.time_us;

	for (uint32_t i = 0; i < context->action_count; i++) {
		const struct action_change *state = &context->actions[i];
		uint32_t releases = !!(state->flags & CHANGE_REPORTED);
		struct wire_edge edge = { now_us, context->id, 0, (uint16_t)i, TACT_PHASE_CANCEL };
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
	held_records_cancel(&tact->held, &tact->frame);
	if (tact->devices.count)
		replace_devices(tact, NULL, 0);
	frame_handle_disconnect(&tact->frame);
}

/* ---- Contexts that are new, remapped or detached --------------------------------------------- */

/* Frees the contexts whose last frame is over. */
static COLD void contexts_free_ended(struct tact *tact)
{
	LOCKED(&tact->lock);

	LIST_FOR_EACH_SAFE(struct attached_context, context, &tact->desired.contexts.list,
			   desired.link)
		if (context->ended)
			context_unlink_and_free(context);
}

static bool hides(const struct attached_context *modal, const struct attached_context *context)
{
	const struct tact_context_options *above = &modal->desired.options;
	const struct tact_context_options *below = &context->desired.options;

	return above->flags & TACT_CONTEXT_MODAL && !modal->is_off &&
	       context_rank(above->priority, above->flags) >
		       context_rank(below->priority, below->flags) &&
	       !((above->flags ^ below->flags) & TACT_CONTEXT_HOST) &&
	       (!above->player || above->player == below->player);
}

static void set_hidden(struct tact *tact, struct attached_context *context, bool is_hidden)
{
	if (!context->frame.table) {
		context->frame.is_hidden = context->tick.is_hidden = is_hidden;
	} else if (context->frame.is_hidden != is_hidden) {
		frame_set_hidden(&tact->frame, &context->frame, is_hidden);
		accumulator_set_hidden(&tact->accumulator, &context->tick, is_hidden);
	}
}

/*
 * The daemon hides actions. The pointer and text are shared, so those are hidden here, from the
 * status that confirms a switch. Hold the lock.
 */
static COLD void contexts_hide(struct tact *tact)
{
	struct list *contexts = &tact->desired.contexts.list;

	LIST_FOR_EACH(struct attached_context, context, contexts, desired.link) {
		const struct desired_context *desired = &context->desired;
		bool is_applied = desired->sent &&
				  serial_reached(tact->session.last_status.serial, desired->serial);

		if (desired->state == TACT_CONTEXT_LIVE ||
		    (desired->state == TACT_CONTEXT_PENDING && is_applied))
			context->is_off = desired->options.flags & TACT_CONTEXT_OFF;
		else if (desired->state != TACT_CONTEXT_PENDING &&
			 (is_applied || !desired->attached))
			context->is_off |= !!(desired->options.flags & TACT_CONTEXT_MODAL);
	}
	LIST_FOR_EACH(struct attached_context, context, contexts, desired.link) {
		bool is_hidden = context->is_off;

		LIST_FOR_EACH(struct attached_context, modal, contexts, desired.link)
			is_hidden |= hides(modal, context);
		set_hidden(tact, context, is_hidden);
	}
}

/* Gives the frame and the accumulator each context's newest map. */
static COLD void contexts_apply_maps(struct tact *tact)
{
	LOCKED(&tact->lock);

	contexts_hide(tact);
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
		desired_context_refuse(context, refusal->text, &tact->warnings);
}

/* Makes confirmed contexts live. A detached one gets a last frame, in which it is cancelled. */
static COLD void contexts_settle(struct tact *tact)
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
	contexts_hide(tact);
	desired_contexts_update_unsettled(&tact->desired.contexts);
}

/* ---- Reading the ring ------------------------------------------------------------------------ */

/* Tells a launcher of the time for which its reservations were not in force, once they are again. */
static NOINLINE void end_gap(struct tact *tact, const struct entry_poll *poll)
{
	LOCKED(&tact->lock);
	const struct desired_state *desired = &tact->desired;

	if (desired->unsent & DESIRED_RESERVATIONS ||
	    (desired->reservation_count &&
	     !session_has_applied(&tact->session, desired->reservations.header.serial)))
		return;
	if (desired->reservation_count && !poll->is_catching_up) {
		tact->frame.has_more = true;
		tact->frame.gap = (struct window){ tact->gap_since_us, poll->end_us };
		warnings_add(
			&tact->warnings,
			"tactd was away for up to %.1f s; presses of reserved chords in that time were missed",
			(double)(poll->end_us - MIN(tact->gap_since_us, poll->end_us)) / US_PER_S);
	}
	tact->gap_since_us = 0;
}

static ALWAYS_INLINE void take_poll(struct tact *tact, const struct entry_poll *poll)
{
	struct session *session = &tact->session;

	tact->frame.info.poll = poll->number;
	tact->frame.info.polls += poll->count - session->poll_count;
	session->poll_count = poll->count;
	session->end_us = poll->end_us;
	session->has_poll = true;
	tick_clock_add_poll(&tact->clock, poll->end_us);
	if (UNLIKELY(tact->gap_since_us))
		end_gap(tact, poll);
}

static void take_status(struct tact *tact, const struct entry_status *entry)
{
	tact->session.last_status = tact->frame.status = entry->status;
	tact->session.status = entry->status.seat;
	tact->is_traced = entry->status.is_traced;
	if (!(entry->status.capture & PRESS_CHANNELS))
		tact->held.count = 0;
	if (tact->desired.contexts.unsettled) {
		LOCKED(&tact->lock);
		contexts_hide(tact);
	}
}

static void take_loss(struct tact *tact, const struct entry_loss *loss)
{
	tact->frame.info.dropped += loss->dropped;
	tact->frame.info.overflowed |= loss->flags & LOSS_KERNEL;
	tact->monitor_overflowed |= loss->flags & LOSS_MONITOR;
}

static void take_record(struct tact *tact, const struct entry_record *entry)
{
	held_records_track(&tact->held, &entry->record);
	if (!tact->unseen.count || !unseen_ends_with_record(tact, &entry->record))
		frame_add_record(&tact->frame, &entry->record);
}

static void take_edge(struct tact *tact, const struct entry_edge *entry)
{
	if (!tact->unseen.count || !unseen_ends_with_edge(tact, &entry->edge))
		frame_add_edge(&tact->frame, &entry->edge);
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

static bool is_known_and_complete(const struct entry *entry)
{
	static const uint16_t sizes[ENTRY_TYPE_END] = {
		[ENTRY_ACTION] = sizeof(struct entry_action),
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
		[ENTRY_TRACE] = sizeof(struct entry_trace),
	};

	return entry->type < ENTRY_TYPE_END && sizes[entry->type] &&
	       entry->size >= sizes[entry->type];
}

/* Takes any entry but ENTRY_MOTION and ENTRY_POLL. */
static NOINLINE void take_other(struct tact *tact, const struct entry *entry)
{
	struct tact_frame *frame = &tact->frame;
	const void *body = entry, *items = (const char *)entry + sizeof(struct entry_list);

	if (!is_known_and_complete(entry))
		return;
	frame->has_more |= entry->type != ENTRY_ACTION;
	switch ((enum entry_type)entry->type) {
	case ENTRY_ACTION:
		take_action(tact, body);
		break;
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
		take_edge(tact, body);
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
	case ENTRY_TRACE:
		if (tact->tracer.on_trace)
			tact->tracer.on_trace(tact->tracer.data, body);
		break;
	case ENTRY_PADDING:
	case ENTRY_POLL:
	case ENTRY_MOTION:
	case ENTRY_TYPE_END:
		break;
	}
}

/* Motion from during a pause must not be taken as one with what came after it. */
static ALWAYS_INLINE void skip_streak(const struct tact *tact, struct ring_reader *reader,
				      uint32_t head)
{
	if (LIKELY(tick_clock_is_past_pause(&tact->clock, tact->session.end_us)))
		ring_skip_streak(reader, head, tact->session.counted.streak);
}

/* A streak's polls have nothing else between them, so after any poll the rest can be skipped. */
static ALWAYS_INLINE void take_entries(struct tact *tact, struct ring_reader *reader, uint32_t head)
{
	for (bool after_poll = true; reader->tail != head;) {
		if (LIKELY(after_poll))
			skip_streak(tact, reader, head);

		const struct entry *entry = ring_next(reader, head);

		while (LIKELY(entry && entry->type == ENTRY_MOTION)) {
			take_motion(tact, (const void *)entry);
			entry = ring_next(reader, head);
		}
		if (UNLIKELY(!entry))
			break;
		after_poll = entry->type == ENTRY_POLL && entry->size >= sizeof(struct entry_poll);
		if (LIKELY(after_poll))
			take_poll(tact, (const void *)entry);
		else
			take_other(tact, entry);
	}
	tact->frame.has_polls = true;
}

static COLD void take_saved_rings(struct tact *tact)
{
	LIST_FOR_EACH(struct saved_ring, saved, &tact->session.saved_rings, link)
		take_entries(tact, &saved->reader, ring_head(&saved->reader));
	saved_rings_clear(&tact->session.saved_rings);
}

static ALWAYS_INLINE void read_ring(struct tact *tact)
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

void connection_read_ring(struct tact *tact)
{
	read_ring(tact);
}

static COLD void cancel_released_listeners(struct tact *tact)
{
	LOCKED(&tact->lock);
	for (size_t player = 0; player < PLAYER_COUNT; player++)
		frame_cancel_listener(&tact->frame, tact->desired.released_listeners[player]);
	tact->desired.listener_was_released = false;
}

/* A recent poll proves that the daemon is alive, which saves the system call that would check. */
static bool needs_service(const struct tact *tact, uint64_t now_us)
{
	return !tact->service_us || tact->desired.unsent ||
	       now_us >= MAX(tact->service_us, tact->session.end_us + LIVENESS_US);
}

#define CACHE_LINE_SIZE 64

static ALWAYS_INLINE void prefetch(const void *start, size_t size)
{
#pragma GCC unroll 64
	for (size_t offset = 0; offset < size; offset += CACHE_LINE_SIZE)
		__builtin_prefetch((const char *)start + offset);
}

/* Asks for all that an update under a mouse will touch, so that its cache misses overlap. */
static ALWAYS_INLINE void prefetch_update(const struct tact *tact)
{
	const struct ring_reader *reader = &tact->session.reader;
	const size_t start = 2 * CACHE_LINE_SIZE, code_size = 4096;

	prefetch(tact, offsetof(struct tact, session.counted.pointer_totals[2]));
	prefetch(tact->session.counted.action_totals, 1);
	prefetch(&tact->accumulator, offsetof(struct accumulator, pointers.items[2]));
	prefetch(&tact->frame, offsetof(struct tact_frame, pointers.items[2]));
	prefetch(&tact->clock, start);
	prefetch(&tact->desired, start);
	if (UNLIKELY(tact->is_local || !reader->ring))
		return;
	prefetch(reader->ring, 1);
	prefetch(&reader->ring->bytes[reader->tail % RING_SIZE], 1);
	prefetch(reader->cursor, 1);
	prefetch(tact->last_moved.context, offsetof(struct attached_context, tick.command));
	prefetch(tact->last_moved.in_frame, start);
	prefetch(tact->last_moved.in_tick, start);
	prefetch((const void *)tact_update, code_size);
	prefetch(&reader->ring->bytes[(ring_head(reader) - start) % RING_SIZE], start + 1);
}

HOT const struct tact_frame *tact_update(struct tact *tact)
{
	prefetch_update(tact);

	struct tact_frame *frame = &tact->frame;
	uint64_t now_us = UNLIKELY(tact->is_local) ? tact->backend->now_us(tact) : clock_now_us();

	frame_restart(frame, now_us);
	if (UNLIKELY(tact->clock.paused))
		accumulator_drop_edges(&tact->accumulator, frame_window(frame).start_us);
	if (tact->desired.contexts.unsettled)
		contexts_free_ended(tact);
	read_ring(tact);
	if (UNLIKELY(needs_service(tact, now_us)))
		tact->backend->service(tact, now_us);
	if (tact->desired.contexts.unsettled)
		contexts_settle(tact);
	if (tact->desired.listener_was_released)
		cancel_released_listeners(tact);
	if (UNLIKELY(tact->is_traced))
		connection_tell_presses(tact);
	frame->info.focused = tact->session.status == TACT_STATUS_FOCUSED;
	tick_clock_end_update(&tact->clock, frame->info.focused, now_us);
	return UNLIKELY(tact->recording) ? recording_end_update(tact) : frame;
}
