#include "libclient/latch.h"

#include "libclient/context.h"

#define MAX_WAITING 16384

struct waiting {
	uint32_t context; /* 0 for the pointer */
	uint16_t action;
	bool host_only; /* of the pointer */
	bool from_pause; /* it was still in flight when a pause ended, so it leaves no edges */
	union {
		struct action_change change;
		struct pointer_change pointer;
	};
};

bool latch_make_room(struct ticks *ticks)
{
	if (!ticks->waiting)
		ticks->waiting = reallocarray(NULL, MAX_WAITING, sizeof(*ticks->waiting));
	return ticks->waiting;
}

static uint64_t time_of(const struct waiting *item)
{
	return item->context ? item->change.last_us : item->pointer.last_us;
}

void latch_drop_deltas(struct ticks *ticks)
{
	for (size_t side = 0; side < LENGTH(ticks->pointers); side++)
		fold_restart_pointer(&ticks->pointers[side]);
}

static void add_pointer(struct ticks *ticks, const struct pointer_change *change, bool host_only,
			bool from_pause)
{
	fold_pointer_sides(ticks->pointers, change, host_only || from_pause);
	if (from_pause)
		fold_restart_pointer(&ticks->pointers[1]);
}

static void add_action(const struct ticks *ticks, struct context *context, uint32_t action,
		       const struct action_change *change, bool from_pause)
{
	context->latched_changed = true;
	fold_action(&context->latched[action], change, ticks->start_us);
	if (from_pause)
		fold_drop_edges(&context->latched[action]);
}

static void latch_oldest(struct tact *tact)
{
	struct ticks *ticks = &tact->ticks;
	const struct waiting *item = &ticks->waiting[ticks->first];
	struct context *context = context_of(frame_view(&tact->frame, item->context));

	if (!item->context)
		add_pointer(ticks, &item->pointer, item->host_only, item->from_pause);
	else if (context)
		add_action(ticks, context, item->action, &item->change, item->from_pause);
	ticks->first = --ticks->count ? (ticks->first + 1) % MAX_WAITING : 0;
}

void latch_until(struct tact *tact, uint64_t end_us)
{
	const struct ticks *ticks = &tact->ticks;

	while (ticks->count && (end_us == NEVER || time_of(&ticks->waiting[ticks->first]) < end_us))
		latch_oldest(tact);
}

static struct waiting *add_waiting(struct tact *tact)
{
	struct ticks *ticks = &tact->ticks;

	if (ticks->count == MAX_WAITING) {
		latch_oldest(tact);
		ticks->crowded = true;
	}
	return &ticks->waiting[(ticks->first + ticks->count++) % MAX_WAITING];
}

static bool is_from_pause(const struct tact *tact, uint64_t time_us)
{
	const struct ticks *ticks = &tact->ticks;

	return time_us < ticks->resumed_us ||
	       (ticks->resuming && ticks->resumed_head - tact->ring.tail <= RING_SIZE);
}

void latch_take_action(struct tact *tact, struct view *view, uint32_t action,
		       const struct action_change *change)
{
	bool from_pause = is_from_pause(tact, change->first_us);

	if (ticks_are_running(&tact->ticks))
		*add_waiting(tact) = (struct waiting){ .context = view->id,
						       .action = (uint16_t)action,
						       .from_pause = from_pause,
						       .change = *change };
	else
		add_action(&tact->ticks, context_of(view), action, change, from_pause);
}

void latch_take_pointer(struct tact *tact, const struct entry_pointer *entry)
{
	bool from_pause = is_from_pause(tact, entry->change.last_us);

	if (ticks_are_running(&tact->ticks))
		*add_waiting(tact) = (struct waiting){ .host_only = entry->host_only,
						       .from_pause = from_pause,
						       .pointer = entry->change };
	else
		add_pointer(&tact->ticks, &entry->change, entry->host_only, from_pause);
}

void latch_drop_edges(struct tact *tact)
{
	for (struct view *view = tact->frame.views; view; view = view->next)
		for (size_t i = 0;
		     context_of(view)->latched_changed && i < view->table->names.count; i++)
			fold_drop_edges(&context_of(view)->latched[i]);
	latch_drop_deltas(&tact->ticks);
	tact->ticks.start_us = MAX(tact->ticks.start_us, frame_window(&tact->frame).start_us);
}
