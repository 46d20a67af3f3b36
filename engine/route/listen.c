#include "engine/route/listen.h"

#include <math.h>

#include "engine/outbox/outbox.h"

/* A deliberate sweep goes this far within the window; jitter and a nudged desk do not. */
#define SWEEP_COUNTS 150
#define SWEEP_DETENTS 2
#define SWEEP_WINDOW_US (500 * US_PER_MS)

/* A raw axis that rests further out than this is a pedal or a lever, and not a stick. */
#define RESTS_AT_END 0.75F

static bool is_active(const struct listeners *listeners, size_t player)
{
	return listeners->active >> player & 1;
}

static void finish(struct client *client, struct listener *listener, enum tact_listen_state state)
{
	uint32_t bit = 1U << (listener - client->listeners->items);

	listener->result.state = state;
	listener->outcome = listener->result;
	client->listeners->active &= ~bit;
	client->listeners->unpublished |= bit;
	outbox_open_for_edge(client);
}

static void on_timer(void *data)
{
	struct client *client = data;
	struct listeners *listeners = client->listeners;

	for (size_t player = 0; player < PLAYER_COUNT; player++) {
		struct listener *listener = &listeners->items[player];

		if (is_active(listeners, player) &&
		    listener->until_us <= client->engine->clock.now_us)
			finish(client, listener, TACT_LISTEN_CANCELLED);
		else if (is_active(listeners, player))
			timer_set_by(&listeners->timer, listener->until_us);
	}
}

void listeners_init(struct listeners *listeners, struct client *client)
{
	timer_init(&listeners->timer, &client->engine->clock, PRIORITY_LISTEN, on_timer, client);
}

void listeners_finish(struct listeners *listeners)
{
	timer_set(&listeners->timer, NEVER);
}

static bool player_has_device(const struct device_table *devices, uint32_t player)
{
	for (size_t i = 0; i < devices->count; i++)
		if (!device_is_text_only(devices->items[i]) &&
		    hears_player(player, 0, device_player(devices->items[i])))
			return true;
	return false;
}

void listen_review(struct client *client)
{
	if (!client || client != client->engine->focus.holder)
		return;
	for (size_t player = 0; client->listeners->active >> player; player++) {
		struct listener *listener = &client->listeners->items[player];

		if (!is_active(client->listeners, player))
			continue;

		bool has_device =
			player_has_device(&client->engine->devices, listener->spec.player);

		if (listener->has_device && !has_device)
			finish(client, listener, TACT_LISTEN_CANCELLED);
		listener->has_device = has_device;
	}
}

static bool replace(struct client *client, size_t player, struct wire_listener spec)
{
	struct engine *engine = client->engine;
	struct listener *listener = &client->listeners->items[player];

	if (spec.id == listener->spec.id)
		return false;
	if (is_active(client->listeners, player))
		finish(client, listener, TACT_LISTEN_CANCELLED);
	if (!spec.id)
		return false;
	*listener = (struct listener){
		.spec = spec,
		.until_us = spec.timeout_ms ? engine->clock.now_us + spec.timeout_ms * US_PER_MS :
					      NEVER,
		.result = { .listener = spec.id, .player = spec.player, .scale = 1 },
		.outcome = listener->outcome,
	};
	client->listeners->active |= 1U << player;
	timer_set_by(&client->listeners->timer, listener->until_us);
	for (size_t i = 0; client == engine->focus.holder && i < engine->devices.count; i++)
		if (hears_player(spec.player, TACT_CONTEXT_SHARED,
				 device_player(engine->devices.items[i])))
			axes_settle(&engine->devices.items[i]->axes);
	listen_review(client);
	return true;
}

bool listen_apply(struct client *client, const struct wire_listener *specs, size_t count)
{
	struct wire_listener wanted[PLAYER_COUNT] = { 0 };
	bool started = false;

	for (size_t i = 0; i < count; i++)
		wanted[specs[i].player] = specs[i];
	for (size_t player = 0; player < PLAYER_COUNT; player++)
		started |= replace(client, player, wanted[player]);
	return started;
}

/* The listener of the device's own player, else the oldest that hears it, else NULL. */
static struct listener *listener_of(const struct client *client, const struct device *device)
{
	struct listener *found = NULL;

	for (size_t player = 0; client->listeners->active >> player; player++) {
		struct listener *listener = &client->listeners->items[player];
		const struct wire_listener *spec = &listener->spec;
		uint32_t shared = spec->flags & TACT_LISTEN_OWN_DEVICES ? 0 : TACT_CONTEXT_SHARED;

		if (!is_active(client->listeners, player) || device_is_text_only(device) ||
		    !hears_player(spec->player, shared, device_player(device)))
			continue;
		if (spec->player && spec->player == device_player(device))
			return listener;
		if (!found || spec->id < found->spec.id)
			found = listener;
	}
	return found;
}

bool listen_is_on(const struct client *client, const struct device *device)
{
	return client->listeners->active && listener_of(client, device);
}

bool listen_wants_clicks(const struct client *client, const struct device *device)
{
	const struct listener *listener = listener_of(client, device);

	return listener && listener->spec.flags & TACT_LISTEN_CLICKS;
}

/* Adds a control to the result. Only after a key or a button can more of a chord follow. */
static void collect(struct client *client, struct listener *listener, const struct device *device,
		    uint16_t control, double value)
{
	struct entry_heard *result = &listener->result;
	struct chord *chord = &result->chord;

	if (chord_has(chord, control))
		return;
	if (listener->spec.flags & TACT_LISTEN_MODELS)
		result->models[chord->length] = device_model(device);
	chord->controls[chord->length++] = control;
	result->scale = value < 0 ? -1 : 1;
	if (!(listener->spec.flags & TACT_LISTEN_CHORDS) || chord->length == TACT_MAX_CHORD ||
	    !control_is_button(control))
		finish(client, listener, TACT_LISTEN_HEARD);
}

/* The part of an axis that the player means, or 0 if a pedal is only going back to its rest. */
static uint16_t part_meant(const struct engine *engine, const struct press *press)
{
	uint16_t control = press->control;
	bool is_raw = control_traits(control)->family == FAMILY_ABS;
	float rest = is_raw ? axes_rest(&press->device->axes, control, engine->clock.now_us) : 0;

	if (fabsf(rest) < RESTS_AT_END)
		return control_is_one_sided(control) ?
			       control :
			       control_part(control, press->value < 0 ? PART_NEG : PART_POS);
	if (rest * press->value > 0)
		return 0;
	return control_part(control, rest < 0 ? PART_FULL : PART_INV);
}

bool listen_takes(struct client *client, const struct press *press)
{
	struct listener *listener = listener_of(client, press->device);

	if (!listener)
		return false;

	const struct wire_listener *spec = &listener->spec;

	if ((press->control == KEY_ESC && !(spec->flags & TACT_LISTEN_ESCAPE)) ||
	    (spec->cancel && press_is(press, spec->cancel))) {
		finish(client, listener, TACT_LISTEN_CANCELLED);
	} else if (spec->flags & TACT_LISTEN_PARTS && control_is_axis(press->control)) {
		uint16_t part = part_meant(client->engine, press);

		if (part)
			collect(client, listener, press->device, part, 1);
	} else {
		collect(client, listener, press->device, press->control, press->value);
	}
	return true;
}

bool listen_takes_delta(struct client *client, const struct device *device, uint16_t control,
			double delta)
{
	struct listener *listener = client->listeners->active ? listener_of(client, device) : NULL;
	uint64_t now_us = client->engine->clock.now_us;
	size_t axis = control - (size_t)TACT_REL;

	if (!listener || !(listener->spec.flags & TACT_LISTEN_MOTION) || axis >= REL_CNT)
		return false;
	if (now_us - listener->sweep_us > SWEEP_WINDOW_US) {
		memset(listener->sweep, 0, sizeof(listener->sweep));
		listener->sweep_us = now_us;
	}
	listener->sweep[axis] += delta;
	if (fabs(listener->sweep[axis]) >= (axis <= REL_RZ ? SWEEP_COUNTS : SWEEP_DETENTS))
		collect(client, listener, device, control, listener->sweep[axis]);
	return true;
}

void listen_release(struct engine *engine, const struct press *press, bool cancelled)
{
	struct client *client = engine->focus.holder;
	struct listener *listener = client ? listener_of(client, press->device) : NULL;

	if (!listener || !chord_has(&listener->result.chord, press->control))
		return;
	if (cancelled)
		listener->result.chord = (struct chord){ 0 };
	else
		finish(client, listener, TACT_LISTEN_HEARD);
}

void listen_interrupt(struct client *client)
{
	for (size_t player = 0; client->listeners->active >> player; player++)
		client->listeners->items[player].result.chord = (struct chord){ 0 };
}

void listen_publish(struct client *client)
{
	struct listeners *listeners = client->listeners;

	for (; listeners->unpublished; listeners->unpublished &= listeners->unpublished - 1) {
		struct listener *listener =
			&listeners->items[__builtin_ctz(listeners->unpublished)];
		struct entry_heard *entry =
			outbox_write_entry(client->outbox, ENTRY_HEARD, sizeof(*entry));

		listener->outcome.header = entry->header;
		*entry = listener->outcome;
	}
}
