#include "libclient/frame/frame.h"

#include <math.h>
#include <sys/mman.h>

#include "common/util.h"

static bool has_arrays(const struct tact_frame *frame)
{
	return frame->whole.text && frame->records && frame->edges && frame->scans &&
	       frame->scan_text && frame->typed && frame->firings;
}

/* Room for the worst frame. Only the pages that a game's frames reach take memory. */
struct large_arrays {
	struct tact_record records[MAX_FRAME_RECORDS];
	struct frame_edge edges[MAX_FRAME_EDGES];
	struct frame_scan scans[MAX_FRAME_RECORDS];
	char scan_text[MAX_FRAME_SCAN_TEXT];
};

bool frame_init(struct tact_frame *frame, uint64_t now_us)
{
	struct large_arrays *large = mmap(NULL, sizeof(*large), PROT_READ | PROT_WRITE,
					  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	*frame = (struct tact_frame){
		.info.time_us = now_us,
		.typed = reallocarray(NULL, TACT_REL, sizeof(struct typed_key)),
		.firings = reallocarray(NULL, TACT_MAX_FIRINGS, sizeof(struct tact_firing)),
	};
	list_init(&frame->contexts);
	if (large == MAP_FAILED)
		return false;

	/* From malloc(), the first byte of each array could cost a huge page of 2 MiB. */
	madvise(large, sizeof(*large), MADV_NOHUGEPAGE);
	frame->records = large->records;
	frame->edges = large->edges;
	frame->scans = large->scans;
	frame->scan_text = large->scan_text;
	return frame_context_allocate(&frame->whole) && has_arrays(frame);
}

void frame_finish(struct tact_frame *frame)
{
	frame_context_finish(&frame->whole);
	if (frame->records && !frame->retained)
		munmap(frame->records, sizeof(struct large_arrays));
	free(frame->typed);
	free(frame->firings);
}

NOINLINE void frame_clear_all_but_changes(struct tact_frame *frame)
{
	frame->has_more = frame->info.overflowed = frame->info.devices_changed = false;
	frame->info.dropped = 0;
	frame->record_count = frame->edge_count = frame->scan_count = frame->scan_text_size = 0;
	frame->typed_count = frame->fired_count = frame->firing_count = 0;
	frame->gap = (struct window){ 0 };
	frame->presence.lost = frame->presence.regained = 0;
	frame->whole.text_length = 0;
	LIST_FOR_EACH(struct frame_context, context, &frame->contexts, link) {
		context->text_length = 0;
		context->has_share = false;
	}
}

NOINLINE void pointer_set_split(struct pointer_set *set)
{
	for (size_t player = 1; player < PLAYER_COUNT; player++)
		set->items[player] = set->items[0];
	set->split = true;
}

NOINLINE void pointer_set_restart_players(struct pointer_set *set)
{
	for (size_t player = 1; player < PLAYER_COUNT; player++)
		pointer_set_restart_one(set, player);
}

bool frame_has_pending_release(const struct tact_frame *frame)
{
	LIST_FOR_EACH(const struct frame_context, context, &frame->contexts, link) {
		if (!context->changed || !context->stretch)
			continue;
		for (size_t i = 0; i < context->action_count; i++)
			if (fold_is_stretched(&context->actions[i], true))
				return true;
	}
	return false;
}

bool frame_context_allocate(struct frame_context *context)
{
	context->text = reallocarray(NULL, MAX_FRAME_RECORDS, sizeof(*context->text));
	context->share = malloc(sizeof(*context->share));
	return context->text && context->share;
}

void frame_context_finish(struct frame_context *context)
{
	list_remove(&context->link);
	action_table_unref(context->table);
	free(context->actions);
	free(context->text);
	free(context->share);
}

void frame_set_table(struct tact_frame *frame, struct frame_context *context,
		     struct action_table *table, struct action_change *actions)
{
	if (context->table)
		memcpy(actions, context->actions, context->action_count * sizeof(*actions));
	else
		list_append(&frame->contexts, &context->link);
	free(context->actions);
	action_table_unref(context->table);
	context->table = action_table_ref(table);
	context->actions = actions;
	context->action_count = (uint32_t)table->names.count;
	context->stretch = table->stretch;
}

/* ---- Filling --------------------------------------------------------------------------------- */

static void add_text(struct frame_context *context, const struct tact_record *record)
{
	if (!context->is_hidden && hears_player(context->player, context->flags, record->player) &&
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
		if (!context->has_share || !frame->info.played_back) /* else its text was stored */
			add_text(context, record);
}

void frame_add_edge(struct tact_frame *frame, const struct wire_edge *edge)
{
	if (frame->edge_count == MAX_FRAME_EDGES)
		frame->info.dropped++;
	else
		frame->edges[frame->edge_count++] =
			(struct frame_edge){ *edge, frame->record_count };
}

void frame_add_scan(struct tact_frame *frame, const struct entry_scan *entry)
{
	size_t length = entry->length;

	if (length > MIN(entry->header.size - sizeof(*entry), TACT_MAX_SCAN))
		return;
	if (frame->record_count == MAX_FRAME_RECORDS ||
	    length > MAX_FRAME_SCAN_TEXT - frame->scan_text_size) {
		frame->info.dropped++;
		return;
	}
	frame->scans[frame->scan_count++] =
		(struct frame_scan){ frame->record_count, frame->scan_text_size, length };
	memcpy(frame->scan_text + frame->scan_text_size, entry->text, length);
	frame->scan_text_size += length;
	frame_add_record(frame, &entry->record);
}

static void share_typed(struct frame_context *context, const struct typed_key *keys, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (keys[i].key < TACT_REL && frame_context_hears_typed(context, &keys[i]))
			context->share->typed[keys[i].key / 64] |= UINT64_C(1) << keys[i].key % 64;
}

void frame_add_typed(struct tact_frame *frame, const struct typed_key *keys, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (keys[i].key < TACT_REL)
			frame->typed_count = typed_merge(frame->typed, frame->typed_count, keys[i]);
	LIST_FOR_EACH(struct frame_context, context, &frame->contexts, link)
		if (context->has_share)
			share_typed(context, keys, count);
}

void frame_set_hidden(struct tact_frame *frame, struct frame_context *context, bool is_hidden)
{
	if (!context->has_share) {
		*context->share = (struct frame_share){ 0 };
		share_typed(context, frame->typed, frame->typed_count);
	}
	pointer_balance(
		&context->share->balance,
		pointer_set_get(&frame->pointers, context->player, frame_context_is_host(context)),
		is_hidden);
	context->is_hidden = is_hidden;
	context->has_share = frame->has_polls = frame->has_more = true;
}

static void count_firings(struct tact_frame *frame, uint64_t id, uint32_t count)
{
	size_t i = 0;

	while (i < frame->fired_count && frame->fired[i].id != id)
		i++;
	if (i == TACT_MAX_RESERVED)
		return;
	if (i == frame->fired_count)
		frame->fired[frame->fired_count++] = (struct fired_reservation){ .id = id };
	frame->fired[i].count += count;
}

void frame_add_firings(struct tact_frame *frame, const struct wire_firing *firings, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		count_firings(frame, firings[i].firing.reservation.id, firings[i].count);
		if (frame->firing_count < TACT_MAX_FIRINGS)
			frame->firings[frame->firing_count++] = firings[i].firing;
	}
}

void frame_set_heard(struct tact_frame *frame, const struct entry_heard *entry)
{
	struct entry_heard *heard = &frame->heard[entry->player % PLAYER_COUNT];

	if (entry->listener < heard->listener)
		return;
	*heard = *entry;
	if (!chord_is_valid(&heard->chord) || fabsf(heard->scale) != 1)
		heard->state = TACT_LISTEN_CANCELLED;
}

void frame_cancel_listener(struct tact_frame *frame, uint64_t listener)
{
	struct entry_heard *heard = &frame->heard[listener_id_player(listener)];

	if (listener > heard->listener)
		*heard = (struct entry_heard){ .listener = listener,
					       .state = TACT_LISTEN_CANCELLED };
}

void frame_handle_disconnect(struct tact_frame *frame)
{
	frame->contact_count = frame->hold_count = frame->finger_count = 0;
	frame->status.capture = frame->status.idle = 0;
	frame->players = (struct entry_players){ 0 };
	frame->has_polls = frame->has_more = true;
}

static const struct wire_device *find_device(const struct wire_device *list, size_t count,
					     uint32_t id)
{
	for (size_t i = 0; i < count; i++)
		if (list[i].public.id == id)
			return &list[i];
	return NULL;
}

static bool is_player(uint32_t player)
{
	return player >= 1 && player <= TACT_MAX_PLAYERS;
}

/* A device that only goes to another player is no loss: the game or the operator meant that. */
void frame_compare_devices(struct tact_frame *frame, const struct wire_device *before,
			   size_t before_count, const struct wire_device *now, size_t count)
{
	struct presence *presence = &frame->presence;

	frame->info.devices_changed = true;
	for (const struct wire_device *old = before; old < before + before_count; old++) {
		if (is_player(old->public.player) && !find_device(now, count, old->public.id)) {
			presence->lost |= 1U << old->public.player;
			presence->missing[old->public.player]++;
		}
	}

	presence->has_device = 0;
	for (size_t i = 0; i < count; i++) {
		const struct wire_device *old = find_device(before, before_count, now[i].public.id);
		uint32_t player = now[i].public.player;

		if (!is_player(player))
			continue;
		presence->has_device |= 1U << player;
		if (presence->missing[player] && (!old || old->public.player != player)) {
			presence->regained |= 1U << player;
			presence->missing[player]--;
		}
	}
}

/* ---- Copies that outlive the next update ----------------------------------------------------- */

/* Allocates at least one byte, so that NULL always means that memory ran out. */
static void *duplicate(const void *items, size_t count, size_t item_size)
{
	void *copy = malloc(count * item_size + 1);

	return copy ? memcpy(copy, items, count * item_size) : NULL;
}

static bool copy_context(struct tact_frame *frame, const struct frame_context *context)
{
	struct frame_context *copy = duplicate(context, 1, sizeof(*context));

	if (!copy)
		return false;
	list_append(&frame->contexts, &copy->link);
	copy->table = action_table_ref(context->table);
	copy->actions =
		duplicate(context->actions, context->table->names.count, sizeof(*context->actions));
	copy->text = duplicate(context->text, context->text_length, sizeof(*context->text));
	copy->share =
		context->has_share ? duplicate(context->share, 1, sizeof(*context->share)) : NULL;
	return copy->actions && copy->text && (copy->share || !copy->has_share);
}

static void destroy_copy(struct tact_frame *frame)
{
	LIST_FOR_EACH_SAFE(struct frame_context, context, &frame->contexts, link) {
		frame_context_finish(context);
		free(context);
	}
	free(frame->records);
	free(frame->edges);
	free(frame->scans);
	free(frame->scan_text);
	frame_finish(frame);
	free(frame);
}

struct tact_frame *tact_frame_retain(const struct tact_frame *frame)
{
	struct tact_frame *copy = duplicate(frame, 1, sizeof(*frame));

	if (!copy)
		return NULL;
	copy->retained = true;
	copy->whole.share = NULL;
	list_init(&copy->contexts);
	copy->whole.text = duplicate(frame->whole.text, frame->whole.text_length, sizeof(uint32_t));
	copy->records = duplicate(frame->records, frame->record_count, sizeof(*frame->records));
	copy->edges = duplicate(frame->edges, frame->edge_count, sizeof(*frame->edges));
	copy->scans = duplicate(frame->scans, frame->scan_count, sizeof(*frame->scans));
	copy->scan_text = duplicate(frame->scan_text, frame->scan_text_size, 1);
	copy->typed = duplicate(frame->typed, frame->typed_count, sizeof(*frame->typed));
	copy->firings = duplicate(frame->firings, frame->firing_count, sizeof(*frame->firings));

	bool complete = has_arrays(copy);

	LIST_FOR_EACH(const struct frame_context, context, &frame->contexts, link)
		complete = complete && copy_context(copy, context);
	if (complete)
		return copy;
	destroy_copy(copy);
	return NULL;
}

void tact_frame_release(struct tact_frame *frame)
{
	if (frame && frame->retained)
		destroy_copy(frame);
}
