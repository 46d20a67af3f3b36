#include "engine/route.h"

#include "engine/action.h"
#include "engine/chord.h"
#include "engine/hotkey.h"
#include "engine/listen.h"
#include "engine/pointer.h"
#include "engine/record.h"
#include "engine/reserve.h"

bool route_host_holds(const struct client *client, enum control_class class)
{
	return (class == CLASS_KEYBOARD && client->state.holds & TACT_HOLD_KEYBOARD) ||
	       (class == CLASS_POINTER && client->state.holds & TACT_HOLD_POINTER);
}

struct keyboard_lease route_keyboard_lease(const struct client *client)
{
	bool shut_out = route_host_holds(client, CLASS_KEYBOARD) &&
			!(client->state.keyboard_mode & TACT_LEASE_HOST);

	return shut_out ? (struct keyboard_lease){ 0 } : client->state.keyboard;
}

/* A pointer button means something only where it was pressed, so it is never inherited. */
static bool is_inheritable(const struct press *press)
{
	return control_class(press->control) != CLASS_POINTER;
}

static enum owner owner_by_focus(const struct client *client, const struct press *press)
{
	enum control_class class = control_class(press->control);

	if (class == CLASS_KEYBOARD && route_keyboard_lease(client).epoch &&
	    !(client->state.keyboard_mode & TACT_LEASE_PASS))
		return OWNER_LEASE;
	return route_host_holds(client, class) ? OWNER_HOST : OWNER_GAME;
}

static bool is_ui_control(const struct context *context, const struct press *press)
{
	return control_set_has(&context->ui_controls, press->control) ||
	       control_set_has(&context->ui_controls, press->alias);
}

static bool is_blocked_click(const struct client *client, const struct press *press)
{
	for (size_t i = 0; i < client->context_count; i++) {
		const struct context *context = client->contexts[i];

		if (is_ui_control(context, press) &&
		    hears_player(context->player, context->flags,
				 press->device->info.public.player))
			return pointer_is_blocked(client);
	}
	return false;
}

static enum owner first_owner(struct engine *engine, struct press *press)
{
	struct client *client = engine->holder;
	bool down = press->travel == TRAVEL_DOWN;

	if (down && (hotkey_takes(engine, press) || reserve_takes(engine, press) || engine->waking))
		return OWNER_NOBODY;
	if (!client)
		return is_inheritable(press) ? OWNER_GAME : OWNER_NOBODY;

	enum owner owner = owner_by_focus(client, press);

	if (owner == OWNER_GAME && is_blocked_click(client, press))
		owner = OWNER_UI;

	/* A controls screen's own Cancel button must not bind itself. */
	bool on_screen = owner == OWNER_UI && control_class(press->control) == CLASS_POINTER;

	return down && !on_screen && listen_takes(client, press) ? OWNER_NOBODY : owner;
}

bool route_reaches(const struct press *press, const struct context *context)
{
	const struct device_info *device = &press->device->info;
	enum side side = context_side(context);

	if (press->owner == OWNER_NOBODY || press->owner == OWNER_LEASE ||
	    (press->owner == OWNER_HOST && side == SIDE_GAME))
		return false;
	return !(device->options & DEVICE_TEXT_ONLY) &&
	       hears_player(context->player, context->flags, device->public.player) &&
	       context->priority >= press->lowest_priority[side];
}

enum offer { OFFER_PRESS, OFFER_HELD, OFFER_DELTA };

/* Offers a press to each context, from the highest priority down. */
static void offer(struct client *client, struct press *press, enum offer what, double delta)
{
	press->lowest_priority[SIDE_GAME] = press->lowest_priority[SIDE_HOST] = INT64_MIN;
	for (size_t i = 0; client && i < client->context_count; i++) {
		struct context *context = client->contexts[i];
		bool taken = false;

		if (!route_reaches(press, context))
			chord_let_go(context, press);
		else if (what == OFFER_PRESS)
			taken = chord_take(context, press);
		else if (what == OFFER_DELTA)
			taken = chord_take_delta(context, press, delta);
		else
			taken = chord_keep(context, press, is_inheritable(press));

		if (taken && context->flags & TACT_CONTEXT_CONSUME &&
		    !is_ui_control(context, press))
			press->lowest_priority[context_side(context)] = context->priority;
	}
}

void route_press(struct engine *engine, struct press *press)
{
	press->owner = first_owner(engine, press);
	offer(engine->holder, press, OFFER_PRESS, 0);
}

void route_delta(struct engine *engine, struct device *device, uint16_t control, double delta)
{
	struct client *client = engine->holder;
	struct press press = { .device = device, .control = control };

	if (delta == 0 || listen_takes_delta(client, device, control, delta) ||
	    !control_set_has(&client->bound, control))
		return;
	press.owner = owner_by_focus(client, &press);
	offer(client, &press, OFFER_DELTA, delta);
}

static void reconsider(struct engine *engine, struct press *press)
{
	if (press->owner != OWNER_NOBODY) {
		enum owner owner = owner_by_focus(engine->holder, press);
		bool stays =
			owner == OWNER_GAME && (press->owner == OWNER_UI || !is_inheritable(press));

		if (!stays)
			press->owner = owner;
	}
	record_reconsider(engine, press);
	offer(engine->holder, press, OFFER_HELD, 0);
}

void route_inherited(struct engine *engine, struct press *press)
{
	press->owner = is_inheritable(press) ? OWNER_GAME : OWNER_NOBODY;
	if (!engine->holder)
		return;
	actions_settle(engine, CAUSE_PLAYER);
	reconsider(engine, press);
	actions_mark_axis(engine->holder, press);
	actions_settle(engine, CAUSE_ROUTING);
}

void route_again(struct engine *engine)
{
	if (!engine->holder)
		return;
	FOR_EACH_PRESS(engine, press)
		reconsider(engine, press);
	actions_settle(engine, CAUSE_ROUTING);
}

void route_withdraw(struct engine *engine)
{
	actions_settle(engine, CAUSE_PLAYER);
	FOR_EACH_PRESS(engine, press) {
		record_release(engine, press, TACT_PHASE_CANCEL);
		chords_let_go(engine->holder, press);
		if (press->owner != OWNER_NOBODY)
			press->owner = is_inheritable(press) ? OWNER_GAME : OWNER_NOBODY;
	}
	actions_settle(engine, CAUSE_ROUTING);
}
