#include "engine/action/attach.h"

#include "engine/action/action.h"
#include "engine/action/chord.h"
#include "engine/outbox/outbox.h"

static void on_timer(void *data)
{
	struct client *client = data;

	FOR_EACH_CONTEXT(client, context)
		chords_expire(context, client->engine->clock.now_us);
	actions_mark_waiting(client);
}

void contexts_init(struct context_set *set, struct client *client)
{
	*set = (struct context_set){ .index.needs.lowest_threshold = DOWN_FROM };
	timer_init(&set->timer, &client->engine->clock, PRIORITY_ACTION, on_timer, client);
}

void contexts_finish(struct context_set *set)
{
	timer_set(&set->timer, NEVER);
	while (set->count)
		context_destroy(set->items[--set->count]);
}

/* The count, if there is no context with this id. */
static size_t position_of(const struct context_set *set, uint32_t id)
{
	size_t i = 0;

	while (i < set->count && set->items[i]->id != id)
		i++;
	return i;
}

static void note_chord(struct binding_needs *needs, const struct chord *chord, bool has_window)
{
	bool follows = control_is_part(chord_last(chord)) ?
			       !has_window :
			       control_is_axis(chord_last(chord)) && !chord_is_unordered(chord);

	for (size_t i = 0; i < chord->length; i++) {
		needs->has_parts |= control_is_part(chord->controls[i]);
		if (chord->length == 1)
			return;
		control_set_add(&needs->chord_controls, chord->controls[i]);
		if (follows)
			control_set_add(i + 1 < chord->length ? &needs->axis_modifiers :
								&needs->chord_axes,
					chord->controls[i]);
	}
}

/* Once for each map, so that a change to one context does not walk the bindings of the others. */
static void find_needs(struct context *context)
{
	struct binding_needs *needs = &context->needs;

	needs->lowest_threshold = DOWN_FROM;
	for (size_t i = 0; i < context->binding_count; i++)
		note_chord(needs, &context->bindings[i].chord, context_has_window(context, i));
	for (size_t i = 0; i < context->action_count; i++)
		needs->lowest_threshold =
			MIN(needs->lowest_threshold,
			    option_value(&context->actions[i].rules.options, OPTION_THRESHOLD));
}

static void add_needs(struct binding_needs *all, const struct binding_needs *one)
{
	for (size_t word = 0; word < LENGTH(all->chord_controls.words); word++) {
		all->chord_controls.words[word] |= one->chord_controls.words[word];
		all->axis_modifiers.words[word] |= one->axis_modifiers.words[word];
		all->chord_axes.words[word] |= one->chord_axes.words[word];
	}
	all->has_parts |= one->has_parts;
	all->lowest_threshold = MIN(all->lowest_threshold, one->lowest_threshold);
}

static void index_controls(struct context_index *index, const struct context *context)
{
	for (size_t word = 0; word < LENGTH(context->bound.words); word++) {
		index->bound.words[word] |= context->bound.words[word];
		index->with_windows |= context->window_controls.words[word] ? context->bit : 0;
		for (uint64_t left = context->bound.words[word]; left; left &= left - 1) {
			uint32_t control = (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(left);

			index->binders[control % BINDER_BUCKETS] |= context->bit;
			index->with_axes |= control_is_axis(control) ? context->bit : 0;
		}
	}
	/* A press may still be waiting from before a new map took its chord away. */
	index->with_windows |= context->waiting.count ? context->bit : 0;
}

static void build_index(struct context_set *set)
{
	set->index = (struct context_index){ .needs.lowest_threshold = DOWN_FROM };
	set->players = 0;
	set->stale = set->changed = 0;
	for (size_t i = 0; i < set->count; i++) {
		struct context *context = set->items[i];

		context->bit = UINT64_C(1) << i;
		set->stale |= context->stale.count ? context->bit : 0;
		set->changed |= context->changed.count ? context->bit : 0;
		if ((context->audience.flags & (TACT_CONTEXT_MODAL | TACT_CONTEXT_OFF)) ==
		    TACT_CONTEXT_MODAL)
			set->index.modal |= context->bit;
		set->index.with_modes |= context->has_modes ? context->bit : 0;
		index_controls(&set->index, context);
		set->players |= 1U << context->audience.player;
		add_needs(&set->index.needs, &context->needs);
	}
}

void contexts_detach(struct context_set *set, uint32_t id)
{
	size_t i = position_of(set, id);

	if (i == set->count)
		return;
	context_destroy(set->items[i]);
	array_remove(set->items, &set->count, i, sizeof(struct context *));
	build_index(set);
}

static void insert(struct context_set *set, struct context *context)
{
	size_t i = set->count++;

	assert(i < TACT_MAX_CONTEXTS);
	for (; i > 0 && set->items[i - 1]->audience.priority < context->audience.priority; i--)
		set->items[i] = set->items[i - 1];
	set->items[i] = context;
	build_index(set);
}

/* Returns why it cannot be done, or NULL. */
static const char *attach(struct client *client, const struct request_context *request)
{
	struct context_set *set = client->contexts;
	size_t position = position_of(set, request->id), actions = request->action_count;
	struct context *previous = position < set->count ? set->items[position] : NULL;

	for (size_t i = 0; i < set->count; i++)
		actions += i == position ? 0 : set->items[i]->action_count;
	if (!previous && set->count == TACT_MAX_CONTEXTS)
		return "a client is limited to " TEXT_OF(TACT_MAX_CONTEXTS) " contexts";
	if (actions > MAX_CLIENT_ACTIONS)
		return "a client is limited to " TEXT_OF(MAX_CLIENT_ACTIONS) " actions in all";
	if (previous && request->action_count < previous->action_count)
		return "a new map must keep the numbers of the old one's actions";

	struct context *context = context_create(client, request);

	if (!context)
		return "the daemon is out of memory";
	if (previous) {
		chords_expire(previous, NEVER);
		actions_carry_over(context, previous);
		chords_carry_over(context, previous);
		context->waiting = previous->waiting;
	}
	find_needs(context);
	contexts_detach(set, request->id);
	insert(set, context);
	return NULL;
}

void contexts_attach(struct client *client, const struct request_context *request)
{
	char unknown[REFUSAL_SIZE];
	const char *refusal =
		context_is_supported(request, unknown) ? attach(client, request) : unknown;
	struct entry_text *entry = refusal ? outbox_add_text(client, ENTRY_REFUSAL, refusal) : NULL;

	if (entry) {
		entry->context = request->id;
		entry->serial = request->header.serial;
	}
}
