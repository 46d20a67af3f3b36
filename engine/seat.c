#include "engine/seat.h"

#include "engine/idle.h"
#include "engine/keyboard.h"
#include "engine/listen.h"
#include "engine/poll.h"
#include "engine/route.h"
#include "engine/touch.h"

/* After a restart, a launcher must not win the race against the game in front of it. */
#define GRACE_US US_PER_S

void seat_init(struct engine *engine)
{
	engine->grace_us = engine->now_us + GRACE_US;
}

bool seat_is_in_front(const struct client *client)
{
	uint32_t front = client->engine->front_vt;

	return !front || !client->claim.vt || client->claim.vt == front;
}

static bool is_newer(struct rank a, struct rank b)
{
	return a.since_us != b.since_us ? a.since_us > b.since_us : a.order > b.order;
}

static struct rank rank_at(struct engine *engine, uint64_t since_us)
{
	return (struct rank){ MIN(since_us, engine->now_us), ++engine->seat_order };
}

/* A launcher ends a hand-over by asking for the seat again. */
static bool has_reclaimed(const struct client *pinner)
{
	return pinner->claim.wanted && is_newer(pinner->claim.rank, pinner->engine->heir.rank);
}

static bool is_pinned_out(const struct client *client)
{
	FOR_EACH_CLIENT(client->engine, LIST_PINNERS, pinner)
		if (!client->options.control && seat_is_in_front(pinner) &&
		    (client != client->engine->heir.client || has_reclaimed(pinner)))
			return true;
	return false;
}

/* Only a launcher is believed about a hand-over, so it is the one to tell a restarted daemon. */
static void tell_of_heir(struct client *client)
{
	const struct engine *engine = client->engine;
	bool stands = client->listed[LIST_PINNERS] && !has_reclaimed(client) && !engine->emergency;
	struct heir heir = stands && engine->heir.pid ? engine->heir : (struct heir){ 0 };

	if (heir.rank.order != client->claim.heir.rank.order)
		poll_open(client);
	client->claim.heir = heir;
}

/* TACT_STATUS_FOCUSED for a claim that stands, whether or not it is the newest. */
static enum tact_status standing(const struct client *client)
{
	const struct claim *claim = &client->claim;

	if (!claim->wanted && client != client->engine->heir.client)
		return TACT_STATUS_NOT_REQUESTED;
	if (claim->lapsed)
		return TACT_STATUS_LAPSED;
	if (client->engine->emergency)
		return TACT_STATUS_EMERGENCY;
	if (!seat_is_in_front(client))
		return TACT_STATUS_OTHER_VT;
	if (is_pinned_out(client))
		return TACT_STATUS_SEAT_PINNED;
	return claim->waiting ? TACT_STATUS_RESTORING : TACT_STATUS_FOCUSED;
}

static void move_seat(struct engine *engine, struct client *next)
{
	struct client *previous = engine->holder;

	if (previous) {
		touch_withdraw(engine);
		route_withdraw(engine);
		engine_emit(engine, (struct effect){ .type = EFFECT_STOP_RUMBLE });
		previous->claim.unread_us = NEVER;
		listen_interrupt(previous);
	}
	keyboard_interrupt(engine);
	engine->holder = next;
	poll_schedule_tick(engine);
	if (next) {
		poll_open(next)->devices_changed = true;
		route_again(engine);
		idle_restart(next);
	} else {
		idle_review(engine);
	}
}

void seat_review(struct engine *engine)
{
	struct client *best = NULL;

	FOR_EACH_CLIENT(engine, LIST_ALL, client)
		if (standing(client) == TACT_STATUS_FOCUSED &&
		    (!best || is_newer(client->claim.rank, best->claim.rank)))
			best = client;
	if (best != engine->holder)
		move_seat(engine, best);

	FOR_EACH_CLIENT(engine, LIST_ALL, client) {
		enum tact_status status = standing(client);

		if (best && client != best &&
		    (status == TACT_STATUS_FOCUSED || status == TACT_STATUS_RESTORING))
			status = TACT_STATUS_SEAT_TAKEN;
		if (status != client->claim.status)
			poll_open(client);
		client->claim.status = status;
		tell_of_heir(client);
	}
}

static uint32_t default_vt(const struct client *client)
{
	return client->options.vt ? client->options.vt : client->engine->front_vt;
}

void seat_request(struct client *client, const struct request_seat *request)
{
	struct engine *engine = client->engine;
	struct claim *claim = &client->claim;
	bool restored = request->flags & SEAT_RESTORED;
	bool handed = client == engine->heir.client;
	struct rank rank = rank_at(engine, request->since_us);

	claim->wanted = request->flags & SEAT_WANTED;
	if (handed && !claim->wanted)
		engine->heir = (struct heir){ 0 };
	claim->rank = handed && is_newer(engine->heir.rank, rank) ? engine->heir.rank : rank;
	claim->vt = request->vt ? request->vt : default_vt(client);
	claim->timeout_ms = request->timeout_ms;
	claim->lapsed = false;
	claim->unread_us = NEVER;
	claim->waiting =
		restored && engine->now_us < engine->grace_us && !(request->flags & SEAT_HELD);
	if (claim->waiting)
		engine_wake_by(engine, TIMER_SEAT, engine->grace_us);
	if (claim->wanted && !restored)
		engine->emergency = false;
	seat_review(engine);
}

static void hand_to(struct client *client)
{
	struct heir *heir = &client->engine->heir;
	struct claim *claim = &client->claim;

	heir->client = client;
	heir->pid = client->options.pid;
	claim->lapsed = claim->waiting = false;
	if (!claim->wanted || is_newer(heir->rank, claim->rank))
		claim->rank = heir->rank;
	if (!claim->wanted)
		claim->vt = default_vt(client);
	poll_open(client);
}

/* Of a process's connections, the one that asks for the seat is the game. */
static struct client *find_heir(const struct client *launcher, const struct request_hand *request)
{
	struct client *found = NULL;

	FOR_EACH_CLIENT(launcher->engine, LIST_ALL, client)
		if ((request->client ? client->options.id == request->client :
				       client->options.pid == request->pid && client != launcher) &&
		    (!found || (client->claim.wanted && !found->claim.wanted)))
			found = client;
	return found;
}

void seat_hand(struct client *launcher, const struct request_hand *request)
{
	struct engine *engine = launcher->engine;
	struct client *client = find_heir(launcher, request);
	bool restored = request->since_us != 0;

	if (!client && request->client) {
		engine_warn(launcher, "cannot hand over the seat: there is no client with that id");
		return;
	}
	if (restored && engine->heir.pid && request->since_us < engine->heir.rank.since_us)
		return;
	if (!restored)
		engine->emergency = false;
	engine->heir = (struct heir){ request->pid, rank_at(engine, restored ? request->since_us :
									       engine->now_us) };
	if (client)
		hand_to(client);
	seat_review(engine);
}

void seat_welcome(struct client *client)
{
	const struct heir *heir = &client->engine->heir;

	client->claim = (struct claim){ .status = TACT_STATUS_NOT_REQUESTED, .unread_us = NEVER };
	if (heir->pid && !heir->client && client->options.pid == heir->pid) {
		hand_to(client);
		seat_review(client->engine);
	}
}

void seat_set_front_vt(struct engine *engine, uint32_t vt)
{
	engine->front_vt = vt;
	seat_review(engine);
}

void seat_declare_emergency(struct engine *engine)
{
	engine->emergency = true;
	seat_review(engine);
}

static bool has_unread_input(struct client *client)
{
	uint32_t unread = ring_unread(&client->ring);

	return client->claim.unread_us != NEVER &&
	       unread > client->ring.head - client->claim.unread_head;
}

void seat_published_input(struct client *client)
{
	struct claim *claim = &client->claim;
	struct engine *engine = client->engine;

	if (!claim->timeout_ms || client != engine->holder || has_unread_input(client))
		return;
	claim->unread_head = client->ring.head;
	claim->unread_us = engine->now_us;
	engine_wake_by(engine, TIMER_SEAT, engine->now_us + claim->timeout_ms * US_PER_MS);
}

void seat_expire(struct engine *engine)
{
	struct client *holder = engine->holder;

	if (holder && has_unread_input(holder)) {
		uint64_t due_us = holder->claim.unread_us + holder->claim.timeout_ms * US_PER_MS;

		holder->claim.lapsed = due_us <= engine->now_us;
		if (!holder->claim.lapsed)
			engine_wake_by(engine, TIMER_SEAT, due_us);
	}
	FOR_EACH_CLIENT(engine, LIST_ALL, client) {
		client->claim.waiting &= engine->now_us < engine->grace_us;
		if (client->claim.waiting)
			engine_wake_by(engine, TIMER_SEAT, engine->grace_us);
	}
	seat_review(engine);
}
