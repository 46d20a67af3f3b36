#include "engine/requests.h"

#include <errno.h>
#include <stdio.h>

#include "engine/action/attach.h"
#include "engine/devices.h"
#include "engine/feedback.h"
#include "engine/input/input.h"
#include "engine/model/state.h"
#include "engine/outbox/monitor.h"
#include "engine/outbox/motion.h"
#include "engine/outbox/outbox.h"
#include "engine/route/activity.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/route/route.h"
#include "engine/route/trace.h"
#include "engine/seat.h"

/* ---- What each request does ------------------------------------------------------------------ */

static bool has_seat(const struct client *client)
{
	return client == client->engine->focus.holder;
}

static uint32_t focus_changes(const struct client *client, const struct request_state *before,
			      uint64_t epoch_before)
{
	const struct request_state *state = &client->state;
	uint32_t holds = state->holds ^ before->holds;
	bool keyboard = holds & TACT_HOLD_KEYBOARD ||
			focus_keyboard_lease(client, 0).epoch != epoch_before ||
			memcmp(state->editors, before->editors, sizeof(state->editors)) != 0;

	return (keyboard ? FOCUS_KEYBOARD : 0) | (holds & TACT_HOLD_POINTER ? FOCUS_POINTER : 0);
}

static void apply_state(struct client *client, const struct request_state *state)
{
	struct engine *engine = client->engine;
	struct request_state before = client->state;
	uint64_t epoch_before = focus_keyboard_lease(client, 0).epoch;

	client->state = *state;
	client->pointers.captured =
		state->capture & TACT_CAPTURE_POINTER && !focus_host_holds(client, CLASS_POINTER);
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

static void apply_warp(struct client *client, const struct request_warp *warp)
{
	struct tact_vector position = { warp->x, warp->y };

	if (warp->player)
		pointer_warp_player(client, warp->player, position);
	else
		pointer_move_to(client, 0, position);
}

static void apply_blockers(struct client *client, const struct tact_rect *rects, size_t count)
{
	if (!pointers_set_blockers(&client->pointers, rects, count))
		outbox_warn(client, "cannot set the blockers: the daemon is out of memory");
}

static void apply_context(struct client *client, const struct request_context *request)
{
	contexts_attach(client, request);
	pointers_announce(client, true);
	if (!has_seat(client))
		return;
	route_again(client->engine);
	inputs_focus_changed(client->engine, FOCUS_CONTEXTS);
}

static void apply_detach(struct client *client, const struct request_detach *request)
{
	contexts_detach(client->contexts, request->id);
	if (has_seat(client))
		route_again(client->engine);
}

static void apply_listeners(struct client *client, const struct wire_listener *specs, size_t count)
{
	if (listen_apply(client, specs, count) && has_seat(client))
		inputs_focus_changed(client->engine, FOCUS_KEYBOARD);
}

/* Returns false for a request that is not the engine's. request_fault() has passed it. */
static bool apply(struct client *client, const struct request *request, size_t size)
{
	const void *body = request, *items = request + 1;

	switch ((enum request_type)request->type) {
	case REQUEST_SYNC:
		return true;
	case REQUEST_SEAT:
		seat_request(client, body);
		return true;
	case REQUEST_STATE:
		apply_state(client, body);
		return true;
	case REQUEST_WARP:
		apply_warp(client, body);
		return true;
	case REQUEST_BLOCKERS:
		apply_blockers(client, items, request_items(size, sizeof(struct tact_rect)));
		return true;
	case REQUEST_CONTEXT:
		apply_context(client, body);
		return true;
	case REQUEST_DETACH:
		apply_detach(client, body);
		return true;
	case REQUEST_LISTEN:
		apply_listeners(client, items, request_items(size, sizeof(struct wire_listener)));
		return true;
	case REQUEST_ASSIGN:
		devices_assign(client, body);
		return true;
	case REQUEST_CLAIMS:
		devices_claim(client, items, request_items(size, sizeof(struct wire_claim)));
		return true;
	case REQUEST_RUMBLE:
		feedback_rumble(client, body);
		return true;
	case REQUEST_FORCE:
		feedback_force(client, body);
		return true;
	case REQUEST_LIGHTS:
		client->lights = *(const struct request_lights *)body;
		lights_review(client->engine);
		if (client->lights.own_leds)
			keyboard_review_leds(client->engine);
		return true;
	case REQUEST_HAND:
		seat_hand(client, body);
		return true;
	case REQUEST_RESERVE:
		reserve_apply(client, items, request_items(size, sizeof(struct wire_reservation)));
		return true;
	case REQUEST_MONITOR:
		monitor_start(client);
		return true;
	case REQUEST_TRACE:
		list_set_member(&client->engine->tracers, &client->trace_link, true);
		return true;
	case REQUEST_TELL:
		trace_tell(client, body);
		return true;
	case REQUEST_LIST_DEVICES:
		outbox_open(client)->devices_asked_for = true;
		return true;
	case REQUEST_HELLO:
	case REQUEST_QUERY:
	case REQUEST_VIRTUAL_ADD:
	case REQUEST_VIRTUAL_REMOVE:
	case REQUEST_VIRTUAL_INPUT:
		break;
	}
	return false;
}

static void apply_or_refuse(struct client *client, const struct request *request, size_t size)
{
	char refusal[80];

	motion_end_streak(client);
	if (apply(client, request, size))
		return;
	snprintf(refusal, sizeof(refusal), "the daemon does not know request %u; update tactd",
		 request->type);
	outbox_warn(client, refusal);
}

/* ---- Waiting for the start of a poll --------------------------------------------------------- */

#define MAX_WAITING 128

struct waiting_request {
	struct list link;
	size_t size;
	alignas(8) unsigned char bytes[];
};

void request_queue_init(struct request_queue *queue, struct client *client)
{
	*queue = (struct request_queue){ .client = client };
	list_init(&queue->waiting);
}

void request_queue_finish(struct request_queue *queue)
{
	list_remove(&queue->link);
	LIST_FOR_EACH_SAFE(struct waiting_request, waiting, &queue->waiting, link)
		free(waiting);
}

/* A poll begins with its first input. The ring must also have room for a refusal. */
static bool is_between_polls(struct outbox *outbox)
{
	return (!outbox_is_open(outbox) || (outbox->input_us == NEVER && !outbox->stalled)) &&
	       ring_has_room(&outbox->ring, sizeof(struct entry_text), sizeof(struct entry_text));
}

static void apply_waiting(struct request_queue *queue)
{
	struct client *client = queue->client;

	client->engine->poll_grid->applying_requests = true;
	LIST_FOR_EACH_SAFE(struct waiting_request, waiting, &queue->waiting, link) {
		const struct request *request = (const struct request *)waiting->bytes;
		bool can_apply = is_between_polls(client->outbox);

		outbox_open(client);
		if (!can_apply)
			break;
		queue->serial = request->serial;
		apply_or_refuse(client, request, waiting->size);
		list_remove(&waiting->link);
		queue->count--;
		free(waiting);
	}
	client->engine->poll_grid->applying_requests = false;
	list_set_member(&client->engine->request_queues, &queue->link, queue->count > 0);
}

void requests_apply_waiting(struct engine *engine)
{
	LIST_FOR_EACH_SAFE(struct request_queue, queue, &engine->request_queues, link)
		apply_waiting(queue);
}

bool engine_accepts_requests(const struct client *client)
{
	return !client->outbox->stalled && client->requests->count < MAX_WAITING;
}

int engine_request(struct client *client, const struct request *request, size_t size)
{
	struct waiting_request *waiting = malloc(sizeof(*waiting) + size);

	if (!waiting)
		return -ENOMEM;
	waiting->size = size;
	memcpy(waiting->bytes, request, size);
	list_append(&client->requests->waiting, &waiting->link);
	client->requests->count++;
	apply_waiting(client->requests);
	return 0;
}
