#include "engine/handlers.h"

#include <stdio.h>

#include "engine/action/attach.h"
#include "engine/feedback.h"
#include "engine/hotplug.h"
#include "engine/input/kinds.h"
#include "engine/input/pointer-change.h"
#include "engine/model/lights.h"
#include "engine/outbox/monitor.h"
#include "engine/outbox/outbox.h"
#include "engine/route/idle.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/route/route.h"
#include "engine/seat/seat.h"

static bool has_seat(const struct client *client)
{
	return client == client->engine->focus.holder;
}

static void handle_sync(UNUSED struct client *client, UNUSED const void *request,
			UNUSED size_t size)
{
}

static void handle_seat(struct client *client, const void *request, UNUSED size_t size)
{
	seat_request(client, request);
}

static uint32_t focus_changes(const struct client *client, const struct request_state *before,
			      uint64_t epoch_before)
{
	const struct request_state *state = &client->state;
	uint32_t holds = state->holds ^ before->holds;
	bool keyboard = holds & TACT_HOLD_KEYBOARD ||
			focus_keyboard_lease(client, 0).epoch != epoch_before ||
			(state->listener && state->listener != before->listener);

	return (keyboard ? FOCUS_KEYBOARD : 0) | (holds & TACT_HOLD_POINTER ? FOCUS_POINTER : 0);
}

static void handle_state(struct client *client, const void *request, UNUSED size_t size)
{
	struct engine *engine = client->engine;
	const struct request_state *state = request;
	struct request_state before = client->state;
	uint64_t epoch_before = focus_keyboard_lease(client, 0).epoch;

	client->state = *state;
	if (!(client->options.features & FEATURE_RICH_ACTIONS))
		client->state.keyboard_mode &= (1U << LEASE_PLAYER_SHIFT) - 1;
	listen_apply_state(client);
	if (state->width != before.width || state->height != before.height) {
		pointers_resize(&client->pointers, state->width, state->height);
		pointers_announce(client, false);
	}
	if (state->idle_ms != before.idle_ms)
		idle_restart(client);
	if (has_seat(client)) {
		poll_grid_follow_ticks(engine->poll_grid, &client->state.ticks);
		inputs_focus_changed(engine, focus_changes(client, &before, epoch_before));
		route_again(engine);
	}
	if (state->pinned != before.pinned)
		seat_set_pinned(client, state->pinned);
}

static void handle_warp(struct client *client, const void *request, UNUSED size_t size)
{
	const struct request_warp *warp = request;

	pointer_move_to(client, 0, (struct tact_vector){ warp->x, warp->y });
}

static void handle_warp_player(struct client *client, const void *request, UNUSED size_t size)
{
	const struct request_warp_player *warp = request;

	pointer_warp_player(client, warp->player, (struct tact_vector){ warp->x, warp->y });
}

static void handle_blockers(struct client *client, const void *request, size_t size)
{
	const struct request_blockers *blockers = request;

	if (!pointers_set_blockers(&client->pointers, blockers->rects,
				   request_items(size, sizeof(struct tact_rect))))
		outbox_warn(client, "cannot set the blockers: the daemon is out of memory");
}

static void handle_context(struct client *client, const void *request, size_t size)
{
	contexts_attach(client, request, size);
	pointers_announce(client, true);
	if (!has_seat(client))
		return;
	route_again(client->engine);
	inputs_focus_changed(client->engine, FOCUS_CONTEXTS);
}

static void handle_detach(struct client *client, const void *request, UNUSED size_t size)
{
	const struct request_detach *detach = request;

	contexts_detach(client->contexts, detach->id);
	if (has_seat(client))
		route_again(client->engine);
}

static void handle_listen(struct client *client, const void *request, size_t size)
{
	const struct request_listen *listen = request;

	if (listen_apply_list(client, listen->listeners,
			      request_items(size, sizeof(struct wire_listener))) &&
	    has_seat(client))
		inputs_focus_changed(client->engine, FOCUS_KEYBOARD);
}

static void handle_assign(struct client *client, const void *request, UNUSED size_t size)
{
	hotplug_assign(client, request);
}

static void handle_claims(struct client *client, const void *request, size_t size)
{
	const struct request_claims *claims = request;

	hotplug_claim(client, claims->claims, request_items(size, sizeof(struct wire_claim)));
}

static void handle_rumble(struct client *client, const void *request, UNUSED size_t size)
{
	feedback_rumble(client, request);
}

static void handle_force(struct client *client, const void *request, UNUSED size_t size)
{
	feedback_force(client, request);
}

static void handle_lights(struct client *client, const void *request, UNUSED size_t size)
{
	client->lights = *(const struct request_lights *)request;
	lights_review(client->engine);
}

static void handle_hand(struct client *client, const void *request, UNUSED size_t size)
{
	seat_hand(client, request);
}

static void handle_reserve(struct client *client, const void *request, size_t size)
{
	const struct request_reserve *reserve = request;

	reserve_apply(client, reserve->reservations,
		      request_items(size, sizeof(struct wire_reservation)));
}

static void handle_monitor(struct client *client, UNUSED const void *request, UNUSED size_t size)
{
	monitor_start(client);
}

static void (*const handlers[])(struct client *client, const void *request, size_t size) = {
	[REQUEST_SYNC] = handle_sync,	      [REQUEST_SEAT] = handle_seat,
	[REQUEST_STATE] = handle_state,	      [REQUEST_WARP] = handle_warp,
	[REQUEST_LISTEN] = handle_listen,     [REQUEST_WARP_PLAYER] = handle_warp_player,
	[REQUEST_BLOCKERS] = handle_blockers, [REQUEST_CONTEXT] = handle_context,
	[REQUEST_DETACH] = handle_detach,     [REQUEST_ASSIGN] = handle_assign,
	[REQUEST_RUMBLE] = handle_rumble,     [REQUEST_HAND] = handle_hand,
	[REQUEST_RESERVE] = handle_reserve,   [REQUEST_TAP] = handle_monitor,
	[REQUEST_CLAIMS] = handle_claims,     [REQUEST_LIGHTS] = handle_lights,
	[REQUEST_FORCE] = handle_force,
};

void handle_at_poll(struct client *client, const struct request *request, size_t size)
{
	char refusal[80];

	if (request->type < LENGTH(handlers) && handlers[request->type]) {
		handlers[request->type](client, request, size);
		return;
	}
	snprintf(refusal, sizeof(refusal), "the daemon does not know request %u; update tactd",
		 request->type);
	outbox_warn(client, refusal);
}
