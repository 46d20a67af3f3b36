#include "engine/action/action.h"

#include <math.h>

#include "engine/action/change.h"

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

void action_mark_pressed(struct context *context, size_t index, const struct press *press,
			 uint64_t time_us)
{
	struct action_state *state = &context->actions[index].state;

	action_mark(context, index);
	state->source = (struct source){ press->device->info.public.id, press->control };
	state->last_device = state->source.device;
	state->delay_us = context->client->engine->clock.now_us - time_us;
}

void action_mark_released(struct context *context, size_t index, const struct press *press)
{
	action_mark(context, index);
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

/* Evaluating an action whose time has not yet come sets the timer again. */
void actions_mark_waiting(struct client *client)
{
	FOR_EACH_CONTEXT(client, context) {
		for (size_t i = 0; i < context->active.count; i++)
			action_mark(context, context->active.items[i].action);
		for (size_t i = 0; client->contexts->has_latched && i < context->action_count; i++)
			if (context->actions[i].state.latched)
				action_mark(context, i);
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

	if (control_is_axis(active.control))
		return modifiers_shape(&context->actions[active.action].modifiers, active, value);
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

/* Only this part is walked, or many held actions would cost the square of their number. */
static struct active_bindings active_part(const struct context *context,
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

/* Returns whether a modifier wants another round. */
static bool evaluate_once(struct context *context, size_t index, enum cause cause)
{
	struct action *action = &context->actions[index];
	struct context_set *set = context->client->contexts;
	const struct clock *clock = &context->client->engine->clock;
	struct active_bindings inputs = active_part(context, action);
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
	modifiers_apply(&action->modifiers, &signal);
	if (action->has_rate || action->state.rate != 0)
		change_set_rate(context, index, action->has_rate ? signal.value : 0);
	if (action->has_rate)
		signal_block(&signal);

	if (!action->state.latched)
		action->state.latched_by = action->state.source;
	action->state.latched = signal.latched;
	set->has_latched |= signal.latched;
	timer_set_by(&set->timer, signal.wake_us);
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
		modifiers_carry_over(&next->actions[i].modifiers, &old->modifiers,
				     old->state.has_input);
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
