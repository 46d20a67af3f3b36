#include "engine/client.h"

#include <errno.h>

#include "engine/context.h"
#include "engine/device.h"
#include "engine/idle.h"
#include "engine/keyboard.h"
#include "engine/listen.h"
#include "engine/pointer.h"
#include "engine/poll.h"
#include "engine/publish.h"
#include "engine/reserve.h"
#include "engine/route.h"
#include "engine/seat.h"
#include "engine/tap.h"
#include "engine/touch.h"

#define MAX_PENDING 128

struct pending {
	struct pending *next;
	size_t size;
	alignas(8) unsigned char request[];
};

void client_set_listed(struct client *client, enum client_list list, bool listed)
{
	struct client **link = &client->engine->lists[list];

	if (client->listed[list] == listed)
		return;
	client->listed[list] = listed;
	if (listed) {
		client->next[list] = *link;
		*link = client;
		return;
	}
	while (*link != client)
		link = &(*link)->next[list];
	*link = client->next[list];
}

struct client *engine_add_client(struct engine *engine, const struct client_options *options)
{
	struct client *client = malloc(sizeof(*client));

	if (!client)
		return NULL;
	*client = (struct client){
		.engine = engine,
		.options = *options,
		.ring = { .ring = options->ring, .cursor = options->cursor },
		.pending_end = &client->pending,
		.state = { .width = DEFAULT_WIDTH, .height = DEFAULT_HEIGHT },
		.x = DEFAULT_WIDTH / 2.0,
		.y = DEFAULT_HEIGHT / 2.0,
	};
	client_set_listed(client, LIST_ALL, true);
	poll_open(client)->labels_changed = true;
	seat_welcome(client);
	return client;
}

static struct pending *take_pending(struct client *client)
{
	struct pending *pending = client->pending;

	client->pending = pending->next;
	if (--client->pending_count == 0) {
		client->pending_end = &client->pending;
		client_set_listed(client, LIST_PENDING, false);
	}
	return pending;
}

void engine_remove_client(struct client *client)
{
	client_set_listed(client, LIST_PINNERS, false);
	seat_request(client, &(struct request_seat){ 0 });

	while (client->pending)
		free(take_pending(client));
	for (enum client_list list = 0; list < LIST_COUNT; list++)
		client_set_listed(client, list, false);
	for (size_t i = 0; i < client->context_count; i++)
		context_destroy(client->contexts[i]);
	poll_finish(client);
	free(client->blockers);
	free(client->reservations);
	free(client);
}

void engine_warn(struct client *client, const char *text)
{
	publish_text(client, ENTRY_WARNING, text);
}

static void reroute(struct client *client)
{
	if (client == client->engine->holder)
		route_again(client->engine);
}

static void apply_state(struct client *client, const struct request_state *state)
{
	struct engine *engine = client->engine;
	struct request_state before = client->state;
	uint64_t epoch = route_keyboard_lease(client).epoch;

	client->state = *state;
	listen_apply(client);
	if (state->width != before.width || state->height != before.height)
		pointer_warp(client, client->x * state->width / before.width,
			     client->y * state->height / before.height);
	if (state->idle_ms != before.idle_ms)
		idle_restart(client);
	if (client == engine->holder) {
		if (epoch != route_keyboard_lease(client).epoch ||
		    (state->holds ^ before.holds) & TACT_HOLD_KEYBOARD ||
		    (state->listener && state->listener != before.listener))
			keyboard_interrupt(engine);
		poll_schedule_tick(engine);
		touch_reconsider(engine);
		route_again(engine);
	}
	if (state->pinned != before.pinned) {
		client_set_listed(client, LIST_PINNERS, state->pinned);
		seat_review(engine);
	}
}

static void apply_blockers(struct client *client, const struct tact_rect *rects, size_t count)
{
	struct tact_rect *blockers = reallocarray(client->blockers, count + 1, sizeof(*rects));

	if (!blockers) {
		engine_warn(client, "cannot set the blockers: the daemon is out of memory");
		return;
	}
	client->blockers = memcpy(blockers, rects, count * sizeof(*rects));
	client->blocker_count = count;
}

static void apply_context(struct client *client, const struct request_context *request)
{
	const char *refusal = context_apply(client, request);
	struct entry_text *entry = refusal ? publish_text(client, ENTRY_REFUSAL, refusal) : NULL;

	if (entry) {
		entry->context = request->id;
		entry->serial = request->header.serial;
	}
	reroute(client);
}

static void apply(struct client *client, const struct request *request, size_t size)
{
	const void *body = request;

	poll_open(client);
	client->serial = request->serial;
	switch (request->type) {
	case REQUEST_SEAT:
		seat_request(client, body);
		break;
	case REQUEST_STATE:
		apply_state(client, body);
		break;
	case REQUEST_WARP:
		pointer_warp(client, ((const struct request_warp *)body)->x,
			     ((const struct request_warp *)body)->y);
		break;
	case REQUEST_BLOCKERS:
		apply_blockers(client, ((const struct request_blockers *)body)->rects,
			       request_items(size, sizeof(struct tact_rect)));
		break;
	case REQUEST_CONTEXT:
		apply_context(client, body);
		break;
	case REQUEST_DETACH:
		context_detach(client, ((const struct request_detach *)body)->id);
		reroute(client);
		break;
	case REQUEST_ASSIGN:
		device_assign(client, body);
		break;
	case REQUEST_RUMBLE:
		device_rumble(client, body);
		break;
	case REQUEST_HAND:
		seat_hand(client, body);
		break;
	case REQUEST_RESERVE:
		reserve_apply(client, ((const struct request_reserve *)body)->reservations,
			      request_items(size, sizeof(struct wire_reservation)));
		break;
	case REQUEST_TAP:
		tap_start(client);
		break;
	default:
		break;
	}
}

/* A poll that holds no input yet has not started. There must also be room for a refusal. */
static bool is_at_boundary(struct client *client)
{
	const struct poll *poll = &client->poll;

	return (!poll->open || (poll->input_us == NEVER && !poll->stalled)) &&
	       ring_has_room(&client->ring, sizeof(struct entry_text), sizeof(struct entry_text));
}

void client_latch(struct client *client)
{
	client->engine->latching = true;
	while (client->pending && is_at_boundary(client)) {
		AUTO_FREE struct pending *pending = take_pending(client);

		apply(client, (const struct request *)pending->request, pending->size);
	}
	if (client->pending)
		poll_open(client);
	client->engine->latching = false;
}

bool engine_accepts_requests(const struct client *client)
{
	return !client->poll.stalled && client->pending_count < MAX_PENDING;
}

int engine_request(struct client *client, const struct request *request, size_t size)
{
	struct pending *pending = malloc(sizeof(*pending) + size);

	if (!pending)
		return -ENOMEM;
	*pending = (struct pending){ .size = size };
	memcpy(pending->request, request, size);
	*client->pending_end = pending;
	client->pending_end = &pending->next;
	client->pending_count++;
	client_set_listed(client, LIST_PENDING, true);
	client_latch(client);
	return 0;
}
