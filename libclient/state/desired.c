#include "libclient/state/desired.h"

#include <errno.h>

#define FOR_EACH_CONTEXT(desired, each) \
	LIST_FOR_EACH(struct desired_context, each, &(desired)->contexts.list, link)

void desired_init(struct desired_state *desired, send_function *send, struct tact *tact)
{
	desired->send = send;
	desired->tact = tact;
	list_init(&desired->contexts.list);
	desired->state.width = DEFAULT_WIDTH;
	desired->state.height = DEFAULT_HEIGHT;
}

void desired_finish(struct desired_state *desired)
{
	free(desired->virtual_devices.items);
}

/* ---- Sending --------------------------------------------------------------------------------- */

/* "body" is a request, whose header this fills in. */
static int send_request(struct desired_state *desired, enum request_type type, void *body,
			size_t size)
{
	struct request *request = body;

	*request = (struct request){ type, ++desired->serial };
	return desired->send(desired->tact, request, size);
}

static int send_list(struct desired_state *desired, enum request_type type, void *body,
		     size_t count, size_t item_size)
{
	return send_request(desired, type, body, sizeof(struct request) + count * item_size);
}

static int send_context(struct desired_state *desired, struct desired_context *context)
{
	struct request_detach detach = { .id = context->id };
	int error = context->state == TACT_CONTEXT_GONE ?
			    send_request(desired, REQUEST_DETACH, &detach, sizeof(detach)) :
			    send_request(desired, REQUEST_CONTEXT, context->request,
					 context->request_size);

	context->sent = !error;
	context->attached |= !error;
	context->serial = desired->serial;
	return error;
}

/* Detaching goes first, to make room under the daemon's limits. */
static int send_contexts(struct desired_state *desired)
{
	int error = 0;

	FOR_EACH_CONTEXT(desired, context)
		if (!error && !context->sent && context->state == TACT_CONTEXT_GONE)
			error = send_context(desired, context);
	FOR_EACH_CONTEXT(desired, context)
		if (!error && !context->sent)
			error = send_context(desired, context);
	return error;
}

static int send_warps(struct desired_state *desired)
{
	for (; desired->warped; desired->warped &= desired->warped - 1) {
		uint32_t player = (uint32_t)__builtin_ctz(desired->warped);
		struct request_warp warp = {
			.x = desired->warps[player].x,
			.y = desired->warps[player].y,
			.player = player,
		};
		int error = send_request(desired, REQUEST_WARP, &warp, sizeof(warp));

		if (error)
			return error;
	}
	return 0;
}

static int send_virtual_devices(struct desired_state *desired)
{
	for (size_t i = 0; i < desired->virtual_devices.count; i++) {
		struct virtual_device *device = &desired->virtual_devices.items[i];
		int error = device->sent ? 0 :
					   send_request(desired, REQUEST_VIRTUAL_ADD,
							&device->request, sizeof(device->request));

		if (error)
			return error;
		device->sent = true;
	}
	return 0;
}

static int send_listeners(struct desired_state *desired)
{
	struct {
		struct request header;
		struct wire_listener list[PLAYER_COUNT];
	} request;
	size_t count = 0;

	for (size_t player = 0; player < PLAYER_COUNT; player++)
		if (desired->listeners[player].id)
			request.list[count++] = desired->listeners[player];
	return send_list(desired, REQUEST_LISTEN, &request, count, sizeof(*request.list));
}

static int send_item(struct desired_state *desired, enum desired_item item)
{
	switch (item) {
	case DESIRED_CONTEXTS:
		return send_contexts(desired);
	case DESIRED_HANDOVER:
		return send_request(desired, REQUEST_HAND, &desired->handover,
				    sizeof(desired->handover));
	case DESIRED_STATE:
		return send_request(desired, REQUEST_STATE, &desired->state,
				    sizeof(desired->state));
	case DESIRED_WARPS:
		return send_warps(desired);
	case DESIRED_BLOCKERS:
		return send_list(desired, REQUEST_BLOCKERS, &desired->blockers,
				 desired->blocker_count, sizeof(struct tact_rect));
	case DESIRED_RESERVATIONS:
		return send_list(desired, REQUEST_RESERVE, &desired->reservations,
				 desired->reservation_count, sizeof(struct wire_reservation));
	case DESIRED_VIRTUAL_DEVICES:
		return send_virtual_devices(desired);
	case DESIRED_LISTENERS:
		return send_listeners(desired);
	case DESIRED_CLAIMS:
		return send_list(desired, REQUEST_CLAIMS, &desired->claims, desired->claim_count,
				 sizeof(struct wire_claim));
	case DESIRED_LIGHTS:
		return send_request(desired, REQUEST_LIGHTS, &desired->lights,
				    sizeof(desired->lights));
	case DESIRED_SEAT:
		return send_request(desired, REQUEST_SEAT, &desired->seat, sizeof(desired->seat));
	}
	return 0;
}

void desired_send(struct desired_state *desired, uint32_t changed)
{
	uint32_t unsent = desired->unsent | changed;
	int error = 0;

	for (uint32_t item = 1; unsent && !error; item <<= 1) {
		if (unsent & item)
			error = send_item(desired, item);
		if (!error)
			unsent &= ~item;
	}
	desired->unsent = error == -EAGAIN ? unsent : 0;
}

int desired_send_once(struct desired_state *desired, struct request *request, size_t size)
{
	desired_flush(desired);

	int error = desired->unsent ? -EAGAIN : send_request(desired, request->type, request, size);

	if (error == -EAGAIN)
		return fail(error, "tactd is not taking requests from this client just now");
	return error ? fail(error, "there is no connection to tactd") : 0;
}

/* ---- From one daemon to the next ------------------------------------------------------------- */

static void remember_seat(struct request_seat *seat, const struct client_status *status)
{
	if (status->seat == TACT_STATUS_NOT_REQUESTED || status->seat == TACT_STATUS_LAPSED ||
	    status->seat == TACT_STATUS_EMERGENCY) {
		seat->flags = 0;
		return;
	}
	seat->flags =
		SEAT_WANTED | SEAT_RESTORED | (status->seat == TACT_STATUS_FOCUSED ? SEAT_HELD : 0);
	seat->since_us = status->seat_since_us;
	seat->vt = (uint32_t)MIN(status->vt, MAX_VT);
}

/* A request that the lost daemon never confirmed goes to the next one unchanged. */
void desired_handle_disconnect(struct desired_state *desired, const struct session *session)
{
	if (session_has_applied(session, desired->handover.header.serial)) {
		desired->handover.pid = session->last_status.handover_pid;
		desired->handover.since_us = session->last_status.handover_since_us;
	}
	if (!(desired->unsent & DESIRED_SEAT) &&
	    session_has_applied(session, desired->seat.header.serial))
		remember_seat(&desired->seat, &session->last_status);
	desired_contexts_handle_disconnect(&desired->contexts);
	desired->unsent = 0;
}

/* A player's warp that no daemon has had yet stays as it is. */
static void warp_to_last_places(struct desired_state *desired, const struct pointer_set *pointers)
{
	desired->warped &= ~1U;
	for (uint32_t player = 0; player < (pointers->split ? PLAYER_COUNT : 1); player++) {
		struct pointer_change pointer = pointer_set_get(pointers, player, false);

		if (!(desired->warped >> player & 1))
			desired->warps[player] = (struct tact_vector){ pointer.x, pointer.y };
		desired->warped |= 1U << player;
	}
}

void desired_send_all(struct desired_state *desired, const struct pointer_set *pointers)
{
	uint32_t items = DESIRED_CONTEXTS | DESIRED_STATE | DESIRED_WARPS |
			 DESIRED_VIRTUAL_DEVICES | DESIRED_LISTENERS;

	if (desired->handover.pid && desired->state.pinned)
		items |= DESIRED_HANDOVER;
	if (desired->blocker_count)
		items |= DESIRED_BLOCKERS;
	if (desired->reservation_count)
		items |= DESIRED_RESERVATIONS;
	if (desired->claim_count)
		items |= DESIRED_CLAIMS;
	if (desired->lights.players)
		items |= DESIRED_LIGHTS;
	if (desired->seat.flags)
		items |= DESIRED_SEAT;
	FOR_EACH_CONTEXT(desired, context)
		context->sent = !context->table || context->state == TACT_CONTEXT_GONE;
	for (size_t i = 0; i < desired->virtual_devices.count; i++)
		desired->virtual_devices.items[i].sent = false;
	warp_to_last_places(desired, pointers);
	desired_send(desired, items);
}
