#include "daemon/core/seat.h"

#include "daemon/core/idle.h"
#include "daemon/core/keyboard.h"
#include "daemon/core/listen.h"
#include "daemon/core/poll.h"
#include "daemon/core/route.h"
#include "daemon/core/touch.h"

/* After a restart, a launcher must not win the race against the game in front of it. */
#define GRACE_US US_PER_S

void seat_init(struct core *core)
{
	core->grace_us = core->now_us + GRACE_US;
}

bool seat_is_in_front(const struct client *client)
{
	uint32_t front = client->core->front_vt;

	return !front || !client->claim.vt || client->claim.vt == front;
}

static bool is_newer(struct rank a, struct rank b)
{
	return a.since_us != b.since_us ? a.since_us > b.since_us : a.order > b.order;
}

static struct rank rank_at(struct core *core, uint64_t since_us)
{
	return (struct rank){ MIN(since_us, core->now_us), ++core->seat_order };
}

/* A launcher ends a hand-over by asking for the seat again. */
static bool has_reclaimed(const struct client *pinner)
{
	return pinner->claim.wanted && is_newer(pinner->claim.rank, pinner->core->heir.rank);
}

static bool is_pinned_out(const struct client *client)
{
	FOR_EACH_CLIENT(client->core, LIST_PINNERS, pinner)
		if (!client->options.control && seat_is_in_front(pinner) &&
		    (client != client->core->heir.client || has_reclaimed(pinner)))
			return true;
	return false;
}

/* Only a launcher is believed about a hand-over, so it is the one to tell a restarted daemon. */
static void tell_of_heir(struct client *client)
{
	const struct core *core = client->core;
	bool stands = client->listed[LIST_PINNERS] && !has_reclaimed(client) && !core->emergency;
	struct heir heir = stands && core->heir.pid ? core->heir : (struct heir){ 0 };

	if (heir.rank.order != client->claim.heir.rank.order)
		poll_open(client);
	client->claim.heir = heir;
}

/* TACT_STATUS_FOCUSED for a claim that stands, whether or not it is the newest. */
static enum tact_status standing(const struct client *client)
{
	const struct claim *claim = &client->claim;

	if (!claim->wanted && client != client->core->heir.client)
		return TACT_STATUS_NOT_REQUESTED;
	if (claim->lapsed)
		return TACT_STATUS_LAPSED;
	if (client->core->emergency)
		return TACT_STATUS_EMERGENCY;
	if (!seat_is_in_front(client))
		return TACT_STATUS_OTHER_VT;
	if (is_pinned_out(client))
		return TACT_STATUS_SEAT_PINNED;
	return claim->waiting ? TACT_STATUS_RESTORING : TACT_STATUS_FOCUSED;
}

static void move_seat(struct core *core, struct client *next)
{
	struct client *previous = core->holder;

	if (previous) {
		touch_withdraw(core);
		route_withdraw(core);
		core_emit(core, (struct effect){ .type = EFFECT_STOP_RUMBLE });
		previous->claim.unread_us = NEVER;
		listen_interrupt(previous);
	}
	keyboard_interrupt(core);
	core->holder = next;
	poll_schedule_tick(core);
	if (next) {
		poll_open(next)->devices_changed = true;
		route_again(core);
		idle_restart(next);
	} else {
		idle_review(core);
	}
}

void seat_review(struct core *core)
{
	struct client *best = NULL;

	FOR_EACH_CLIENT(core, LIST_ALL, client)
		if (standing(client) == TACT_STATUS_FOCUSED &&
		    (!best || is_newer(client->claim.rank, best->claim.rank)))
			best = client;
	if (best != core->holder)
		move_seat(core, best);

	FOR_EACH_CLIENT(core, LIST_ALL, client) {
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
	return client->options.vt ? client->options.vt : client->core->front_vt;
}

void seat_request(struct client *client, const struct request_seat *request)
{
	struct core *core = client->core;
	struct claim *claim = &client->claim;
	bool restored = request->flags & SEAT_RESTORED;
	bool handed = client == core->heir.client;
	struct rank rank = rank_at(core, request->since_us);

	claim->wanted = request->flags & SEAT_WANTED;
	if (handed && !claim->wanted)
		core->heir = (struct heir){ 0 };
	claim->rank = handed && is_newer(core->heir.rank, rank) ? core->heir.rank : rank;
	claim->vt = request->vt ? request->vt : default_vt(client);
	claim->timeout_ms = request->timeout_ms;
	claim->lapsed = false;
	claim->unread_us = NEVER;
	claim->waiting = restored && core->now_us < core->grace_us && !(request->flags & SEAT_HELD);
	if (claim->waiting)
		core_wake_by(core, TIMER_SEAT, core->grace_us);
	if (claim->wanted && !restored)
		core->emergency = false;
	seat_review(core);
}

static void hand_to(struct client *client)
{
	struct heir *heir = &client->core->heir;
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

	FOR_EACH_CLIENT(launcher->core, LIST_ALL, client)
		if ((request->client ? client->options.id == request->client :
				       client->options.pid == request->pid && client != launcher) &&
		    (!found || (client->claim.wanted && !found->claim.wanted)))
			found = client;
	return found;
}

void seat_hand(struct client *launcher, const struct request_hand *request)
{
	struct core *core = launcher->core;
	struct client *client = find_heir(launcher, request);
	bool restored = request->since_us != 0;

	if (!client && request->client) {
		core_warn(launcher, "cannot hand over the seat: there is no client with that id");
		return;
	}
	if (restored && core->heir.pid && request->since_us < core->heir.rank.since_us)
		return;
	if (!restored)
		core->emergency = false;
	core->heir = (struct heir){ request->pid,
				    rank_at(core, restored ? request->since_us : core->now_us) };
	if (client)
		hand_to(client);
	seat_review(core);
}

void seat_welcome(struct client *client)
{
	const struct heir *heir = &client->core->heir;

	client->claim = (struct claim){ .status = TACT_STATUS_NOT_REQUESTED, .unread_us = NEVER };
	if (heir->pid && !heir->client && client->options.pid == heir->pid) {
		hand_to(client);
		seat_review(client->core);
	}
}

void seat_set_front_vt(struct core *core, uint32_t vt)
{
	core->front_vt = vt;
	seat_review(core);
}

void seat_declare_emergency(struct core *core)
{
	core->emergency = true;
	seat_review(core);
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
	struct core *core = client->core;

	if (!claim->timeout_ms || client != core->holder || has_unread_input(client))
		return;
	claim->unread_head = client->ring.head;
	claim->unread_us = core->now_us;
	core_wake_by(core, TIMER_SEAT, core->now_us + claim->timeout_ms * US_PER_MS);
}

void seat_expire(struct core *core)
{
	struct client *holder = core->holder;

	if (holder && has_unread_input(holder)) {
		uint64_t due_us = holder->claim.unread_us + holder->claim.timeout_ms * US_PER_MS;

		holder->claim.lapsed = due_us <= core->now_us;
		if (!holder->claim.lapsed)
			core_wake_by(core, TIMER_SEAT, due_us);
	}
	FOR_EACH_CLIENT(core, LIST_ALL, client) {
		client->claim.waiting &= core->now_us < core->grace_us;
		if (client->claim.waiting)
			core_wake_by(core, TIMER_SEAT, core->grace_us);
	}
	seat_review(core);
}
