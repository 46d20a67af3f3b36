#include "engine/route/listen.h"

#include <math.h>

#include "engine/outbox/outbox.h"

/* A deliberate sweep goes this far within the window; jitter and a nudged desk do not. */
#define SWEEP_COUNTS 150
#define SWEEP_DETENTS 2
#define SWEEP_WINDOW_US (500 * US_PER_MS)

static void finish(struct client *client, enum tact_listen_state state)
{
	client->listener->active = false;
	client->listener->result.state = state;
	client->listener->outcome = client->listener->result;
	client->listener->outcome_is_new = true;
	outbox_open_for_input(client);
}

static bool player_has_device(const struct client *client)
{
	const struct device_table *devices = &client->engine->devices;

	for (size_t i = 0; i < devices->count; i++)
		if (!device_is_text_only(devices->items[i]) &&
		    hears_player(client->state.listen_player, 0, device_player(devices->items[i])))
			return true;
	return false;
}

void listen_review(struct client *client)
{
	if (!client || client != client->engine->focus.holder || !client->listener->active)
		return;

	bool has_device = player_has_device(client);

	if (client->listener->has_device && !has_device)
		finish(client, TACT_LISTEN_CANCELLED);
	client->listener->has_device = has_device;
}

void listen_apply(struct client *client)
{
	struct listener *listener = client->listener;
	uint64_t id = client->state.listener;

	if (id == listener->result.listener)
		return;
	if (listener->active)
		finish(client, TACT_LISTEN_CANCELLED);
	if (id)
		*listener = (struct listener){
			.active = true,
			.result = { .listener = id, .scale = 1 },
			.outcome = listener->outcome,
			.outcome_is_new = listener->outcome_is_new,
		};
	listen_review(client);
}

bool listen_is_on(const struct client *client, const struct device *device)
{
	return client->listener->active && !device_is_text_only(device) &&
	       hears_player(client->state.listen_player, TACT_CONTEXT_SHARED,
			    device_player(device));
}

/* Only a key or a button can wait for more of a chord. */
static void collect(struct client *client, uint16_t control, double value)
{
	struct chord *chord = &client->listener->result.chord;

	if (chord_has(chord, control))
		return;
	chord->controls[chord->length++] = control;
	client->listener->result.scale = value < 0 ? -1 : 1;
	if (!(client->state.listen_flags & TACT_LISTEN_CHORDS) || chord->length == TACT_MAX_CHORD ||
	    !control_is_button(control))
		finish(client, TACT_LISTEN_HEARD);
}

bool listen_takes(struct client *client, const struct press *press)
{
	if (!listen_is_on(client, press->device))
		return false;
	if (press->control == KEY_ESC && !(client->state.listen_flags & TACT_LISTEN_ESCAPE))
		finish(client, TACT_LISTEN_CANCELLED);
	else
		collect(client, press->control, press->value);
	return true;
}

bool listen_takes_delta(struct client *client, const struct device *device, uint16_t control,
			double delta)
{
	struct listener *listener = client->listener;
	size_t axis = control - (size_t)TACT_REL;

	if (!listen_is_on(client, device) || !(client->state.listen_flags & TACT_LISTEN_MOTION))
		return false;
	if (client->engine->clock.now_us - listener->sweep_us > SWEEP_WINDOW_US) {
		memset(listener->sweep, 0, sizeof(listener->sweep));
		listener->sweep_us = client->engine->clock.now_us;
	}
	listener->sweep[axis] += delta;
	if (fabs(listener->sweep[axis]) >= (axis <= REL_RZ ? SWEEP_COUNTS : SWEEP_DETENTS))
		collect(client, control, listener->sweep[axis]);
	return true;
}

void listen_release(struct engine *engine, const struct press *press, bool cancelled)
{
	struct client *client = engine->focus.holder;

	if (!client || !listen_is_on(client, press->device) ||
	    !chord_has(&client->listener->result.chord, press->control))
		return;
	if (cancelled)
		listen_interrupt(client);
	else
		finish(client, TACT_LISTEN_HEARD);
}

void listen_interrupt(struct client *client)
{
	client->listener->result.chord = (struct chord){ 0 };
}

void listen_publish(struct client *client)
{
	struct listener *listener = client->listener;

	if (!listener->outcome_is_new)
		return;

	struct entry_heard *entry = outbox_write_entry(client->outbox, ENTRY_HEARD, sizeof(*entry));

	listener->outcome.header = entry->header;
	*entry = listener->outcome;
	listener->outcome_is_new = false;
}
