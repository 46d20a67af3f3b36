#include "engine/action/chord.h"

#include "engine/action/action.h"

/* ---- The longest chord ----------------------------------------------------------------------- */

static const struct wire_binding *binding_of(const struct context *context,
					     struct active_binding active)
{
	return &context->bindings[active.binding];
}

static bool is_held(const struct context *context, size_t binding, size_t place)
{
	uint16_t control = context->bindings[binding].chord.controls[place];

	FOR_EACH_PRESS(context->client->engine, press)
		if (press_is(press, control) && press->travel == TRAVEL_DOWN &&
		    focus_press_reaches(press, &context->audience) &&
		    context_accepts_device(context, binding, place, press->device))
			return true;
	return false;
}

/* Whether the press may be the binding's control, and the rest of the chord is held. */
static bool is_whole(const struct context *context, const struct press *press,
		     struct active_binding active)
{
	const struct chord *chord = &binding_of(context, active)->chord;

	for (size_t i = 0; i < chord->length; i++)
		if (chord->controls[i] == active.control ?
			    !context_accepts_device(context, active.binding, i, press->device) :
			    !is_held(context, active.binding, i))
			return false;
	return true;
}

static bool mode_is(const struct context *context, const struct action_options *options,
		    enum option_id id, bool down)
{
	return !option_is_set(options, id) ||
	       !(context->actions[(size_t)options->values[id]].state.change.flags & CHANGE_HELD) !=
		       down;
}

static const struct action_options *options_of(const struct context *context, size_t binding)
{
	return &context->actions[context->bindings[binding].action].rules.options;
}

static bool modes_allow_now(const struct context *context, size_t binding)
{
	return !context->has_modes ||
	       (mode_is(context, options_of(context, binding), OPTION_WHEN, true) &&
		mode_is(context, options_of(context, binding), OPTION_UNLESS, false));
}

static const struct verdict *find_verdict(const struct context *context, const struct press *press,
					  size_t binding)
{
	for (size_t i = 0; i < context->verdicts.count; i++)
		if (context->verdicts.items[i].press == press &&
		    context->verdicts.items[i].action == context->bindings[binding].action)
			return &context->verdicts.items[i];
	return NULL;
}

/* Motion has no verdict, since it does not last. */
static bool modes_allow(const struct context *context, const struct press *press, size_t binding)
{
	const struct verdict *verdict = find_verdict(context, press, binding);

	return verdict ? verdict->allows : modes_allow_now(context, binding);
}

static bool awaits_verdict(const struct context *context, const struct press *press, size_t binding)
{
	return context->has_modes && options_have_mode(options_of(context, binding)) &&
	       !find_verdict(context, press, binding);
}

static bool is_step(const struct context *context, size_t binding)
{
	return context->bindings[binding].flags & BINDING_STEP;
}

static bool can_drive(const struct context *context, const struct press *press,
		      struct active_binding candidate)
{
	bool hears_blocked = binding_of(context, candidate)->action == FRAME_CLICK;

	return (press->route.owner != OWNER_UI || hears_blocked) &&
	       is_whole(context, press, candidate);
}

static bool completes(const struct context *context, const struct press *press,
		      struct active_binding candidate)
{
	return !context_has_window(context, candidate.binding) &&
	       !is_step(context, candidate.binding) &&
	       modes_allow(context, press, candidate.binding) &&
	       can_drive(context, press, candidate);
}

/* Walks the bindings that a press can complete, under either of its names. Start "at" at 0. */
static bool next_candidate(const struct context *context, const struct press *press, size_t *at,
			   struct active_binding *candidate)
{
	const uint16_t *first = context->first_trigger;
	size_t own = (size_t)(first[press->control + 1] - first[press->control]);
	size_t index = *at < own ? *at : *at - own;
	uint16_t control = *at < own ? press->control : press->alias;

	if (first[control] + index >= first[control + 1])
		return false;
	candidate->control = control;
	candidate->binding = context->triggers[first[control] + index];
	*at += 1;
	return true;
}

static size_t length_of(const struct context *context, struct active_binding active)
{
	return binding_of(context, active)->chord.length;
}

static size_t longest_own_match(const struct context *context, const struct press *press)
{
	struct active_binding candidate = { 0 };
	size_t longest = 0;

	for (size_t at = 0; next_candidate(context, press, &at, &candidate);)
		if (length_of(context, candidate) > longest && completes(context, press, candidate))
			longest = length_of(context, candidate);
	return longest;
}

/* Walks a press's synonyms that the context binds, each as a press of its own. Start "at" at 0. */
static bool next_synonym(const struct context *context, const struct press *press, size_t *at,
			 struct press *synonym)
{
	while (*at < press->synonym_count) {
		uint16_t control = press->synonyms[(*at)++];

		if (control_set_has(&context->bound, control)) {
			*synonym = (struct press){ .device = press->device,
						   .control = control,
						   .route = press->route };
			return true;
		}
	}
	return false;
}

/*
 * The length of the longest chord without a window that a press completes, or 0. Its synonyms count
 * too, so that a longer chord on one of them takes the movement from the press's own names.
 */
static size_t longest_match(const struct context *context, const struct press *press)
{
	size_t longest = longest_own_match(context, press);
	struct press synonym;

	for (size_t at = 0; next_synonym(context, press, &at, &synonym);) {
		size_t length = longest_own_match(context, &synonym);

		longest = MAX(longest, length);
	}
	return longest;
}

static bool next_match(const struct context *context, const struct press *press, size_t length,
		       size_t *at, struct active_binding *match)
{
	while (next_candidate(context, press, at, match))
		if (length_of(context, *match) == length && completes(context, press, *match))
			return true;
	return false;
}

/*
 * Lets a press drive one binding, whatever else is held. If memory runs out, the binding does not
 * fire, and so it is not released either.
 */
static void activate(struct context *context, struct active_binding active, uint64_t time_us)
{
	struct active_bindings *list = &context->active;
	size_t place = list->count;

	for (; place > 0 && list->items[place - 1].binding >= active.binding; place--)
		if (list->items[place - 1].binding == active.binding &&
		    list->items[place - 1].press == active.press)
			return;

	struct active_binding *items =
		array_grow(list->items, list->count, &list->capacity, sizeof(active));

	if (!items)
		return;
	memmove(&items[place + 1], &items[place], (list->count++ - place) * sizeof(active));
	active.action = binding_of(context, active)->action;
	items[place] = active;
	list->items = items;
	action_mark_pressed(context, active.action, active.press, time_us);
}

static bool activate_matches(struct context *context, struct press *press, size_t length,
			     uint64_t time_us)
{
	struct active_binding match = { .press = press };
	bool taken = false;

	for (size_t at = 0; next_match(context, press, length, &at, &match); taken = true)
		activate(context, match, time_us);
	return taken;
}

/* Most presses meet no chord, and simply drive every binding of their control. */
static bool is_uncontested(const struct context *context, const struct press *press)
{
	return press->route.owner != OWNER_UI && !press_is_in(press, &context->contested);
}

static bool take_now(struct context *context, struct press *press, uint64_t time_us)
{
	if (is_uncontested(context, press)) {
		struct active_binding match = { .press = press };

		for (size_t at = 0; next_candidate(context, press, &at, &match);)
			activate(context, match, time_us);
		return true;
	}

	size_t length = longest_match(context, press);

	if (length)
		activate_matches(context, press, length, time_us);
	return length > 0;
}

/* For a press that has had to wait: a modifier that came meanwhile does not lengthen its chord. */
static void take_at_most(struct context *context, struct press *press, size_t length,
			 uint64_t time_us)
{
	size_t longest = longest_match(context, press);

	activate_matches(context, press, MIN(length, longest), time_us);
}

/* An axis that begins to wait for a chord goes on driving the actions that are already down. */
static void keep_driving_held(struct context *context, struct press *press)
{
	struct active_binding match = { .press = press };

	for (size_t at = 0; next_match(context, press, 1, &at, &match);)
		if (context->actions[binding_of(context, match)->action].state.change.flags &
		    CHANGE_HELD)
			activate(context, match, context->client->engine->clock.now_us);
}

/* A mode's control may have changed earlier in this same report. */
static void update_modes(struct context *context, const struct press *press)
{
	struct active_binding candidate = { 0 };

	for (size_t at = 0; next_candidate(context, press, &at, &candidate);) {
		const struct action_options *options = options_of(context, candidate.binding);

		for (enum option_id id = OPTION_WHEN; id <= OPTION_UNLESS; id++)
			if (option_is_set(options, id) &&
			    context->actions[(size_t)options->values[id]].stale)
				action_evaluate_now(context, (size_t)options->values[id]);
	}
}

static void add_verdict(struct context *context, struct verdict verdict)
{
	struct verdict *items = array_grow(context->verdicts.items, context->verdicts.count,
					   &context->verdicts.capacity, sizeof(verdict));

	if (!items)
		return;
	context->verdicts.items = items;
	items[context->verdicts.count++] = verdict;
}

void chord_judge(struct context *context, const struct press *press)
{
	struct active_binding candidate = { 0 };

	for (size_t at = 0; next_candidate(context, press, &at, &candidate);)
		if (awaits_verdict(context, press, candidate.binding))
			add_verdict(context, (struct verdict){
						     press, binding_of(context, candidate)->action,
						     modes_allow_now(context, candidate.binding) });
}

static void forget_verdicts(struct context *context, const struct press *press)
{
	for (size_t i = context->verdicts.count; i-- > 0;)
		if (context->verdicts.items[i].press == press)
			array_remove(context->verdicts.items, &context->verdicts.count, i,
				     sizeof(struct verdict));
}

static void carry_verdicts_over(struct context *next, const struct context *previous)
{
	for (size_t i = 0; i < previous->verdicts.count; i++) {
		struct verdict verdict = previous->verdicts.items[i];
		struct active_binding candidate = { 0 };

		for (size_t at = 0; next_candidate(next, verdict.press, &at, &candidate);)
			if (binding_of(next, candidate)->action == verdict.action &&
			    awaits_verdict(next, verdict.press, candidate.binding))
				add_verdict(next, verdict);
	}
}

static void add_delta(struct context *context, size_t binding, double delta)
{
	change_add_delta(context, context->bindings[binding].action,
			 delta * context->bindings[binding].scale *
				 option_value(options_of(context, binding), OPTION_SCALE));
}

bool chord_take_delta(struct context *context, const struct press *press, double delta)
{
	if (context->has_modes)
		update_modes(context, press);
	if (is_uncontested(context, press)) {
		const uint16_t *first = &context->first_trigger[press->control];

		for (size_t i = first[0]; i < first[1]; i++)
			add_delta(context, context->triggers[i], delta);
		return true;
	}

	size_t length = longest_match(context, press);
	struct active_binding match = { 0 };

	for (size_t at = 0; length && next_match(context, press, length, &at, &match);)
		add_delta(context, match.binding, delta);
	return length > 0;
}

static bool is_driven_by(struct active_binding active, const struct press *press)
{
	for (size_t i = 0; i < press->synonym_count; i++)
		if (active.control == press->synonyms[i] && active.press->device == press->device)
			return true;
	return active.press == press;
}

static bool has_plain_synonym(const struct context *context, const struct press *press)
{
	struct active_binding match = { 0 };
	struct press synonym;

	for (size_t at = 0; next_synonym(context, press, &at, &synonym);)
		if (next_match(context, &synonym, 1, &(size_t){ 0 }, &match))
			return true;
	return false;
}

/* For a press that is already down. If it is inherited, it completes no chord and no sequence. */
static bool keep_active(struct context *context, struct press *press, bool inherit)
{
	struct active_binding match = { .press = press };
	size_t length = 0;

	for (size_t i = 0; i < context->active.count; i++)
		if (is_driven_by(context->active.items[i], press) &&
		    !is_step(context, context->active.items[i].binding))
			length = MAX(length, length_of(context, context->active.items[i]));
	if (!inherit || length > 1)
		return length > 0;
	for (size_t at = 0; next_match(context, press, 1, &at, &match);) {
		if (awaits_verdict(context, press, match.binding))
			continue;
		activate(context, match, context->client->engine->clock.now_us);
		length = 1;
	}
	return length > 0 || has_plain_synonym(context, press);
}

static void deactivate(struct context *context, const struct press *press)
{
	struct active_bindings *list = &context->active;

	for (size_t i = list->count; i-- > 0;) {
		if (list->items[i].press != press)
			continue;
		action_mark_released(context, list->items[i].action, press);
		array_remove(list->items, &list->count, i, sizeof(*list->items));
	}
}

static void break_or_mend(struct context *context, struct active_binding *active)
{
	const struct wire_binding *binding = binding_of(context, *active);
	const struct action *action = &context->actions[binding->action];
	bool has_window = context_has_window(context, active->binding);
	bool needs_all_controls =
		!has_window && (control_is_axis(chord_last(&binding->chord)) || action->has_rate);
	bool hold_is_running =
		action->state.hold.end_us ||
		(option_is_set(&action->rules.options, OPTION_HOLD_MS) && !action->state.has_input);

	/* Any other chord that is broken stays so until its last control is pressed again. */
	if (!needs_all_controls && (!(hold_is_running || has_window) || active->broken))
		return;

	bool broken = !is_whole(context, active->press, *active);

	if (broken != active->broken)
		action_mark(context, binding->action);
	active->broken = broken;
}

void chords_review(struct client *client)
{
	FOR_EACH_CONTEXT(client, context)
		for (size_t i = 0; i < context->active.count; i++)
			if (length_of(context, context->active.items[i]) > 1)
				break_or_mend(context, &context->active.items[i]);
}

static bool accepts_press(const struct context *context, struct active_binding active)
{
	const struct chord *chord = &binding_of(context, active)->chord;
	size_t place = 0;

	while (place + 1 < chord->length && chord->controls[place] != active.control)
		place++;
	return context_accepts_device(context, active.binding, place, active.press->device);
}

void chords_carry_over(struct context *next, const struct context *previous)
{
	carry_verdicts_over(next, previous);
	for (size_t i = 0; i < previous->active.count; i++) {
		struct active_binding active = previous->active.items[i];
		const struct wire_binding *old = binding_of(previous, active);

		action_mark(next, old->action);
		for (size_t at = 0; next_candidate(next, active.press, &at, &active);) {
			const struct wire_binding *binding = binding_of(next, active);

			if (binding->action == old->action &&
			    !((binding->flags ^ old->flags) & (BINDING_STEP | BINDING_LEADS)) &&
			    chord_equal(&binding->chord, &old->chord) &&
			    accepts_press(next, active))
				activate(next, active, next->client->engine->clock.now_us);
		}
	}
}

/* ---- Sequences ------------------------------------------------------------------------------- */

static bool follows_in_time(const struct context *context, size_t binding, uint64_t order)
{
	if (!binding || !(context->bindings[binding].flags & BINDING_FOLLOWS))
		return true;

	const struct step_progress *before = &context->steps[binding - 1];

	return before->order && before->order != order &&
	       context->client->engine->clock.now_us - before->time_us <=
		       option_us(options_of(context, binding), OPTION_SEQUENCE_MS);
}

/* The presses of a sequence that fires count toward no other run of it. */
static void restart_sequence(struct context *context, size_t last_step)
{
	for (size_t i = last_step; i > 0 && context->bindings[i].flags & BINDING_FOLLOWS; i--)
		context->steps[i - 1].order = 0;
}

/* Later steps go first, while the earlier ones still have their times from before this press. */
static void take_steps(struct context *context, struct press *press)
{
	uint64_t now_us = context->client->engine->clock.now_us;
	struct active_binding step = { .press = press };
	size_t count = 0;

	while (next_candidate(context, press, &count, &step))
		continue;
	while (count-- && next_candidate(context, press, &(size_t){ count }, &step)) {
		if (!is_step(context, step.binding) || !can_drive(context, press, step) ||
		    !follows_in_time(context, step.binding, press->order))
			continue;
		if (binding_of(context, step)->flags & BINDING_LEADS)
			context->steps[step.binding] =
				(struct step_progress){ now_us, press->order };
		else if (modes_allow(context, press, step.binding))
			activate(context, step, now_us);
	}
	for (size_t i = 0; i < context->active.count; i++)
		if (context->active.items[i].press == press)
			restart_sequence(context, context->active.items[i].binding);
}

void sequences_restart(struct client *client)
{
	FOR_EACH_CONTEXT(client, context)
		if (context->steps)
			memset(context->steps, 0, context->binding_count * sizeof(*context->steps));
}

/* ---- Chords with a window -------------------------------------------------------------------- */

static uint64_t window_us(const struct context *context, size_t binding)
{
	const struct action *action = &context->actions[context->bindings[binding].action];

	if (!context_has_window(context, binding) || !modes_allow_now(context, binding))
		return 0;
	return option_us(&action->rules.options, OPTION_CHORD_MS);
}

static bool is_at(const struct context *context, size_t binding, size_t place,
		  const struct press *press)
{
	return press_is(press, context->bindings[binding].chord.controls[place]) &&
	       context_accepts_device(context, binding, place, press->device);
}

static bool has_press(const struct context *context, size_t binding, const struct press *press)
{
	for (size_t place = 0; place < context->bindings[binding].chord.length; place++)
		if (is_at(context, binding, place, press))
			return true;
	return false;
}

static const struct waiting_press *find_waiting(const struct context *context,
						const struct press *press)
{
	for (size_t i = 0; i < context->waiting.count; i++)
		if (context->waiting.items[i].press == press)
			return &context->waiting.items[i];
	return NULL;
}

static const struct waiting_press *find_at(const struct context *context, size_t binding,
					   size_t place)
{
	for (size_t i = 0; i < context->waiting.count; i++) {
		const struct waiting_press *waiting = &context->waiting.items[i];

		if (!waiting->absorbed && is_at(context, binding, place, waiting->press))
			return waiting;
	}
	return NULL;
}

/* The last press of this chord to arrive, if all have within its window; else NULL. */
static const struct waiting_press *completer(const struct context *context, size_t binding)
{
	const struct waiting_press *first = NULL, *last = NULL;

	for (size_t place = 0; place < context->bindings[binding].chord.length; place++) {
		const struct waiting_press *waiting = find_at(context, binding, place);

		if (!waiting)
			return NULL;
		first = !first || waiting < first ? waiting : first;
		last = !last || waiting > last ? waiting : last;
	}
	return last && last->since_us - first->since_us <= window_us(context, binding) ? last :
											 NULL;
}

static size_t longest_complete(const struct context *context, const struct press *press)
{
	size_t longest = 0;

	for (size_t i = 0; i < context->binding_count; i++)
		if (window_us(context, i) && has_press(context, i, press) && completer(context, i))
			longest = MAX(longest, context->bindings[i].chord.length);
	return longest;
}

/* Fires every complete chord of this length that has the press, and absorbs their presses. */
static void fire(struct context *context, const struct press *press, size_t length)
{
	uint32_t absorbed = 0;

	for (size_t i = 0; i < context->binding_count; i++) {
		const struct chord *chord = &context->bindings[i].chord;
		const struct waiting_press *last = NULL;

		if (chord->length == length && window_us(context, i) &&
		    has_press(context, i, press))
			last = completer(context, i);
		if (!last)
			continue;
		for (size_t place = 0; place < length; place++) {
			const struct waiting_press *waiting = find_at(context, i, place);
			uint32_t bit = 1U << (waiting - context->waiting.items);

			if (!(absorbed & bit))
				deactivate(context, waiting->press);
			absorbed |= bit;
		}

		/* The chord reads the value of its last control, whichever press came last. */
		activate(context,
			 (struct active_binding){ .press = find_at(context, i, length - 1)->press,
						  .binding = (uint16_t)i,
						  .control = chord_last(chord) },
			 last->since_us);
		action_evaluate_now(context, context->bindings[i].action);
	}
	for (size_t i = 0; i < context->waiting.count; i++)
		context->waiting.items[i].absorbed |= absorbed >> i & 1;
}

static void forget(struct context *context, const struct waiting_press *waiting)
{
	array_remove(context->waiting.items, &context->waiting.count,
		     (size_t)(waiting - context->waiting.items), sizeof(*waiting));
}

/* The press can wait no longer. */
static void decide(struct context *context, const struct waiting_press *waiting)
{
	struct waiting_press decided = *waiting;
	size_t length = longest_complete(context, waiting->press);

	if (length) {
		fire(context, waiting->press, length);
		return;
	}
	forget(context, waiting);
	take_at_most(context, decided.press, decided.length, decided.since_us);
	for (size_t i = 0; i < context->active.count; i++)
		if (context->active.items[i].press == decided.press)
			action_evaluate_now(context, context->active.items[i].action);
}

/* Whether a longer chord has the press and every other press that is waiting. */
static bool could_grow(const struct context *context, const struct press *press, size_t length)
{
	for (size_t i = 0; i < context->binding_count; i++) {
		size_t present = 0;

		if (context->bindings[i].chord.length <= length || !window_us(context, i) ||
		    !has_press(context, i, press))
			continue;
		for (size_t place = 0; place < context->bindings[i].chord.length; place++)
			present += find_at(context, i, place) != NULL;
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
		if (context->bindings[i].chord.length > length && has_press(context, i, press))
			longest_us = MAX(longest_us, window_us(context, i));
	return longest_us;
}

bool chord_take(struct context *context, struct press *press)
{
	uint64_t now_us = context->client->engine->clock.now_us, wait_us = 0;
	size_t own_length = 0;

	if (context->has_modes) {
		update_modes(context, press);
		chord_judge(context, press);
	}
	if (context->steps && press->travel == TRAVEL_DOWN)
		take_steps(context, press);
	if (press_is_in(press, &context->window_controls) && press->travel == TRAVEL_DOWN &&
	    press->route.owner != OWNER_UI && context->waiting.count < MAX_WAITING_PRESSES) {
		own_length = longest_match(context, press);
		wait_us = longest_window_us(context, press, own_length);
	}
	if (!wait_us)
		return take_now(context, press, now_us);

	/* One microsecond more, so that a press which comes just as the window ends is in time. */
	struct waiting_press waiting = { press, now_us, now_us + wait_us + 1, own_length, false };

	context->waiting.items[context->waiting.count++] = waiting;
	timer_set_by(&context->client->contexts->timer, waiting.until_us);
	if (control_is_axis(press->control))
		keep_driving_held(context, press);

	size_t length = longest_complete(context, press);

	if (length && !could_grow(context, press, length))
		fire(context, press, length);

	/* Like a modifier, a press with no binding of its own is not consumed while it is alone. */
	return length || own_length;
}

bool chord_keep(struct context *context, struct press *press, bool inherit)
{
	const struct waiting_press *waiting = find_waiting(context, press);

	return waiting ? waiting->absorbed || waiting->length :
			 keep_active(context, press, inherit);
}

static void stop_driving(struct context *context, const struct press *press)
{
	const struct waiting_press *waiting = find_waiting(context, press);

	if (waiting && !waiting->absorbed)
		decide(context, waiting);
	if (waiting && (waiting = find_waiting(context, press)))
		forget(context, waiting);
	deactivate(context, press);
}

void chord_let_go(struct context *context, const struct press *press)
{
	stop_driving(context, press);
	forget_verdicts(context, press);
}

static uint64_t contexts_holding(const struct client *client, const struct press *press)
{
	return contexts_binding(client->contexts, press) | client->contexts->index.with_windows;
}

void chords_let_go(struct client *client, const struct press *press)
{
	if (!client)
		return;
	FOR_EACH_CONTEXT_IN(client, contexts_holding(client, press), context)
		chord_let_go(context, press);
}

static bool holds_an_action(const struct context *context, const struct press *press)
{
	for (size_t i = 0; i < context->active.count; i++)
		if (context->active.items[i].press == press &&
		    context->actions[context->active.items[i].action].state.change.flags &
			    CHANGE_HELD)
			return true;
	return false;
}

void chords_loosen(struct client *client, const struct press *press)
{
	if (!client)
		return;
	FOR_EACH_CONTEXT_IN(client, contexts_holding(client, press), context) {
		if (context->has_modes && holds_an_action(context, press))
			stop_driving(context, press);
		else
			chord_let_go(context, press);
	}
}

void chords_expire(struct context *context, uint64_t time_us)
{
	for (size_t i = 0; i < context->waiting.count;) {
		const struct waiting_press *waiting = &context->waiting.items[i];

		if (!waiting->absorbed && waiting->until_us <= time_us) {
			decide(context, waiting);
			continue;
		}
		if (!waiting->absorbed)
			timer_set_by(&context->client->contexts->timer, waiting->until_us);
		i++;
	}
}
