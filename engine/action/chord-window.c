#include "engine/action/chord-window.h"

#include "engine/action/action.h"
#include "engine/action/chord.h"

static uint64_t window_us(const struct context *context, size_t binding)
{
	const struct action *action = &context->actions[context->bindings[binding].action];

	if (!context_has_window(context, binding))
		return 0;
	return option_us(&action->modifiers.options, OPTION_CHORD_MS);
}

static bool is_part(const struct context *context, size_t binding, size_t place,
		    const struct press *press)
{
	return press_is(press, context->bindings[binding].chord.controls[place]) &&
	       context_accepts_device(context, binding, place, press->device);
}

static bool has_part(const struct context *context, size_t binding, const struct press *press)
{
	for (size_t place = 0; place < context->bindings[binding].chord.length; place++)
		if (is_part(context, binding, place, press))
			return true;
	return false;
}

static const struct waiting_part *find(const struct context *context, const struct press *press)
{
	for (size_t i = 0; i < context->waiting.count; i++)
		if (context->waiting.items[i].press == press)
			return &context->waiting.items[i];
	return NULL;
}

static const struct waiting_part *find_part(const struct context *context, size_t binding,
					    size_t place)
{
	for (size_t i = 0; i < context->waiting.count; i++) {
		const struct waiting_part *part = &context->waiting.items[i];

		if (!part->absorbed && is_part(context, binding, place, part->press))
			return part;
	}
	return NULL;
}

/* The last part of this chord to arrive, if all have within its window; else NULL. */
static const struct waiting_part *completer(const struct context *context, size_t binding)
{
	const struct waiting_part *first = NULL, *last = NULL;

	for (size_t place = 0; place < context->bindings[binding].chord.length; place++) {
		const struct waiting_part *part = find_part(context, binding, place);

		if (!part)
			return NULL;
		first = !first || part < first ? part : first;
		last = !last || part > last ? part : last;
	}
	return last && last->since_us - first->since_us <= window_us(context, binding) ? last :
											 NULL;
}

static size_t longest_complete(const struct context *context, const struct press *press)
{
	size_t longest = 0;

	for (size_t i = 0; i < context->binding_count; i++)
		if (window_us(context, i) && has_part(context, i, press) && completer(context, i))
			longest = MAX(longest, context->bindings[i].chord.length);
	return longest;
}

/* Fires every complete chord of this length that has the press, and absorbs their parts. */
static void fire(struct context *context, const struct press *press, size_t length)
{
	uint32_t absorbed = 0;

	for (size_t i = 0; i < context->binding_count; i++) {
		const struct chord *chord = &context->bindings[i].chord;
		const struct waiting_part *last = NULL;

		if (chord->length == length && window_us(context, i) && has_part(context, i, press))
			last = completer(context, i);
		if (!last)
			continue;
		for (size_t place = 0; place < length; place++) {
			const struct waiting_part *part = find_part(context, i, place);
			uint32_t bit = 1U << (part - context->waiting.items);

			if (!(absorbed & bit))
				chord_let_go(context, part->press);
			absorbed |= bit;
		}

		/* The chord reads the value of its last control, whichever part came last. */
		chord_activate(
			context,
			(struct active_binding){ .press = find_part(context, i, length - 1)->press,
						 .binding = (uint16_t)i,
						 .control = chord_last(chord) },
			last->since_us);
		action_evaluate_now(context, context->bindings[i].action);
	}
	for (size_t i = 0; i < context->waiting.count; i++)
		context->waiting.items[i].absorbed |= absorbed >> i & 1;
}

static void forget(struct context *context, const struct waiting_part *part)
{
	array_remove(context->waiting.items, &context->waiting.count,
		     (size_t)(part - context->waiting.items), sizeof(*part));
}

/* The press can wait no longer. */
static void decide(struct context *context, const struct waiting_part *part)
{
	struct waiting_part decided = *part;
	size_t length = longest_complete(context, part->press);

	if (length) {
		fire(context, part->press, length);
		return;
	}
	forget(context, part);
	chord_take_at_most(context, decided.press, decided.length, decided.since_us);
	for (size_t i = 0; i < context->active.count; i++)
		if (context->active.items[i].press == decided.press)
			action_evaluate_now(context, context->active.items[i].action);
}

/* Whether a longer chord has the press and every other part that is waiting. */
static bool could_grow(const struct context *context, const struct press *press, size_t length)
{
	for (size_t i = 0; i < context->binding_count; i++) {
		size_t present = 0;

		if (context->bindings[i].chord.length <= length || !window_us(context, i) ||
		    !has_part(context, i, press))
			continue;
		for (size_t place = 0; place < context->bindings[i].chord.length; place++)
			present += find_part(context, i, place) != NULL;
		if (present >= length)
			return true;
	}
	return false;
}

/* Among the chords that have the press and are longer than this. */
static uint64_t longest_window_us(const struct context *context, const struct press *press,
				  size_t length)
{
	uint64_t longest_us = 0;

	for (size_t i = 0; i < context->binding_count; i++)
		if (context->bindings[i].chord.length > length && has_part(context, i, press))
			longest_us = MAX(longest_us, window_us(context, i));
	return longest_us;
}

bool window_take(struct context *context, struct press *press)
{
	uint64_t now_us = context->client->engine->clock.now_us, wait_us = 0;
	size_t own_length = 0;

	if (press_is_in(press, &context->window_parts) && press->travel == TRAVEL_DOWN &&
	    press->route.owner != OWNER_UI && context->waiting.count < MAX_WAITING_PARTS) {
		own_length = chord_longest_match(context, press);
		wait_us = longest_window_us(context, press, own_length);
	}
	if (!wait_us)
		return chord_take(context, press, now_us);

	/* One microsecond more, so that a part which comes just as the window ends is in time. */
	struct waiting_part part = { press, now_us, now_us + wait_us + 1, own_length, false };

	context->waiting.items[context->waiting.count++] = part;
	timer_set_by(&context->client->contexts->timer, part.until_us);
	if (control_is_axis(press->control))
		chord_resume(context, press);

	size_t length = longest_complete(context, press);

	if (length && !could_grow(context, press, length))
		fire(context, press, length);

	/* Like a modifier, a part with no binding of its own is not consumed while it is alone. */
	return length || own_length;
}

bool window_keep(struct context *context, struct press *press, bool inherit)
{
	const struct waiting_part *part = find(context, press);

	return part ? part->absorbed || part->length : chord_keep(context, press, inherit);
}

void window_let_go(struct context *context, const struct press *press)
{
	const struct waiting_part *part = find(context, press);

	if (part && !part->absorbed)
		decide(context, part);
	if (part && (part = find(context, press)))
		forget(context, part);
	chord_let_go(context, press);
}

void windows_let_go(struct client *client, const struct press *press)
{
	if (!client)
		return;
	FOR_EACH_CONTEXT_IN(client,
			    contexts_binding(client->contexts, press) |
				    client->contexts->index.with_windows,
			    context)
		window_let_go(context, press);
}

void window_expire(struct context *context, uint64_t time_us)
{
	for (size_t i = 0; i < context->waiting.count;) {
		const struct waiting_part *part = &context->waiting.items[i];

		if (!part->absorbed && part->until_us <= time_us) {
			decide(context, part);
			continue;
		}
		if (!part->absorbed)
			timer_set_by(&context->client->contexts->timer, part->until_us);
		i++;
	}
}
