#include "engine/seat/seat.h"

#include "engine/outbox/outbox.h"
#include "engine/seat/holder.h"

/* After a restart, a launcher must not win the race against the game in front of it. */
#define GRACE_US US_PER_S

static struct rank rank_at(struct engine *engine, uint64_t since_us)
{
	return (struct rank){ MIN(since_us, engine->clock.now_us), ++engine->seat->last_order };
}

static uint32_t default_vt(const struct client *client)
{
	return client->options.vt ? client->options.vt : client->engine->focus.front_vt;
}

static void stop_waiting_for_last_holder(struct engine *engine)
{
	engine->seat->grace_us = 0;
	FOR_EACH_CLIENT(engine, client)
		client->claim->waiting = false;
}

void seat_request(struct client *client, const struct request_seat *request)
{
	struct engine *engine = client->engine;
	struct seat *seat = engine->seat;
	struct claim *claim = client->claim;
	bool restored = request->flags & SEAT_RESTORED;
	bool handed = client == seat->handover.client;
	struct rank rank = rank_at(engine, request->since_us);

	claim->wanted = request->flags & SEAT_WANTED;
	if (handed && !claim->wanted)
		seat->handover = (struct handover){ 0 };
	claim->rank =
		handed && rank_is_newer(seat->handover.rank, rank) ? seat->handover.rank : rank;
	client->vt = request->vt ? request->vt : default_vt(client);
	claim->timeout_ms = request->timeout_ms;
	claim->lapsed = false;
	claim->unread_us = NEVER;
	claim->is_last_holder |= restored && request->flags & SEAT_HELD;
	if (claim->is_last_holder && !claim->wanted)
		stop_waiting_for_last_holder(engine);
	claim->waiting =
		restored && engine->clock.now_us < seat->grace_us && !(request->flags & SEAT_HELD);
	if (claim->waiting)
		timer_set_by(&seat->timer, seat->grace_us);
	if (claim->wanted && !restored)
		seat->emergency = false;
	holder_review(engine);
}

static void complete_handover(struct client *client)
{
	struct handover *handover = &client->engine->seat->handover;
	struct claim *claim = client->claim;

	handover->client = client;
	handover->pid = client->options.pid;
	claim->lapsed = claim->waiting = false;
	if (!claim->wanted || rank_is_newer(handover->rank, claim->rank))
		claim->rank = handover->rank;
	if (!claim->wanted)
		client->vt = default_vt(client);
	outbox_open(client);
}

/* Of a process's connections, the one that asks for the seat is the game. */
static struct client *find_recipient(const struct client *launcher,
				     const struct request_hand *request)
{
	struct client *found = NULL;

	FOR_EACH_CLIENT(launcher->engine, client) {
		bool is_named = request->client ?
					client->options.id == request->client :
					client->options.pid == request->pid && client != launcher;

		if (is_named && client->options.id &&
		    (!found || (client->claim->wanted && !found->claim->wanted)))
			found = client;
	}
	return found;
}

void seat_hand(struct client *launcher, const struct request_hand *request)
{
	struct engine *engine = launcher->engine;
	struct seat *seat = engine->seat;
	struct client *client = find_recipient(launcher, request);
	bool restored = request->since_us != 0;

	if (!client && request->client) {
		outbox_warn(launcher, "cannot hand over the seat: there is no client with that id");
		return;
	}
	if (restored && seat->handover.pid && request->since_us < seat->handover.rank.since_us)
		return;
	if (!restored)
		seat->emergency = false;
	seat->handover = (struct handover){
		.pid = request->pid,
		.rank = rank_at(engine, restored ? request->since_us : engine->clock.now_us),
	};
	if (client)
		complete_handover(client);
	holder_review(engine);
}

/* A launcher that runs its game in its own process must not be taken for that game on its return. */
static bool is_returning_launcher(const struct client *client)
{
	LIST_FOR_EACH(struct claim, pinner, &client->engine->seat->pins, pin_link)
		if (client->options.control && pinner->client->options.pid == client->options.pid)
			return true;
	return false;
}

void seat_add_client(struct client *client)
{
	const struct handover *handover = &client->engine->seat->handover;

	*client->claim = (struct claim){
		.client = client,
		.status = TACT_STATUS_NOT_REQUESTED,
		.unread_us = NEVER,
	};
	if (handover->pid && !handover->client && client->options.pid == handover->pid &&
	    !is_returning_launcher(client)) {
		complete_handover(client);
		holder_review(client->engine);
	}
}

void seat_remove_client(struct client *client)
{
	list_remove(&client->claim->pin_link);
	seat_request(client, &(struct request_seat){ 0 });
	assert(client != client->engine->focus.holder &&
	       client != client->engine->seat->handover.client);
}

void seat_set_pinned(struct client *client, bool pinned)
{
	list_set_member(&client->engine->seat->pins, &client->claim->pin_link, pinned);
	holder_review(client->engine);
}

void seat_set_front_vt(struct engine *engine, uint32_t vt)
{
	engine->focus.front_vt = vt;
	holder_review(engine);
}

void seat_declare_emergency(struct engine *engine)
{
	engine->seat->emergency = true;
	holder_review(engine);
}

static bool has_unread_input(struct client *client)
{
	struct ring_writer *ring = &client->outbox->ring;
	uint32_t unread = ring_unread(ring);

	return client->claim->unread_us != NEVER &&
	       unread > ring->head - client->claim->unread_head;
}

void seat_published_input(struct client *client)
{
	struct claim *claim = client->claim;
	struct engine *engine = client->engine;

	if (!claim->timeout_ms || client != engine->focus.holder || has_unread_input(client))
		return;
	claim->unread_head = client->outbox->ring.head;
	claim->unread_us = engine->clock.now_us;
	timer_set_by(&engine->seat->timer, claim->unread_us + claim->timeout_ms * US_PER_MS);
}

/* Lets a claim lapse whose input has lain unread, and ends the wait after a restart. */
static void on_timer(void *data)
{
	struct engine *engine = data;
	struct seat *seat = engine->seat;
	struct client *holder = engine->focus.holder;

	if (holder && has_unread_input(holder)) {
		uint64_t due_us = holder->claim->unread_us + holder->claim->timeout_ms * US_PER_MS;

		holder->claim->lapsed = due_us <= engine->clock.now_us;
		if (!holder->claim->lapsed)
			timer_set_by(&seat->timer, due_us);
	}
	FOR_EACH_CLIENT(engine, client) {
		client->claim->waiting &= engine->clock.now_us < seat->grace_us;
		if (client->claim->waiting)
			timer_set_by(&seat->timer, seat->grace_us);
	}
	holder_review(engine);
}

void seat_init(struct seat *seat, struct engine *engine)
{
	*seat = (struct seat){ .grace_us = engine->clock.now_us + GRACE_US };
	list_init(&seat->pins);
	timer_init(&seat->timer, &engine->clock, PRIORITY_SEAT, on_timer, engine);
}
