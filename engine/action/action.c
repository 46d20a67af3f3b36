#include "engine/action/action.h"

#include <math.h>

#include "engine/outbox/motion.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"

/* ---- What an action has done since the last poll --------------------------------------------- */

/* Brings the down-time up to this time, ahead of a change. */
static struct action_change *open_at(struct context *context, size_t index, uint64_t time_us)
{
	struct action_change *change = &context->actions[index].state.change;

	if (!(change->flags & CHANGE_TOUCHED)) {
		assert(context->changed.count < context->action_count);
		context->changed.items[context->changed.count++] = (uint16_t)index;
		context->client->contexts->changed |= context->bit;
		change->flags |= CHANGE_TOUCHED;
		change->first_us = change->last_us = time_us;
	}
	time_us = MAX(time_us, change->last_us);
	if (change->flags & CHANGE_HELD)
		change->down_us += time_us - change->last_us;
	if (change->presses)
		fold_age_press(change, time_us - change->last_us);
	change->last_us = time_us;
	outbox_open_for_input(context->client);
	return change;
}

static uint64_t now_of(const struct context *context)
{
	return context->client->engine->clock.now_us;
}

void change_add_delta(struct context *context, size_t index, double delta)
{
	open_at(context, index, now_of(context))->delta += delta;
}

/* The delta is dated just before now, so that at the end of a tick it belongs to that tick. */
static void accrue(struct context *context, size_t index)
{
	struct action_state *state = &context->actions[index].state;
	uint64_t now_us = now_of(context);

	if (state->rate != 0 && now_us > state->rate_since_us)
		open_at(context, index, now_us - 1)->delta +=
			(double)state->rate * (double)(now_us - state->rate_since_us) / US_PER_S;
	state->rate_since_us = now_us;
}

/* Sets how fast a relative action gathers deltas, in units a second. */
static void change_set_rate(struct context *context, size_t index, float rate)
{
	accrue(context, index);
	context->actions[index].state.rate = rate;
	if (rate != 0) {
		context->client->contexts->has_rates = true;
		outbox_open(context->client);
	}
}

void changes_accrue(struct client *client)
{
	if (!client->contexts->has_rates)
		return;
	client->contexts->has_rates = false;
	FOR_EACH_CONTEXT(client, context) {
		for (size_t i = 0; i < context->active.count; i++) {
			size_t index = context->active.items[i].action;

			accrue(context, index);
			client->contexts->has_rates |= context->actions[index].state.rate != 0;
		}
	}
}

static void add_edge(struct context *context, size_t index, const struct signal *signal,
		     enum tact_phase phase)
{
	const struct action_state *state = &context->actions[index].state;
	bool is_press = phase == TACT_PHASE_PRESS;
	struct wire_edge edge = {
		.time_us = is_press ? signal->input_us : signal->now_us,
		.context = context->id,
		.device = is_press ? state->source.device : state->last_device,
		.action = (uint16_t)index,
		.phase = (uint16_t)phase,
		.value = signal->value,
	};

	record_edge(context->client, edge);
}

static void count_edge(struct context *context, size_t index, const struct signal *signal)
{
	struct action_state *state = &context->actions[index].state;
	struct action_change *change = &state->change;
	bool by_player = signal->cause == CAUSE_PLAYER;

	if (signal->down && !signal->inherited && signal->cause != CAUSE_ROUTING) {
		assert(!(change->flags & CHANGE_REPORTED)); /* edges alternate */
		if (change->presses++ == 0)
			fold_age_press(change, signal->now_us - signal->input_us);
		change->device = state->source.device;
		change->flags &= (uint16_t)~CHANGE_NEGATIVE;
		change->flags |= signal->value < 0 ? CHANGE_NEGATIVE : 0;
		change->flags |= CHANGE_REPORTED;
		add_edge(context, index, signal, TACT_PHASE_PRESS);
	} else if (!signal->down && change->flags & CHANGE_REPORTED) {
		change->releases++;
		change->cancels += !by_player;
		change->flags &= (uint16_t)~CHANGE_REPORTED;
		add_edge(context, index, signal,
			 by_player ? TACT_PHASE_RELEASE : TACT_PHASE_CANCEL);
	}
	change->flags ^= CHANGE_HELD;
}

static void note_hold(struct context *context, size_t index, struct window hold)
{
	struct client *client = context->client;
	struct window *known = &context->actions[index].state.hold;

	if (known->end_us == hold.end_us)
		return;
	*known = hold;
	client->contexts->holds_changed = true;
	outbox_open_for_input(client);
}

/* Notes what an evaluation found: a new value, an edge, repeats, or a hold that runs. */
static void change_apply(struct context *context, size_t index, const struct signal *signal)
{
	const struct action_change *before = &context->actions[index].state.change;
	bool was_down = before->flags & CHANGE_HELD;

	note_hold(context, index, signal->hold);
	if (signal->down == was_down && signal->value == before->value && !signal->repeats)
		return;

	struct action_change *change = open_at(context, index, signal->now_us);

	change->value = signal->value;
	if (signal->value != 0 && fabsf(signal->value) >= fabsf(change->peak))
		change->peak = signal->value;
	if (signal->down != was_down || signal->repeats)
		outbox_open_for_edge(context->client);
	if (signal->down != was_down)
		count_edge(context, index, signal);
	if (signal->repeats) {
		fold_add_repeats(change, signal->repeats);
		add_edge(context, index, signal, TACT_PHASE_REPEAT);
	}
}

size_t changes_publish_size(const struct client *client)
{
	size_t count = 0;

	FOR_EACH_CONTEXT_IN(client, client->contexts->changed, context)
		count += context->changed.count;
	return count * sizeof(struct entry_action);
}

static void publish_change(struct context *context, uint16_t index)
{
	struct action_change *change = &context->actions[index].state.change;

	if (!motion_take_action(context->client, context->id, index, change)) {
		struct entry_action *entry =
			outbox_write_entry(context->client->outbox, ENTRY_ACTION, sizeof(*entry));

		entry->context = context->id;
		entry->action = index;
		entry->change = *change;
	}
	fold_restart(change, false);
}

void changes_publish(struct client *client)
{
	FOR_EACH_CONTEXT_IN(client, client->contexts->changed, context) {
		for (size_t i = 0; i < context->changed.count; i++)
			publish_change(context, context->changed.items[i]);
		context->changed.count = 0;
	}
	client->contexts->changed = 0;
	motion_publish(client, client->contexts->players);
}

void changes_publish_holds(struct client *client)
{
	if (!client->contexts->holds_changed)
		return;

	struct running_hold holds[MAX_RUNNING_HOLDS];
	size_t count = 0;

	FOR_EACH_CONTEXT(client, context)
		for (uint32_t i = 0; i < context->action_count && count < LENGTH(holds); i++)
			if (context->actions[i].state.hold.end_us)
				holds[count++] = (struct running_hold){
					context->actions[i].state.hold.start_us,
					context->actions[i].state.hold.end_us, context->id, i
				};
	memcpy(outbox_write_list(client->outbox, ENTRY_HOLDS, count, sizeof(*holds)), holds,
	       count * sizeof(*holds));
	client->contexts->holds_changed = false;
}

/* ---- Waiting for a time ---------------------------------------------------------------------- */

static struct action *timed_at(const struct context *context, size_t place)
{
	return &context->actions[context->timed.items[place]];
}

static bool wakes_before(const struct action *a, const struct action *b)
{
	return a->wake_us != b->wake_us ? a->wake_us < b->wake_us : a < b;
}

static void put_timed(struct context *context, size_t place, struct action *action)
{
	context->timed.items[place] = (uint16_t)(action - context->actions);
	action->wait_place = (uint16_t)place;
}

/* Puts an action in the heap, moving up or down from a place that is free. */
static void sift(struct context *context, size_t place, struct action *action)
{
	for (; place > 1 && wakes_before(action, timed_at(context, place / 2)); place /= 2)
		put_timed(context, place, timed_at(context, place / 2));
	for (size_t child; (child = 2 * place) <= context->timed.count; place = child) {
		child += child < context->timed.count &&
			 wakes_before(timed_at(context, child + 1), timed_at(context, child));
		if (!wakes_before(timed_at(context, child), action))
			break;
		put_timed(context, place, timed_at(context, child));
	}
	put_timed(context, place, action);
}

static void set_wake(struct context *context, struct action *action, uint64_t wake_us)
{
	size_t place = action->wait_place;

	action->wake_us = wake_us;
	if (wake_us != NEVER) {
		sift(context, place ? place : ++context->timed.count, action);
		timer_set_by(&context->client->contexts->timer, wake_us);
	} else if (place) {
		struct action *last = timed_at(context, context->timed.count--);

		action->wait_place = 0;
		if (last != action)
			sift(context, place, last);
	}
}

void actions_mark_waiting(struct client *client)
{
	FOR_EACH_CONTEXT(client, context) {
		while (context->timed.count && timed_at(context, 1)->wake_us <= now_of(context)) {
			action_mark(context, context->timed.items[1]);
			set_wake(context, timed_at(context, 1), NEVER);
		}
		if (context->timed.count)
			timer_set_by(&client->contexts->timer, timed_at(context, 1)->wake_us);
	}
}

/* ---- Evaluating ------------------------------------------------------------------------------ */

/* Turbo and repeat catch up after a slow frame, but not after a longer stall than this. */
#define STALL_US (250 * US_PER_MS)

void action_mark(struct context *context, size_t index)
{
	struct action *action = &context->actions[index];

	assert(index < context->action_count);
	if (!action->stale)
		context->stale.items[context->stale.count++] = (uint16_t)index;
	action->stale = true;
	context->client->contexts->stale |= context->bit;
}

static bool has_four_ways(const struct context *context, size_t index)
{
	return context->actions[index].rules.options.values[OPTION_WAYS] == 4;
}

/* With four ways, one direction of a cross may hide another, or uncover it. */
static void mark_other_ways(struct context *context, size_t index)
{
	for (size_t i = 0; has_four_ways(context, index) && i < context->active.count; i++)
		if (context->active.items[i].action != index &&
		    has_four_ways(context, context->active.items[i].action))
			action_mark(context, context->active.items[i].action);
}

static bool is_hidden_by_newer_way(const struct context *context, struct active_binding active)
{
	uint32_t cross = options_cross_of(active.control);

	for (size_t i = 0; cross && i < context->active.count; i++) {
		const struct active_binding *other = &context->active.items[i];

		if (other->press->device == active.press->device &&
		    other->press->order > active.press->order && !other->broken &&
		    control_whole(other->press->control) != control_whole(active.press->control) &&
		    has_four_ways(context, other->action) &&
		    options_cross_of(other->control) == cross)
			return true;
	}
	return false;
}

void action_mark_pressed(struct context *context, size_t index, const struct press *press,
			 uint64_t time_us)
{
	struct action_state *state = &context->actions[index].state;

	mark_other_ways(context, index);
	action_mark(context, index);
	state->source = (struct source){ press->device->info.public.id, press->control };
	state->last_device = state->source.device;
	state->delay_us = context->client->engine->clock.now_us - time_us;
}

void action_mark_released(struct context *context, size_t index, const struct press *press)
{
	action_mark(context, index);
	mark_other_ways(context, index);
	context->actions[index].state.last_device = press->device->info.public.id;
}

void actions_mark_axis(struct client *client, const struct press *press)
{
	if (!client || (!control_is_axis(press->control) && !control_is_axis(press->alias)))
		return;
	FOR_EACH_CONTEXT_IN(client, client->contexts->index.with_axes, context) {
		for (size_t i = 0; i < context->active.count; i++) {
			const struct active_binding *active = &context->active.items[i];

			if (active->press->device == press->device &&
			    control_is_axis(active->control))
				action_mark(context, active->action);
		}
	}
}

void actions_mark_interrupted(struct client *client,
			      bool (*reaches)(const struct context *context, struct source source))
{
	if (!client->contexts->has_latched)
		return;
	client->contexts->has_latched = false;
	FOR_EACH_CONTEXT(client, context) {
		for (size_t i = 0; i < context->action_count; i++) {
			struct action_state *state = &context->actions[i].state;

			if (!state->latched)
				continue;
			client->contexts->has_latched = true;
			if (!reaches(context, state->latched_by)) {
				state->interrupted = true;
				action_mark(context, i);
			}
		}
	}
}

static float binding_value(const struct context *context, struct active_binding active)
{
	float value = active.broken ? 0 : press_value(active.press, active.control);

	if (has_four_ways(context, active.action) && is_hidden_by_newer_way(context, active))
		return 0;
	if (control_is_axis(active.control))
		return options_shape(&context->actions[active.action].rules.options, active, value);
	return value;
}

/* The place of the first active binding with this number or a higher one. */
static size_t place_of(const struct active_bindings *list, size_t binding)
{
	size_t low = 0, high = list->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (list->items[middle].binding < binding)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Only its own are walked, or many held actions would cost the square of their number. */
static struct active_bindings active_bindings_of(const struct context *context,
						 const struct action *action)
{
	size_t first = place_of(&context->active, action->first_binding);
	size_t count = place_of(&context->active, action->bindings_end) - first;

	return (struct active_bindings){ count ? &context->active.items[first] : NULL, count,
					 count };
}

/* One control on several devices counts once, by the strongest. */
static void sum_bindings(const struct context *context, const struct active_bindings *list,
			 struct signal *signal)
{
	double sum = 0;
	float strongest = 0;

	for (size_t i = 0; i < list->count; i++) {
		struct active_binding *active = &list->items[i];

		if (active->action != signal->action)
			continue;

		float scale = context->bindings[active->binding].scale;
		float value = binding_value(context, *active);

		active->value = value * scale;
		signal->analogue |= value != 0 && control_is_axis(active->press->control);
		if (fabsf(value) > fabsf(strongest))
			strongest = value;
		if (i + 1 == list->count || list->items[i + 1].binding != active->binding) {
			sum += (double)strongest * scale;
			*(strongest * scale > 0 ? &signal->positive : &signal->negative) +=
				strongest * scale;
			strongest = 0;
		}
	}
	signal->value = (float)CLAMP(sum, -signal->limit, signal->limit);
}

/* Returns whether an option wants another round. */
static bool evaluate_once(struct context *context, size_t index, enum cause cause)
{
	struct action *action = &context->actions[index];
	struct context_set *set = context->client->contexts;
	const struct clock *clock = &context->client->engine->clock;
	struct active_bindings inputs = active_bindings_of(context, action);
	struct signal signal = {
		.now_us = clock->now_us,
		.input_us = clock->now_us - action->state.delay_us,
		.resume_us = clock_resume_us(clock, STALL_US),
		.cause = cause,
		.interrupted = action->state.interrupted,
		.inputs = inputs.items,
		.input_count = inputs.count,
		.action = (uint16_t)index,
		.limit = action->has_rate ? MAX_MAGNITUDE : 1,
		.wake_us = NEVER,
	};

	sum_bindings(context, &inputs, &signal);
	action->state.has_input = signal.value != 0;
	options_apply(&action->rules, &signal);
	if (action->has_rate || action->state.rate != 0)
		change_set_rate(context, index, action->has_rate ? signal.value : 0);
	if (action->has_rate)
		signal_block(&signal);

	if (!action->state.latched)
		action->state.latched_by = action->state.source;
	action->state.latched = signal.latched;
	set->has_latched |= signal.latched;
	set_wake(context, action, signal.wake_us);
	change_apply(context, index, &signal);
	return signal.again;
}

static void evaluate(struct context *context, size_t index, enum cause cause)
{
	struct action_state *state = &context->actions[index].state;

	while (evaluate_once(context, index, cause))
		continue;
	state->delay_us = 0;
	state->interrupted = false;
}

void action_evaluate_now(struct context *context, size_t index)
{
	evaluate(context, index, CAUSE_PLAYER);
}

void actions_evaluate(struct engine *engine, enum cause cause)
{
	struct client *client = engine->focus.holder;

	if (!client || !client->contexts->stale)
		return;
	FOR_EACH_CONTEXT_IN(client, client->contexts->stale, context) {
		for (size_t i = 0; i < context->stale.count; i++) {
			context->actions[context->stale.items[i]].stale = false;
			evaluate(context, context->stale.items[i], cause);
		}
		context->stale.count = 0;
	}
	client->contexts->stale = 0;
}

void actions_carry_over(struct context *next, const struct context *previous)
{
	assert(next->action_count >= previous->action_count);
	for (size_t i = 0; i < previous->action_count; i++) {
		const struct action *old = &previous->actions[i];

		next->actions[i].state = old->state;
		options_carry_over(&next->actions[i].rules, &old->rules, old->state.has_input);
		if (!old->state.latched)
			continue;
		/* With no binding left, nothing could ever switch it off. */
		next->actions[i].state.interrupted |= !next->actions[i].bindings_end;
		action_mark(next, i);
	}
	next->changed.count = previous->changed.count;
	memcpy(next->changed.items, previous->changed.items,
	       next->changed.count * sizeof(*next->changed.items));
}
