#include "engine/seat.h"

#include "engine/devices.h"
#include "engine/feedback.h"
#include "engine/input/input.h"
#include "engine/model/state.h"
#include "engine/outbox/outbox.h"
#include "engine/route/activity.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/route/route.h"

/* ---- Which bids stand ------------------------------------------------------------------------ */

static bool rank_is_newer(struct rank a, struct rank b)
{
	return a.since_us != b.since_us ? a.since_us > b.since_us : a.order > b.order;
}

/* A launcher ends a hand-over by asking for the seat again. */
static bool ends_handover(const struct bid *pinner)
{
	return pinner->wanted &&
	       rank_is_newer(pinner->rank, pinner->client->engine->seat->handover.rank);
}

static bool is_pinned_out(const struct client *client)
{
	const struct engine *engine = client->engine;

	if (client->options.control)
		return false;
	LIST_FOR_EACH(struct bid, pinner, &engine->seat->pins, pin_link)
		if (focus_is_in_front(&engine->focus, pinner->client) &&
		    (client != engine->seat->handover.client || ends_handover(pinner)))
			return true;
	return false;
}

/* TACT_STATUS_FOCUSED for a bid that stands, whether or not it is the newest; else why not. */
static enum tact_status standing_of(const struct bid *bid)
{
	const struct client *client = bid->client;
	const struct engine *engine = client->engine;

	if (!bid->wanted && client != engine->seat->handover.client)
		return TACT_STATUS_NOT_REQUESTED;
	if (bid->lapsed)
		return TACT_STATUS_LAPSED;
	if (engine->seat->emergency)
		return TACT_STATUS_EMERGENCY;
	if (!focus_is_in_front(&engine->focus, client))
		return TACT_STATUS_OTHER_VT;
	if (is_pinned_out(client))
		return TACT_STATUS_SEAT_PINNED;
	if (engine->seat->kept_for_pid && client->options.pid != engine->seat->kept_for_pid)
		return TACT_STATUS_RESTORING;
	return bid->waiting ? TACT_STATUS_RESTORING : TACT_STATUS_FOCUSED;
}

/* ---- Moving the seat ------------------------------------------------------------------------- */

static void move_seat(struct engine *engine, struct client *next)
{
	struct client *previous = engine->focus.holder;

	inputs_focus_changed(engine, FOCUS_SEAT);
	if (previous) {
		route_withdraw(engine);
		effect_add(engine, (struct effect){ .type = EFFECT_STOP_FEEDBACK });
		previous->bid->unread_us = NEVER;
		listen_interrupt(previous);
	}
	engine->focus.holder = next;
	devices_review_players(engine);
	lights_review(engine);
	if ((previous && previous->lights.own_leds) || (next && next->lights.own_leds))
		keyboard_review_leds(engine);
	poll_grid_follow_ticks(engine->poll_grid, next ? &next->state.ticks : NULL);
	if (next) {
		outbox_open(next)->devices_changed = true;
		route_again(engine);
		inputs_focus_changed(engine, FOCUS_CONTEXTS);
		listen_review(next);
		idle_restart(next);
	} else {
		idle_review(engine);
	}
}

/*
 * A restarted daemon learns of a hand-over from the launcher, and not from the game: an ordinary
 * client could lie about it to take the seat. So pinning clients are kept informed.
 */
static void tell_of_handover(struct bid *bid)
{
	const struct seat *seat = bid->client->engine->seat;
	bool stands = list_is_linked(&bid->pin_link) && seat->handover.pid && !ends_handover(bid) &&
		      !seat->emergency;
	struct handover handover = stands ? seat->handover : (struct handover){ 0 };

	if (handover.rank.order != bid->known_handover.rank.order)
		outbox_open(bid->client);
	bid->known_handover = handover;
}

/* Moves the seat if it should move, and tells each client where it stands. */
static void review_bids(struct engine *engine)
{
	struct client *best = NULL;

	engine->seat->reviews++;
	FOR_EACH_CLIENT(engine, client)
		if (standing_of(client->bid) == TACT_STATUS_FOCUSED &&
		    (!best || rank_is_newer(client->bid->rank, best->bid->rank)))
			best = client;
	if (best != engine->focus.holder)
		move_seat(engine, best);

	FOR_EACH_CLIENT(engine, client) {
		enum tact_status status = standing_of(client->bid);

		if (best && client != best &&
		    (status == TACT_STATUS_FOCUSED || status == TACT_STATUS_RESTORING))
			status = TACT_STATUS_SEAT_TAKEN;
		assert((status == TACT_STATUS_FOCUSED) == (client == engine->focus.holder));
		if (status != client->bid->status)
			outbox_open(client);
		client->bid->status = status;
		tell_of_handover(client->bid);
	}
}

/* ---- What changes a bid ---------------------------------------------------------------------- */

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
		client->bid->waiting = false;
}

void seat_request(struct client *client, const struct request_seat *request)
{
	struct engine *engine = client->engine;
	struct seat *seat = engine->seat;
	struct bid *bid = client->bid;
	bool restored = request->flags & SEAT_RESTORED;
	bool handed = client == seat->handover.client;
	struct rank rank = rank_at(engine, request->since_us);

	bid->has_asked = true;
	bid->wanted = request->flags & SEAT_WANTED;
	if (handed && !bid->wanted)
		seat->handover = (struct handover){ 0 };
	bid->rank = handed && rank_is_newer(seat->handover.rank, rank) ? seat->handover.rank : rank;
	client->vt = request->vt ? request->vt : default_vt(client);
	bid->timeout_ms = request->timeout_ms;
	bid->lapsed = false;
	bid->unread_us = NEVER;
	bid->is_last_holder |= restored && request->flags & SEAT_HELD;
	if (bid->is_last_holder && !bid->wanted)
		stop_waiting_for_last_holder(engine);
	bid->waiting =
		restored && engine->clock.now_us < seat->grace_us && !(request->flags & SEAT_HELD);
	if (bid->waiting)
		timer_set_by(&seat->timer, seat->grace_us);
	if (bid->wanted && !restored)
		seat->emergency = false;
	review_bids(engine);
}

static void complete_handover(struct client *client)
{
	struct handover *handover = &client->engine->seat->handover;
	struct bid *bid = client->bid;

	handover->client = client;
	handover->pid = client->options.pid;
	bid->lapsed = bid->waiting = false;
	if (!bid->wanted || rank_is_newer(handover->rank, bid->rank))
		bid->rank = handover->rank;
	if (!bid->wanted)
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
		    (!found || (client->bid->wanted && !found->bid->wanted)))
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
	review_bids(engine);
}

/* A launcher that reconnects has the pid of the game that it runs in its own process, but is not it. */
static bool is_returning_launcher(const struct client *client)
{
	LIST_FOR_EACH(struct bid, pinner, &client->engine->seat->pins, pin_link)
		if (client->options.control && pinner->client->options.pid == client->options.pid)
			return true;
	return false;
}

void seat_add_client(struct client *client)
{
	const struct handover *handover = &client->engine->seat->handover;

	*client->bid = (struct bid){
		.client = client,
		.status = TACT_STATUS_NOT_REQUESTED,
		.unread_us = NEVER,
	};
	if (handover->pid && !handover->client && client->options.pid == handover->pid &&
	    !is_returning_launcher(client)) {
		complete_handover(client);
		review_bids(client->engine);
	}
}

void seat_remove_client(struct client *client)
{
	list_remove(&client->bid->pin_link);
	seat_request(client, &(struct request_seat){ 0 });
	assert(client != client->engine->focus.holder &&
	       client != client->engine->seat->handover.client);
}

void seat_set_pinned(struct client *client, bool pinned)
{
	list_set_member(&client->engine->seat->pins, &client->bid->pin_link, pinned);
	review_bids(client->engine);
}

void seat_set_front_vt(struct engine *engine, uint32_t vt)
{
	reserve_follow_console(engine, vt);
	engine->focus.front_vt = vt;
	review_bids(engine);
}

void engine_keep_seat_for(struct engine *engine, int32_t pid)
{
	engine->seat->kept_for_pid = pid;
	review_bids(engine);
}

bool engine_kept_seat_is_claimed(const struct engine *engine)
{
	FOR_EACH_CLIENT(engine, client) {
		enum tact_status status = standing_of(client->bid);

		if (client->options.pid == engine->seat->kept_for_pid && client->bid->has_asked &&
		    client->options.id && status != TACT_STATUS_RESTORING &&
		    status != TACT_STATUS_SEAT_PINNED)
			return true;
	}
	return false;
}

void seat_declare_emergency(struct engine *engine)
{
	engine->seat->emergency = true;
	review_bids(engine);
}

static bool has_unread_input(struct client *client)
{
	struct ring_writer *ring = &client->outbox->ring;
	uint32_t unread = ring_unread(ring);

	return client->bid->unread_us != NEVER && unread > ring->head - client->bid->unread_head;
}

void seat_published_input(struct client *client)
{
	struct bid *bid = client->bid;
	struct engine *engine = client->engine;

	if (!bid->timeout_ms || client != engine->focus.holder || engine->seat->kept_for_pid ||
	    has_unread_input(client))
		return;
	bid->unread_head = client->outbox->ring.head;
	bid->unread_us = engine->clock.now_us;
	timer_set_by(&engine->seat->timer, bid->unread_us + bid->timeout_ms * US_PER_MS);
}

/* Lets a bid lapse whose input has lain unread, and ends the wait after a restart. */
static void on_timer(void *data)
{
	struct engine *engine = data;
	struct seat *seat = engine->seat;
	struct client *holder = engine->focus.holder;

	if (holder && has_unread_input(holder)) {
		uint64_t due_us = holder->bid->unread_us + holder->bid->timeout_ms * US_PER_MS;

		holder->bid->lapsed = due_us <= engine->clock.now_us;
		if (!holder->bid->lapsed)
			timer_set_by(&seat->timer, due_us);
	}
	FOR_EACH_CLIENT(engine, client) {
		client->bid->waiting &= engine->clock.now_us < seat->grace_us;
		if (client->bid->waiting)
			timer_set_by(&seat->timer, seat->grace_us);
	}
	review_bids(engine);
}

void seat_init(struct seat *seat, struct engine *engine)
{
	*seat = (struct seat){ .grace_us = engine->clock.now_us + GRACE_US };
	list_init(&seat->pins);
	timer_init(&seat->timer, &engine->clock, PRIORITY_SEAT, on_timer, engine);
}
