#include "engine/route/route.h"

#include "engine/action/action.h"
#include "engine/action/chord.h"
#include "engine/outbox/record.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/route/trace.h"

static enum owner owner_by_focus(const struct client *client, const struct press *press)
{
	enum control_class class = control_class(press->control);

	if (class == CLASS_KEYBOARD &&
	    focus_keyboard_lease(client, device_player(press->device)).epoch &&
	    !(client->state.keyboard_mode & TACT_LEASE_PASS))
		return OWNER_LEASE;
	return focus_host_holds(client, class) ? OWNER_HOST : OWNER_GAME;
}

/* For a press that no client has heard: the next holder of the seat may inherit it. */
static enum owner owner_until_inherited(const struct press *press)
{
	return press_is_inheritable(press) ? OWNER_GAME : OWNER_NOBODY;
}

static bool is_ui_control(const struct context *context, const struct press *press)
{
	return press_is_in(press, &context->ui_controls);
}

static bool is_blocked_click(const struct client *client, const struct press *press)
{
	if (!pointers_blocked(&client->pointers, device_player(press->device)))
		return false;
	FOR_EACH_CONTEXT(client, context)
		if (is_ui_control(context, press) &&
		    audience_hears(&context->audience, press->device))
			return true;
	return false;
}

/* For a press that no reservation or end of idleness has taken. */
static enum owner owner_in_client(struct client *client, const struct press *press)
{
	bool down = press->travel == TRAVEL_DOWN;

	if (!client)
		return owner_until_inherited(press);

	enum owner owner = owner_by_focus(client, press);

	if (owner == OWNER_GAME && is_blocked_click(client, press))
		owner = OWNER_UI;

	if (press->role != PRESS_ORDINARY)
		return owner;

	/* A click on a controls screen's own Cancel button must not become the new binding. */
	bool on_screen = owner == OWNER_UI && control_class(press->control) == CLASS_POINTER &&
			 !listen_wants_clicks(client, press->device);

	/* A listener hears an axis at half its travel, and no action may go down on the way. */
	bool could_press_early =
		!down && client->contexts->index.needs.lowest_threshold < DOWN_FROM;

	if (control_is_part(press->control) || could_press_early)
		return listen_is_on(client, press->device) ? OWNER_NOBODY : owner;
	return down && !on_screen && listen_takes(client, press) ? OWNER_NOBODY : owner;
}

/* A modal context hides a press from those below it, whether or not it binds that. */
static void hide_below_modal(const struct client *client, struct press *press)
{
	FOR_EACH_CONTEXT_IN(client, client->contexts->index.modal, context) {
		int64_t *lowest = &press->route.lowest_rank[audience_side(&context->audience)];

		if (audience_hears(&context->audience, press->device))
			*lowest = MAX(*lowest,
				      context_rank(context->audience.priority, TACT_CONTEXT_MODAL));
	}
}

enum offer { OFFER_PRESS, OFFER_HELD, OFFER_DELTA };

/*
 * Offers a press to each context, from the highest priority down, and returns whether any took it.
 * The client may be NULL.
 */
static bool offer(struct client *client, struct press *press, enum offer what, double delta)
{
	int64_t *lowest = press->route.lowest_rank;
	bool is_taken = false;

	lowest[SIDE_GAME] = lowest[SIDE_HOST] = INT64_MIN;
	if (!client)
		return false;
	hide_below_modal(client, press);
	FOR_EACH_CONTEXT_IN(client, contexts_binding(client->contexts, press), context) {
		const struct audience *audience = &context->audience;
		bool taken = false;

		if (!press_is_in(press, &context->bound))
			continue;
		if (!focus_press_reaches(press, audience))
			chord_let_go(context, press);
		else if (what == OFFER_PRESS)
			taken = chord_take(context, press);
		else if (what == OFFER_DELTA)
			taken = chord_take_delta(context, press, delta);
		else
			taken = chord_keep(context, press, press_is_inheritable(press));

		if (taken && audience->flags & TACT_CONTEXT_CONSUME &&
		    !is_ui_control(context, press))
			lowest[audience_side(audience)] = MAX(lowest[audience_side(audience)],
							      context_rank(audience->priority, 0));
		is_taken |= taken;
	}
	return is_taken;
}

static bool is_intercepted(struct engine *engine, struct press *press)
{
	if (press->travel != TRAVEL_DOWN || press->role != PRESS_ORDINARY)
		return false;
	if (control_is_part(press->control)) {
		const struct press *axis =
			device_find_press(press->device, control_whole(press->control));

		return engine->report.swallowed || (axis && axis->route.owner == OWNER_NOBODY);
	}

	bool taken = reserve_takes(engine, press);

	press->route.lent &= engine->focus.holder && !engine->report.swallowed;
	return taken || engine->report.swallowed;
}

void route_press(struct engine *engine, struct press *press)
{
	press->route.reserver = 0;

	bool intercepted = is_intercepted(engine, press);

	press->order = ++engine->report.press_count;
	press_find_synonyms(press, press->value);
	press->route.owner =
		intercepted ? OWNER_NOBODY : owner_in_client(engine->focus.holder, press);

	bool is_taken = offer(engine->focus.holder, press, OFFER_PRESS, 0);

	if (trace_is_on(engine))
		trace_press(engine, press, intercepted, is_taken);
}

void route_give_back(struct engine *engine, struct press *press)
{
	press->route.lent = false;
	press->route.owner = owner_in_client(engine->focus.holder, press);
	offer(engine->focus.holder, press, OFFER_PRESS, 0);
}

void route_follow_chords(struct engine *engine, const struct press *press)
{
	struct client *client = engine->focus.holder;

	if (!client || !press_is_in(press, &client->contexts->index.needs.chord_controls))
		return;
	if (press_is_in(press, &client->contexts->index.needs.axis_modifiers)) {
		FOR_EACH_PRESS(engine, axis) {
			if (axis == press ||
			    !press_is_in(axis, &client->contexts->index.needs.chord_axes))
				continue;
			chords_loosen(client, axis);
			offer(client, axis, OFFER_PRESS, 0);
		}
	}
	chords_review(client);
}

void route_delta(struct engine *engine, struct device *device, uint16_t control, double delta)
{
	struct client *client = engine->focus.holder;

	if (delta == 0 || listen_takes_delta(client, device, control, delta) ||
	    !(control_set_has(&client->contexts->index.bound, control) || trace_is_on(engine)))
		return;

	struct press press = { .device = device, .control = control };

	press_find_synonyms(&press, delta);
	press.route.owner = owner_by_focus(client, &press);

	bool is_taken = offer(client, &press, OFFER_DELTA, delta);

	if (trace_is_on(engine))
		trace_delta(engine, &press, is_taken);
}

static void route_held(struct engine *engine, struct press *press)
{
	enum owner before = press->route.owner;

	if (before != OWNER_NOBODY) {
		enum owner owner = owner_by_focus(engine->focus.holder, press);
		bool stays =
			owner == OWNER_GAME && (before == OWNER_UI || !press_is_inheritable(press));

		if (!stays)
			press->route.owner = owner;
	}
	record_cancel_if_focus_moved(engine, press);
	offer(engine->focus.holder, press, OFFER_HELD, 0);
}

/* Modes are asked about a press that is inherited only once they have inherited their own controls. */
static void inherit_by_modes(struct engine *engine, struct press *press)
{
	struct client *client = engine->focus.holder;
	uint64_t with_modes =
		client->contexts->index.with_modes & contexts_binding(client->contexts, press);

	if (!with_modes)
		return;
	FOR_EACH_CONTEXT_IN(client, with_modes, context)
		chord_judge(context, press);
	offer(client, press, OFFER_HELD, 0);
	actions_evaluate(engine, CAUSE_ROUTING);
}

void route_inherited(struct engine *engine, struct press *press)
{
	press->order = ++engine->report.press_count;
	press_find_synonyms(press, press->value);
	press->route.owner = owner_until_inherited(press);
	if (!engine->focus.holder)
		return;
	actions_evaluate(engine, CAUSE_PLAYER);
	route_held(engine, press);
	actions_mark_axis(engine->focus.holder, press);
	actions_evaluate(engine, CAUSE_ROUTING);
	inherit_by_modes(engine, press);
}

/* Whether a press of this control would reach the context now, but for consuming contexts. */
static bool could_reach(const struct context *context, struct source source)
{
	const struct client *client = context->client;
	struct press press = {
		.device = device_find(&client->engine->devices, source.device),
		.control = source.control,
		.route.lowest_rank = { INT64_MIN, INT64_MIN },
	};

	if (!press.device)
		return false;
	press.route.owner = owner_by_focus(client, &press);
	hide_below_modal(client, &press);
	return focus_press_reaches(&press, &context->audience);
}

static bool never_reaches(UNUSED const struct context *context, UNUSED struct source source)
{
	return false;
}

void route_end_latches(struct engine *engine)
{
	if (!engine->focus.holder)
		return;
	actions_mark_interrupted(engine->focus.holder, could_reach);
	actions_evaluate(engine, CAUSE_ROUTING);
}

void route_again(struct engine *engine)
{
	if (!engine->focus.holder)
		return;
	FOR_EACH_PRESS(engine, press)
		route_held(engine, press);
	chords_review(engine->focus.holder);
	route_end_latches(engine);
	FOR_EACH_PRESS(engine, press)
		inherit_by_modes(engine, press);
}

void route_withdraw(struct engine *engine)
{
	actions_evaluate(engine, CAUSE_PLAYER);
	FOR_EACH_PRESS(engine, press) {
		record_release(engine, press, TACT_PHASE_CANCEL);
		press->route.lent = false;
		chords_let_go(engine->focus.holder, press);
		if (press->route.owner != OWNER_NOBODY)
			press->route.owner = owner_until_inherited(press);
	}
	sequences_restart(engine->focus.holder);
	actions_mark_interrupted(engine->focus.holder, never_reaches);
	actions_evaluate(engine, CAUSE_ROUTING);
}
