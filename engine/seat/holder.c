#include "engine/seat/holder.h"

#include "engine/input/kinds.h"
#include "engine/model/lights.h"
#include "engine/outbox/outbox.h"
#include "engine/route/idle.h"
#include "engine/route/listen.h"
#include "engine/route/route.h"

static void move_seat(struct engine *engine, struct client *next)
{
	struct client *previous = engine->focus.holder;

	inputs_focus_changed(engine, FOCUS_SEAT);
	if (previous) {
		route_withdraw(engine);
		effects_add(&engine->effects, (struct effect){ .type = EFFECT_STOP_FEEDBACK });
		previous->claim->unread_us = NEVER;
		listen_interrupt(previous);
	}
	engine->focus.holder = next;
	lobby_review(engine);
	lights_review(engine);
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
static void tell_of_handover(struct claim *claim)
{
	const struct seat *seat = claim->client->engine->seat;
	bool stands = list_is_linked(&claim->pin_link) && seat->handover.pid &&
		      !claim_ends_handover(claim) && !seat->emergency;
	struct handover handover = stands ? seat->handover : (struct handover){ 0 };

	if (handover.rank.order != claim->known_handover.rank.order)
		outbox_open(claim->client);
	claim->known_handover = handover;
}

void holder_review(struct engine *engine)
{
	struct client *best = NULL;

	engine->seat->reviews++;
	FOR_EACH_CLIENT(engine, client)
		if (claim_standing(client->claim) == TACT_STATUS_FOCUSED &&
		    (!best || rank_is_newer(client->claim->rank, best->claim->rank)))
			best = client;
	if (best != engine->focus.holder)
		move_seat(engine, best);

	FOR_EACH_CLIENT(engine, client) {
		enum tact_status status = claim_standing(client->claim);

		if (best && client != best &&
		    (status == TACT_STATUS_FOCUSED || status == TACT_STATUS_RESTORING))
			status = TACT_STATUS_SEAT_TAKEN;
		assert((status == TACT_STATUS_FOCUSED) == (client == engine->focus.holder));
		if (status != client->claim->status)
			outbox_open(client);
		client->claim->status = status;
		tell_of_handover(client->claim);
	}
}
