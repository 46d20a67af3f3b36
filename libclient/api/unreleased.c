#include "libclient/api/unreleased.h"

/* ---- Live presses that the game has not seen, or whose cancel it gets from here --------------- */

/* An action's edge in the form that held_records_track() takes, with a contact that no touch has. */
static struct tact_record record_of(const struct wire_edge *edge)
{
	return (struct tact_record){ .device = edge->context,
				     .control = edge->action,
				     .contact = UINT32_MAX,
				     .phase = (uint8_t)edge->phase };
}

static void track_unseen(struct tact *tact, struct tact_record record)
{
	if (record.type != TACT_RECORD_AXIS || record.phase)
		held_records_track(&tact->unseen, &record);
}

bool unseen_ends_with_record(struct tact *tact, const struct tact_record *record)
{
	size_t count = tact->unseen.count;
	struct tact_record end = *record;

	/* A new press also ends the old one, whose release may not have been captured. */
	if (end.phase == TACT_PHASE_PRESS)
		end.phase = TACT_PHASE_RELEASE;
	track_unseen(tact, end);
	return tact->unseen.count < count && record->phase != TACT_PHASE_PRESS;
}

bool unseen_ends_with_edge(struct tact *tact, const struct wire_edge *edge)
{
	return unseen_ends_with_record(tact, (struct tact_record[]){ record_of(edge) });
}

/* ---- Presses that the game has seen ---------------------------------------------------------- */

static void add(struct unreleased *unreleased, struct unreleased_press press)
{
	struct unreleased_press *presses = array_grow(unreleased->presses, unreleased->count,
						      &unreleased->capacity, sizeof(*presses));

	if (!presses)
		return;
	unreleased->presses = presses;
	presses[unreleased->count++] = press;
}

void unreleased_note_live(struct unreleased *unreleased, struct tact *tact)
{
	LIST_FOR_EACH(struct tick_context, context, &tact->accumulator.contexts, link) {
		const struct frame_context *shown = context->frame;

		for (uint32_t i = 0; i < shown->action_count; i++) {
			struct unreleased_press press = { shown->id, i, READ_IN_FRAMES };
			struct wire_edge edge = { 0, shown->id, 0, (uint16_t)i, TACT_PHASE_PRESS };

			if (shown->actions[i].flags & CHANGE_REPORTED ||
			    fold_is_stretched(&shown->actions[i], shown->stretch))
				add(unreleased, press);
			if (shown->actions[i].flags & CHANGE_REPORTED)
				track_unseen(tact, record_of(&edge));
			press.reader = READ_IN_COMMANDS;
			if (fold_began_reported(&context->actions[i]))
				add(unreleased, press);
		}
	}
	unreleased->live_records = tact->held;
	for (size_t i = 0; i < tact->held.count; i++)
		track_unseen(tact, tact->held.presses[i]);
}

/* For a played action that has an edge. */
static void note_played(struct unreleased *unreleased, struct unreleased_press press, bool is_down)
{
	for (size_t i = unreleased->count; i-- > 0;) {
		const struct unreleased_press *old = &unreleased->presses[i];

		if (old->is_played && old->context == press.context &&
		    old->action == press.action && old->reader == press.reader)
			array_remove(unreleased->presses, &unreleased->count, i, sizeof(*old));
	}
	press.is_played = true;
	if (is_down)
		add(unreleased, press);
}

void unreleased_note_frame(struct unreleased *unreleased, const struct tact_frame *frame)
{
	LIST_FOR_EACH(const struct frame_context, context, &frame->contexts, link) {
		for (uint32_t i = 0; i < context->action_count; i++) {
			const struct action_change *change = &context->actions[i];
			struct unreleased_press press = { context->id, i, READ_IN_FRAMES };
			bool is_held = change->flags & CHANGE_HELD ||
				       fold_is_stretched(change, context->stretch);

			if (change->presses || change->releases)
				note_played(unreleased, press, is_held && change->presses);
		}
	}
	for (size_t i = 0; i < frame->record_count; i++)
		held_records_track(&unreleased->played_records, &frame->records[i]);
}

void unreleased_note_command(struct unreleased *unreleased, const struct tact *tact,
			     uint32_t context, const struct tact_command *parts)
{
	const struct desired_context *desired =
		desired_contexts_find(&tact->desired.contexts, context);
	const struct action_table *table = desired ? desired->table : NULL;

	if (!table || table->fingerprint != parts->fingerprint)
		return;
	for (size_t i = 0; i < table->slot_count; i++) {
		const struct tact_slot *slot = &parts[i / TACT_SLOTS].slots[i % TACT_SLOTS];
		struct unreleased_press press = { context, table->slots[i], READ_IN_COMMANDS };

		if (slot->presses || slot->releases)
			note_played(unreleased, press, slot->held && slot->presses);
	}
}

static void keep_only_hold(struct action_change *change)
{
	*change = (struct action_change){ .value = change->value,
					  .flags = change->flags & CHANGE_HELD };
}

void unreleased_hide_live(struct tact *tact)
{
	for (struct tick tick; tick_clock_next(&tact->clock, true, &tick);)
		continue;
	accumulator_drain(&tact->accumulator, NEVER);
	accumulator_drop_edges(&tact->accumulator, tact->frame.info.time_us);
	for (size_t i = 0; i < tact->frame.record_count; i++)
		track_unseen(tact, tact->frame.records[i]);
	for (size_t i = 0; i < tact->frame.edge_count; i++)
		track_unseen(tact, record_of(&tact->frame.edges[i].edge));
	frame_clear_all_but_changes(&tact->frame);
	pointer_set_restart(&tact->frame.pointers);
	LIST_FOR_EACH(struct tick_context, context, &tact->accumulator.contexts, link) {
		for (size_t i = 0; i < context->frame->action_count; i++) {
			keep_only_hold(&context->actions[i]);
			keep_only_hold(&context->frame->actions[i]);
		}
	}
}

static void cancel_press(struct tact *tact, const struct unreleased_press *press)
{
	struct frame_context *shown = frame_find_context(&tact->frame, press->context);

	if (!shown || press->action >= shown->action_count)
		return;

	struct tick_context *tick = &CONTAINER_OF(shown, struct attached_context, frame)->tick;
	bool in_frames = press->reader == READ_IN_FRAMES;
	struct action_change *change = &(in_frames ? shown->actions : tick->actions)[press->action];
	struct wire_edge edge = { tact->frame.info.time_us, shown->id, 0, (uint16_t)press->action,
				  TACT_PHASE_CANCEL };

	change->releases++;
	change->cancels++;
	*(in_frames ? &shown->changed : &tick->changed) |= fold_bit(press->action);
	if (in_frames && tact->frame.status.capture & TACT_CAPTURE_EDGES)
		frame_add_edge(&tact->frame, &edge);
}

void unreleased_cancel(struct unreleased *unreleased, struct tact *tact)
{
	for (size_t i = 0; i < unreleased->count; i++)
		cancel_press(tact, &unreleased->presses[i]);
	held_records_cancel(&unreleased->live_records, &tact->frame);
	held_records_cancel(&unreleased->played_records, &tact->frame);
	tact->frame.has_polls = tact->frame.has_more = tact->frame.info.devices_changed = true;
}
