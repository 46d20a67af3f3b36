#include "engine/action/action.h"

#include <math.h>

#include "engine/outbox/outbox.h"

void action_mark(struct context *context, size_t index)
{
	struct action *action = &context->actions[index];

	assert(index < context->action_count);
	if (!action->stale)
		context->stale.items[context->stale.count++] = (uint16_t)index;
	action->stale = context->client->contexts->stale = true;
}

void action_mark_pressed(struct context *context, size_t index, const struct device *device)
{
	action_mark(context, index);
	context->actions[index].state.device = device->info.public.id;
}

void actions_mark_axis(struct client *client, const struct press *press)
{
	if (!client || (!control_is_axis(press->control) && !control_is_axis(press->alias)))
		return;
	FOR_EACH_CONTEXT(client, context) {
		for (size_t i = 0; i < context->active.count; i++) {
			struct active_binding active = context->active.items[i];

			if (active.press->device == press->device &&
			    control_is_axis(active.control))
				action_mark(context, context->bindings[active.binding].action);
		}
	}
}

/* Evaluating an action whose time has not yet come sets the timer again. */
void actions_mark_waiting(void *data)
{
	struct client *client = data;

	FOR_EACH_CONTEXT(client, context) {
		for (size_t i = 0; i < context->active.count; i++)
			action_mark(context,
				    context->bindings[context->active.items[i].binding].action);
		for (size_t i = 0; i < context->action_count; i++)
			if (context->actions[i].state.waiting)
				action_mark(context, i);
	}
}

/* One control on several devices counts once, by the strongest. */
static float sum_bindings(const struct context *context, size_t index, bool *analogue)
{
	const struct active_bindings *list = &context->active;
	double sum = 0;
	float strongest = 0;

	for (size_t i = 0; i < list->count; i++) {
		struct active_binding active = list->items[i];
		const struct wire_binding *binding = &context->bindings[active.binding];

		if (binding->action != index)
			continue;

		float value = active.broken ? 0 : press_value(active.press, active.control);

		if (control_is_axis(active.control))
			value = modifiers_shape(&context->actions[index].modifiers, active, value);
		*analogue |= value != 0 && control_is_axis(active.press->control);
		if (fabsf(value) > fabsf(strongest))
			strongest = value;
		if (i + 1 == list->count || list->items[i + 1].binding != active.binding) {
			sum += (double)strongest * binding->scale;
			strongest = 0;
		}
	}
	return (float)CLAMP(sum, -1, 1);
}

/* Brings the down-time up to now, ahead of a change. */
static struct action_change *open_change(struct context *context, size_t index)
{
	struct action_change *change = &context->actions[index].state.change;
	uint64_t now_us = context->client->engine->clock.now_us;

	if (!(change->flags & CHANGE_TOUCHED)) {
		assert(context->changed.count < context->action_count);
		context->changed.items[context->changed.count++] = (uint16_t)index;
		change->flags |= CHANGE_TOUCHED;
		change->first_us = now_us;
	} else if (change->flags & CHANGE_HELD) {
		change->down_us += now_us - change->last_us;
	}
	change->last_us = now_us;
	outbox_open_for_input(context->client);
	return change;
}

void action_add_delta(struct context *context, size_t index, double delta)
{
	open_change(context, index)->delta += delta;
}

static void count_edge(struct action_state *state, const struct signal *signal)
{
	struct action_change *change = &state->change;

	if (signal->down && !signal->inherited) {
		assert(!(change->flags & CHANGE_REPORTED)); /* edges alternate */
		change->presses++;
		change->device = state->device;
		change->flags |= CHANGE_REPORTED;
	} else if (!signal->down && change->flags & CHANGE_REPORTED) {
		change->releases++;
		change->cancels += signal->cause != CAUSE_PLAYER;
		change->flags &= ~(uint32_t)CHANGE_REPORTED;
	}
	change->flags ^= CHANGE_HELD;
}

/* What the bindings say now, before any modifier. */
static struct signal read_input(struct context *context, size_t index, enum cause cause)
{
	struct action_state *state = &context->actions[index].state;
	bool analogue = false;
	float value = sum_bindings(context, index, &analogue);
	bool down = fabsf(value) >= (state->input_down && analogue ? ANALOGUE_UP_BELOW : DOWN_FROM);
	bool began = down && !state->input_down;

	state->input_down = down;
	if (began)
		state->inherited = cause == CAUSE_ROUTING;
	return (struct signal){
		.now_us = context->client->engine->clock.now_us,
		.cause = cause,
		.began = began,
		.inherited = state->inherited,
		.value = value,
		.down = down,
		.wake_us = NEVER,
	};
}

static void evaluate(struct context *context, size_t index, enum cause cause)
{
	struct action *action = &context->actions[index];
	struct signal signal = read_input(context, index, cause);
	bool was_down = action->state.change.flags & CHANGE_HELD;

	modifiers_apply(&action->modifiers, &signal);
	action->stale = false;
	action->state.waiting = signal.wake_us != NEVER;
	timer_set_by(&context->client->contexts->timer, signal.wake_us);
	if (signal.down == was_down && signal.value == action->state.change.value)
		return;

	struct action_change *change = open_change(context, index);

	change->value = signal.value;
	if (signal.value != 0 && fabsf(signal.value) >= fabsf(change->peak))
		change->peak = signal.value;
	if (signal.down != was_down) {
		count_edge(&action->state, &signal);
		context->client->engine->report.has_edge = true;
	}
}

void actions_evaluate(struct engine *engine, enum cause cause)
{
	struct client *client = engine->focus.holder;

	if (!client || !client->contexts->stale)
		return;
	FOR_EACH_CONTEXT(client, context) {
		for (size_t i = 0; i < context->stale.count; i++)
			evaluate(context, context->stale.items[i], cause);
		context->stale.count = 0;
	}
	client->contexts->stale = false;
}

void actions_carry_over(struct context *next, const struct context *previous)
{
	assert(next->action_count >= previous->action_count);
	for (size_t i = 0; i < previous->action_count; i++) {
		const struct action *old = &previous->actions[i];

		next->actions[i].state = old->state;
		modifiers_carry_over(&next->actions[i].modifiers, &old->modifiers,
				     old->state.input_down);
	}
	next->changed.count = previous->changed.count;
	memcpy(next->changed.items, previous->changed.items,
	       next->changed.count * sizeof(*next->changed.items));
}

size_t actions_publish_size(const struct client *client)
{
	size_t count = 0;

	FOR_EACH_CONTEXT(client, context)
		count += context->changed.count;
	return count * sizeof(struct entry_action);
}

void actions_publish(struct client *client)
{
	FOR_EACH_CONTEXT(client, context) {
		for (size_t i = 0; i < context->changed.count; i++) {
			uint16_t index = context->changed.items[i];
			struct action_change *change = &context->actions[index].state.change;
			struct entry_action *entry =
				outbox_write_entry(client->outbox, ENTRY_ACTION, sizeof(*entry));

			entry->context = context->id;
			entry->action = index;
			entry->change = *change;
			fold_restart(change, false);
		}
		context->changed.count = 0;
	}
}
