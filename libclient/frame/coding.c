#include "libclient/frame/coding.h"

static void code_lease(const struct frame_coder *coding, uint64_t *id)
{
	CODE(coding->coder, *id);
	if (coding->coder->is_reading && *id)
		*id += listener_id_is(*id) ? coding->lease_shift << LISTENER_PLAYER_BITS :
					     coding->lease_shift;
}

static void code_context_id(const struct frame_coder *coding, uint32_t *id)
{
	CODE(coding->coder, *id);
	if (coding->coder->is_reading)
		*id += coding->context_shift;
}

#define NO_ACTION UINT16_MAX

/* Reading gives NO_ACTION for one that the context lacks. The context may be NULL. */
static uint16_t code_action(struct coder *coder, const struct frame_context *context, size_t number)
{
	char name[TACT_MAX_NAME + 1] = "";

	if (!coder->is_reading && context && number < context->action_count)
		memcpy(name, context->table->names.list[number],
		       context->table->names.keys[number].length);
	code_text(coder, name, sizeof(name));

	int found = context ? names_find(&context->table->names, name) : -1;

	return found < 0 ? NO_ACTION : (uint16_t)found;
}

static void code_times(struct coder *coder, struct tact_frame_info *info)
{
	CODE(coder, info->time_us);
	CODE(coder, info->interval_us);
	CODE(coder, info->poll);
	CODE(coder, info->polls);
}

static void code_status(const struct frame_coder *coding)
{
	struct coder *coder = coding->coder;
	struct tact_frame *frame = coding->frame;

	CODE(coder, frame->info.dropped);
	CODE(coder, frame->info.focused);
	CODE(coder, frame->info.overflowed);
	CODE(coder, frame->info.devices_changed);
	CODE(coder, frame->status.capture);
	CODE(coder, frame->status.last_used);
	CODE(coder, frame->status.idle);
	code_lease(coding, &frame->status.keyboard_epoch);
	for (size_t i = 0; i < TACT_MAX_PLAYERS; i++)
		code_lease(coding, &frame->status.editor_epochs[i]);
	CODE(coder, frame->gap.start_us);
	CODE(coder, frame->gap.end_us);
}

static void code_pointer(struct coder *coder, struct pointer_change *pointer)
{
	CODE_FLOAT(coder, pointer->x);
	CODE_FLOAT(coder, pointer->y);
	CODE_SIGNED(coder, pointer->dx);
	CODE_SIGNED(coder, pointer->dy);
	CODE_SIGNED(coder, pointer->wheel_v120);
	CODE_SIGNED(coder, pointer->hwheel_v120);
}

static void code_pointers(struct coder *coder, struct pointer_set *set)
{
	CODE(coder, set->split);
	for (size_t i = 0; i < (set->split ? PLAYER_COUNT : 1); i++) {
		code_pointer(coder, &set->items[i].game);
		code_pointer(coder, &set->items[i].host_only);
	}
}

/* ---- Contexts -------------------------------------------------------------------------------- */

static void code_change_flag(struct coder *coder, struct action_change *change, uint16_t flag)
{
	if (code_flag(coder, change->flags & flag) && coder->is_reading)
		change->flags |= flag;
}

static void code_change(struct coder *coder, struct action_change *change)
{
	code_change_flag(coder, change, CHANGE_HELD);
	code_change_flag(coder, change, CHANGE_TOUCHED);
	code_change_flag(coder, change, CHANGE_NEGATIVE);
	CODE(coder, change->last_us);
	CODE(coder, change->down_us);
	CODE_WITH(code_double, coder, change->delta);
	CODE_FLOAT(coder, change->value);
	CODE_FLOAT(coder, change->peak);
	CODE(coder, change->presses);
	CODE(coder, change->releases);
	CODE(coder, change->cancels);
	CODE(coder, change->repeats);
	CODE(coder, change->device);
}

/* The frame's records do not tell which of its text such a context had. */
static void code_share(struct coder *coder, struct frame_context *context)
{
	struct frame_share unused = { 0 }, *share = context->share ? context->share : &unused;

	if (coder->is_reading)
		*share = unused;
	code_pointer(coder, &share->balance);
	for (size_t i = 0; i < LENGTH(share->typed); i++)
		CODE(coder, share->typed[i]);
	context->text_length = code_count(coder, context->text_length, MAX_FRAME_RECORDS);
	for (size_t i = 0; i < context->text_length; i++) {
		uint32_t codepoint =
			(uint32_t)code_number(coder, coder->is_reading ? 0 : context->text[i]);

		if (context->text)
			context->text[i] = codepoint;
	}
}

static void code_audience(struct coder *coder, struct frame_context *context)
{
	context->player = (uint32_t)code_count(coder, context->player, TACT_MAX_PLAYERS);
	CODE(coder, context->flags);
	CODE(coder, context->stretch);

	size_t hiding = code_count(coder, context->is_hidden | (size_t)context->has_share << 1, 3);

	context->is_hidden = hiding & 1;
	context->has_share = hiding >> 1;
	if (context->has_share)
		code_share(coder, context);
}

static void write_contexts(const struct frame_coder *coding)
{
	struct coder *coder = coding->coder;

	LIST_FOR_EACH(struct frame_context, context, &coding->frame->contexts, link) {
		code_flag(coder, true);
		code_context_id(coding, &context->id);
		code_audience(coder, context);
		for (size_t i = 0; i < context->action_count; i++) {
			struct action_change *change = &context->actions[i];

			if (i == COMMAND_CLICK ||
			    !(change->flags || change->releases || change->value != 0))
				continue;
			code_flag(coder, true);
			code_action(coder, context, i);
			code_change(coder, change);
		}
		code_flag(coder, false);
	}
	code_flag(coder, false);
}

static void free_context(struct frame_context *context)
{
	frame_context_finish(context);
	free(context);
}

void frame_free_read_contexts(struct tact_frame *frame)
{
	LIST_FOR_EACH_SAFE(struct frame_context, context, &frame->contexts, link)
		free_context(context);
}

/* A context with nothing in it. One that the game has detached keeps its names. NULL if it has none. */
static struct frame_context *empty_context(const struct frame_coder *coding, uint32_t id)
{
	struct frame_context *context = frame_find_context(coding->frame, id);
	struct action_table *table = coding->find_table(coding->data, id);

	if (table && (!context || context->table != table)) {
		struct action_change *actions = calloc(table->names.count, sizeof(*actions));

		if (context)
			free_context(context);
		context = actions ? calloc(1, sizeof(*context)) : NULL;
		if (!coder_require(coding->coder, context && frame_context_allocate(context),
				   "out of memory")) {
			free(actions);
			free(context);
			return NULL;
		}
		context->id = id;
		frame_set_table(coding->frame, context, table, actions);
	}
	if (context) {
		memset(context->actions, 0, context->action_count * sizeof(*context->actions));
		context->changed = 1;
	}
	return context;
}

/* "changed" marks the contexts that this frame has. */
static void read_contexts(const struct frame_coder *coding)
{
	struct coder *coder = coding->coder;

	LIST_FOR_EACH(struct frame_context, context, &coding->frame->contexts, link)
		context->changed = 0;
	while (code_flag(coder, false)) {
		struct frame_context unknown = { 0 };

		code_context_id(coding, &unknown.id);

		struct frame_context *context = empty_context(coding, unknown.id);

		code_audience(coder, context ? context : &unknown);
		while (code_flag(coder, false)) {
			uint16_t number = code_action(coder, context, 0);
			struct action_change change = { 0 };

			code_change(coder, &change);
			if (context && number != NO_ACTION)
				context->actions[number] = change;
			else
				*coding->has_strays = true;
		}
	}
	LIST_FOR_EACH_SAFE(struct frame_context, context, &coding->frame->contexts, link)
		if (!context->changed)
			free_context(context);
}

/* ---- Records and other lists ----------------------------------------------------------------- */

static void code_record(const struct frame_coder *coding, struct tact_record *record)
{
	struct coder *coder = coding->coder;

	CODE(coder, record->time_us);
	CODE(coder, record->target);
	code_lease(coding, &record->epoch);
	CODE(coder, record->device);
	CODE(coder, record->type);
	CODE(coder, record->phase);
	CODE(coder, record->kind);
	CODE(coder, record->player);
	CODE(coder, record->modifiers);
	CODE(coder, record->flags);
	CODE(coder, record->control);
	CODE(coder, record->keysym);
	CODE(coder, record->codepoint);
	CODE(coder, record->contact);
	CODE_FLOAT(coder, record->x);
	CODE_FLOAT(coder, record->y);
	CODE_FLOAT(coder, record->dx);
	CODE_FLOAT(coder, record->dy);
	CODE_FLOAT(coder, record->value);
	CODE_FLOAT(coder, record->z);
}

/* Reading adds each record to the frame as an update would, which also makes the text. */
static void code_records(const struct frame_coder *coding)
{
	struct tact_frame *frame = coding->frame;
	size_t count = code_count(coding->coder, frame->record_count, MAX_FRAME_RECORDS);

	if (coding->coder->is_reading) {
		frame->record_count = frame->whole.text_length = 0;
		LIST_FOR_EACH(struct frame_context, context, &frame->contexts, link)
			if (!context->has_share)
				context->text_length = 0;
	}
	for (size_t i = 0; i < count; i++) {
		struct tact_record record = { 0 };

		code_record(coding, coding->coder->is_reading ? &record : &frame->records[i]);
		if (coding->coder->is_reading)
			frame_add_record(frame, &record);
	}
}

static void code_scans(struct coder *coder, struct tact_frame *frame)
{
	frame->scan_count = code_count(coder, frame->scan_count, frame->record_count);
	frame->scan_text_size = 0;
	for (struct frame_scan *scan = frame->scans; scan < frame->scans + frame->scan_count;
	     scan++) {
		scan->record = code_count(coder, scan->record, frame->record_count);
		scan->offset = frame->scan_text_size;
		scan->length = code_count(coder, scan->length,
					  MIN(TACT_MAX_SCAN, MAX_FRAME_SCAN_TEXT - scan->offset));
		code_bytes(coder, frame->scan_text + scan->offset, scan->length);
		frame->scan_text_size += scan->length;
	}
}

static void code_edges(const struct frame_coder *coding)
{
	struct coder *coder = coding->coder;
	struct tact_frame *frame = coding->frame;

	frame->edge_count = code_count(coder, frame->edge_count, MAX_FRAME_EDGES);
	for (size_t i = 0; i < frame->edge_count; i++) {
		struct wire_edge *edge = &frame->edges[i].edge;

		code_context_id(coding, &edge->context);
		edge->action =
			code_action(coder, frame_find_context(frame, edge->context), edge->action);
		CODE(coder, edge->time_us);
		CODE(coder, edge->device);
		CODE(coder, edge->phase);
		CODE_FLOAT(coder, edge->value);
		CODE(coder, frame->edges[i].records_before);
	}
}

static void code_typed(struct coder *coder, struct tact_frame *frame)
{
	frame->typed_count = code_count(coder, frame->typed_count, TACT_REL);
	for (size_t i = 0; i < frame->typed_count; i++) {
		if (coder->is_reading)
			frame->typed[i] = (struct typed_key){ 0 };
		CODE(coder, frame->typed[i].key);
		CODE(coder, frame->typed[i].game_players);
		CODE(coder, frame->typed[i].host_players);
	}
}

static void code_firings(const struct frame_coder *coding)
{
	struct coder *coder = coding->coder;
	struct tact_frame *frame = coding->frame;

	frame->fired_count = code_count(coder, frame->fired_count, LENGTH(frame->fired));
	for (size_t i = 0; i < frame->fired_count; i++) {
		code_lease(coding, &frame->fired[i].id);
		CODE(coder, frame->fired[i].count);
	}
	frame->firing_count = code_count(coder, frame->firing_count, TACT_MAX_FIRINGS);
	for (size_t i = 0; i < frame->firing_count; i++) {
		struct tact_firing *firing = &frame->firings[i];

		if (coder->is_reading)
			*firing = (struct tact_firing){ 0 };
		code_lease(coding, &firing->reservation.id);
		CODE(coder, firing->time_us);
		CODE(coder, firing->device);
		CODE(coder, firing->player);
		CODE(coder, firing->device_flags);
	}
}

/* ---- Players, and what lasts from frame to frame --------------------------------------------- */

static void code_fingers(struct coder *coder, struct tact_frame *frame)
{
	frame->contact_count = code_count(coder, frame->contact_count, LENGTH(frame->contacts));
	for (size_t i = 0; i < frame->contact_count; i++) {
		CODE(coder, frame->contacts[i].id);
		CODE(coder, frame->contacts[i].device);
		CODE(coder, frame->contacts[i].flags);
		CODE_FLOAT(coder, frame->contacts[i].x);
		CODE_FLOAT(coder, frame->contacts[i].y);
	}
	frame->finger_count = code_count(coder, frame->finger_count, LENGTH(frame->fingers));
	for (size_t i = 0; i < frame->finger_count; i++) {
		CODE(coder, frame->fingers[i].id);
		CODE(coder, frame->fingers[i].device);
		CODE(coder, frame->fingers[i].player);
		CODE_FLOAT(coder, frame->fingers[i].x);
		CODE_FLOAT(coder, frame->fingers[i].y);
	}
}

static void code_holds(const struct frame_coder *coding)
{
	struct tact_frame *frame = coding->frame;

	frame->hold_count = code_count(coding->coder, frame->hold_count, LENGTH(frame->holds));
	for (size_t i = 0; i < frame->hold_count; i++) {
		struct running_hold *hold = &frame->holds[i];

		code_context_id(coding, &hold->context);
		hold->action = code_action(coding->coder, frame_find_context(frame, hold->context),
					   hold->action);
		CODE(coding->coder, hold->start_us);
		CODE(coding->coder, hold->end_us);
	}
}

static void code_heard(const struct frame_coder *coding, struct entry_heard *heard)
{
	struct coder *coder = coding->coder;

	code_lease(coding, &heard->listener);
	CODE(coder, heard->state);
	if (heard->state != TACT_LISTEN_HEARD)
		return;
	heard->chord.length = (uint16_t)code_count(coder, heard->chord.length, TACT_MAX_CHORD);
	for (size_t i = 0; i < heard->chord.length; i++) {
		CODE(coder, heard->chord.controls[i]);
		CODE(coder, heard->models[i]);
	}
	heard->scale = code_flag(coder, heard->scale < 0) ? -1 : 1;
	coder_require(coder, chord_is_valid(&heard->chord), "a listener heard no control");
}

static void code_players(const struct frame_coder *coding)
{
	struct coder *coder = coding->coder;
	struct tact_frame *frame = coding->frame;

	CODE(coder, frame->players.blocked);
	CODE(coder, frame->presence.has_device);
	CODE(coder, frame->presence.lost);
	CODE(coder, frame->presence.regained);
	for (size_t player = 0; player < PLAYER_COUNT; player++) {
		CODE(coder, frame->players.used[player].device);
		CODE(coder, frame->players.used[player].kind);
		CODE(coder, frame->players.used[player].order);
		CODE(coder, frame->presence.missing[player]);
		code_heard(coding, &frame->heard[player]);
	}
	code_fingers(coder, frame);
	code_holds(coding);
}

void frame_code_section(const struct frame_coder *coding, enum frame_section section)
{
	switch (section) {
	case FRAME_TIMES:
		code_times(coding->coder, &coding->frame->info);
		break;
	case FRAME_STATUS:
		code_status(coding);
		break;
	case FRAME_POINTERS:
		code_pointers(coding->coder, &coding->frame->pointers);
		break;
	case FRAME_CONTEXTS:
		(coding->coder->is_reading ? read_contexts : write_contexts)(coding);
		break;
	case FRAME_RECORDS:
		code_records(coding);
		code_scans(coding->coder, coding->frame);
		code_edges(coding);
		code_typed(coding->coder, coding->frame);
		code_firings(coding);
		break;
	case FRAME_PLAYERS:
		code_players(coding);
		break;
	case FRAME_SECTION_COUNT:
		break;
	}
}
