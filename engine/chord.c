#include "engine/chord.h"

#include "engine/action.h"
#include "engine/route.h"

static bool is_held(const struct context *context, uint16_t control)
{
	FOR_EACH_PRESS(context->client->engine, press)
		if (press_is(press, control) && press->travel == TRAVEL_DOWN &&
		    route_reaches(press, context))
			return true;
	return false;
}

static bool completes(const struct context *context, const struct press *press, struct grip grip)
{
	const struct wire_binding *binding = &context->bindings[grip.binding];

	if (press->owner == OWNER_UI &&
	    !(context->actions[binding->action].spec.flags & ACTION_HEARS_BLOCKED))
		return false;
	for (size_t i = 0; i < binding->chord.length; i++) {
		uint16_t control = binding->chord.controls[i];

		if (control != grip.control && !is_held(context, control))
			return false;
	}
	return true;
}

/* Walks the bindings that a press can complete, under either of its names. Start "at" at 0. */
static bool next_candidate(const struct context *context, const struct press *press, size_t *at,
			   struct grip *grip)
{
	const uint16_t *first = context->first_trigger;
	size_t own = (size_t)(first[press->control + 1] - first[press->control]);
	size_t index = *at < own ? *at : *at - own;

	grip->control = *at < own ? press->control : press->alias;
	if (first[grip->control] + index >= first[grip->control + 1])
		return false;
	grip->binding = context->triggers[first[grip->control] + index];
	*at += 1;
	return true;
}

static size_t length_of(const struct context *context, struct grip grip)
{
	return context->bindings[grip.binding].chord.length;
}

static size_t longest_match(const struct context *context, const struct press *press)
{
	struct grip grip;
	size_t longest = 0;

	for (size_t at = 0; next_candidate(context, press, &at, &grip);)
		if (length_of(context, grip) > longest && completes(context, press, grip))
			longest = length_of(context, grip);
	return longest;
}

static bool next_match(const struct context *context, const struct press *press, size_t length,
		       size_t *at, struct grip *grip)
{
	while (next_candidate(context, press, at, grip))
		if (length_of(context, *grip) == length && completes(context, press, *grip))
			return true;
	return false;
}

/* Without memory the binding does not fire, and so it is not released either. */
static void add_grip(struct context *context, struct grip grip)
{
	size_t place = context->grip_count;

	for (; place > 0 && context->grips[place - 1].binding >= grip.binding; place--)
		if (context->grips[place - 1].binding == grip.binding &&
		    context->grips[place - 1].press == grip.press)
			return;

	struct grip *grips = array_grow(context->grips, context->grip_count,
					&context->grip_capacity, sizeof(grip));

	if (!grips)
		return;
	memmove(&grips[place + 1], &grips[place], (context->grip_count++ - place) * sizeof(grip));
	grips[place] = grip;
	context->grips = grips;
	action_mark(context, context->bindings[grip.binding].action)->device =
		grip.press->device->info.public.id;
}

static bool grip_matches(struct context *context, struct press *press, size_t length)
{
	struct grip grip = { .press = press };
	bool taken = false;

	for (size_t at = 0; next_match(context, press, length, &at, &grip); taken = true)
		add_grip(context, grip);
	return taken;
}

bool chord_take(struct context *context, struct press *press)
{
	return grip_matches(context, press, longest_match(context, press));
}

bool chord_take_delta(struct context *context, const struct press *press, double delta)
{
	size_t length = longest_match(context, press);
	struct grip grip;

	for (size_t at = 0; next_match(context, press, length, &at, &grip);) {
		const struct wire_binding *binding = &context->bindings[grip.binding];

		action_add_delta(context, binding->action, delta * binding->scale);
	}
	return length > 0;
}

bool chord_keep(struct context *context, struct press *press, bool inherit)
{
	size_t length = 0;

	for (size_t i = 0; i < context->grip_count; i++)
		if (context->grips[i].press == press)
			length = MAX(length, length_of(context, context->grips[i]));
	return (inherit && length <= 1 && grip_matches(context, press, 1)) || length > 0;
}

void chord_let_go(struct context *context, const struct press *press)
{
	for (size_t i = context->grip_count; i-- > 0;) {
		if (context->grips[i].press != press)
			continue;
		action_mark(context, context->bindings[context->grips[i].binding].action);
		array_remove(context->grips, &context->grip_count, i, sizeof(struct grip));
	}
}

void chords_let_go(struct client *client, const struct press *press)
{
	for (size_t i = 0; client && i < client->context_count; i++)
		chord_let_go(client->contexts[i], press);
}

void chords_carry_over(struct context *next, const struct context *previous)
{
	for (size_t i = 0; i < previous->grip_count; i++) {
		struct grip grip = previous->grips[i];
		const struct wire_binding *old = &previous->bindings[grip.binding];

		action_mark(next, old->action);
		for (size_t at = 0; next_candidate(next, grip.press, &at, &grip);) {
			const struct wire_binding *binding = &next->bindings[grip.binding];

			if (binding->action == old->action &&
			    chord_equal(&binding->chord, &old->chord))
				add_grip(next, grip);
		}
	}
}
