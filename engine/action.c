#include "engine/action.h"

#include <math.h>

#include "engine/poll.h"
#include "engine/press.h"

struct action *action_mark(struct context *context, size_t index)
{
	struct action *action = &context->actions[index];

	if (!action->stale)
		context->stale[context->stale_count++] = (uint16_t)index;
	action->stale = context->client->stale = true;
	return action;
}

void actions_mark_axis(struct client *client, const struct press *press)
{
	if (!control_is_axis(press->control) && !control_is_axis(press->alias))
		return;
	for (size_t i = 0; client && i < client->context_count; i++) {
		struct context *context = client->contexts[i];

		for (size_t j = 0; j < context->grip_count; j++) {
			struct grip grip = context->grips[j];

			if (grip.press->device == press->device && control_is_axis(grip.control))
				action_mark(context, context->bindings[grip.binding].action);
		}
	}
}

static float partner_value(const struct device *device, uint16_t partner)
{
	for (const struct press *press = device->presses; press; press = press->next)
		if (press_is(press, partner))
			return press_value(press, partner);
	return 0;
}

/* Rescales what lies outside the dead zone, so that the value rises smoothly from 0 to 1. */
static float grip_value(struct grip grip, const struct wire_action *spec)
{
	const struct device *device = grip.press->device;
	float value = press_value(grip.press, grip.control);

	if (!control_is_axis(grip.control))
		return value;

	uint16_t partner = control_partner(grip.control);
	float dead_zone = partner ? device->info.dead_zone : 0;
	float reach = fabsf(value);

	if (spec->flags & TACT_ACTION_DEAD_ZONE)
		dead_zone = spec->dead_zone;
	if (partner && !(spec->flags & TACT_ACTION_AXIAL))
		reach = hypotf(value, partner_value(device, partner));
	if (reach <= dead_zone)
		return 0;
	return reach >= 1 ? value : value * (reach - dead_zone) / ((1 - dead_zone) * reach);
}

/* One control on several devices counts once, by the strongest. */
static float sum_bindings(const struct context *context, size_t index, bool *analogue)
{
	double sum = 0;
	float strongest = 0;

	for (size_t i = 0; i < context->grip_count; i++) {
		struct grip grip = context->grips[i];
		const struct wire_binding *binding = &context->bindings[grip.binding];

		if (binding->action != index)
			continue;

		float value = grip_value(grip, &context->actions[index].spec);

		*analogue |= value != 0 && control_is_axis(grip.press->control);
		if (fabsf(value) > fabsf(strongest))
			strongest = value;
		if (i + 1 == context->grip_count || context->grips[i + 1].binding != grip.binding) {
			sum += (double)strongest * binding->scale;
			strongest = 0;
		}
	}
	return (float)CLAMP(sum, -1, 1);
}

/* Brings the down-time up to now, ahead of a change. */
static struct action_change *open_change(struct context *context, size_t index)
{
	struct action_change *change = &context->actions[index].change;
	uint64_t now_us = context->client->engine->now_us;

	if (!(change->flags & CHANGE_TOUCHED)) {
		context->changed[context->changed_count++] = (uint16_t)index;
		change->flags |= CHANGE_TOUCHED;
		change->first_us = now_us;
	} else if (change->flags & CHANGE_HELD) {
		change->down_us += now_us - change->last_us;
	}
	change->last_us = now_us;
	poll_touch(context->client);
	return change;
}

void action_add_delta(struct context *context, size_t index, double delta)
{
	open_change(context, index)->delta += delta;
}

/* Notes a press, and returns whether it is the last of enough within the window. */
static bool completes_taps(struct action *action, uint64_t now_us)
{
	size_t count = action->tap_count;

	while (count && now_us - action->taps_us[0] > action->spec.tap_window_ms * US_PER_MS)
		array_remove(action->taps_us, &count, 0, sizeof(now_us));
	action->taps_us[count++] = now_us;
	action->tap_count = count < action->spec.taps ? (uint32_t)count : 0;
	return action->tap_count == 0;
}

static void follow_input(struct engine *engine, struct action *action, bool down, enum cause cause)
{
	if (down && !action->input_down) {
		action->inherited = cause == CAUSE_ROUTING;
		action->armed = action->spec.taps <= 1 ||
				(!action->inherited && completes_taps(action, engine->now_us));
		action->hold_us = engine->now_us + action->spec.hold_ms * US_PER_MS;
	} else if (!down && cause != CAUSE_PLAYER) {
		action->tap_count = 0;
	}
	action->input_down = down;
	action->armed &= down;
	if (action->armed && action->hold_us > engine->now_us)
		engine_wake_by(engine, TIMER_HOLD, action->hold_us);
}

static void count_edge(struct engine *engine, struct action *action, bool held, enum cause cause)
{
	struct action_change *change = &action->change;

	if (held && !action->inherited) {
		change->presses++;
		change->device = action->device;
		change->flags |= CHANGE_REPORTED;
	} else if (!held && change->flags & CHANGE_REPORTED) {
		change->releases++;
		change->cancels += cause != CAUSE_PLAYER;
		change->flags &= ~(uint32_t)CHANGE_REPORTED;
	}
	change->flags ^= CHANGE_HELD;
	engine->edged = true;
}

static void evaluate(struct context *context, size_t index, enum cause cause)
{
	struct engine *engine = context->client->engine;
	struct action *action = &context->actions[index];
	bool analogue = false;
	float value = sum_bindings(context, index, &analogue);
	float threshold = action->input_down && analogue ? ANALOGUE_UP_BELOW : DOWN_FROM;

	action->stale = false;
	follow_input(engine, action, fabsf(value) >= threshold, cause);

	bool was_held = action->change.flags & CHANGE_HELD;
	bool held = action->armed && action->hold_us <= engine->now_us;

	if (!held && (action->spec.hold_ms || action->spec.taps > 1))
		value = 0;
	if (held == was_held && value == action->change.value)
		return;

	struct action_change *change = open_change(context, index);

	change->value = value;
	if (value != 0 && fabsf(value) >= fabsf(change->peak))
		change->peak = value;
	if (held != was_held)
		count_edge(engine, action, held, cause);
}

void actions_settle(struct engine *engine, enum cause cause)
{
	struct client *client = engine->holder;

	if (!client || !client->stale)
		return;
	for (size_t i = 0; i < client->context_count; i++) {
		struct context *context = client->contexts[i];

		for (size_t j = 0; j < context->stale_count; j++)
			evaluate(context, context->stale[j], cause);
		context->stale_count = 0;
	}
	client->stale = false;
}

/* Evaluating a hold that is not yet due sets the timer again. */
void actions_expire_holds(struct engine *engine)
{
	for (size_t i = 0; engine->holder && i < engine->holder->context_count; i++) {
		struct context *context = engine->holder->contexts[i];

		for (size_t j = 0; j < context->grip_count; j++)
			action_mark(context, context->bindings[context->grips[j].binding].action);
	}
}
