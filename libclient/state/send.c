#include "libclient/state/send.h"

static int send_player_warps(struct desired_state *desired)
{
	struct sender *sender = &desired->sender;

	if (sender->negotiated && !(sender->features & FEATURE_PLAYERS) &&
	    desired->warped_players) {
		warnings_add(sender->warnings, "the daemon has only one pointer; update tactd");
		desired->warped_players = 0;
	}
	while (desired->warped_players && sender->features & FEATURE_PLAYERS) {
		uint32_t player = (uint32_t)__builtin_ctz(desired->warped_players);
		struct request_warp_player warp = {
			.header.type = REQUEST_WARP_PLAYER,
			.x = desired->player_warps[player].x,
			.y = desired->player_warps[player].y,
			.player = player,
		};
		int error = sender_send(sender, &warp.header, sizeof(warp));

		if (error)
			return error;
		desired->warped_players &= ~(1U << player);
	}
	return 0;
}

/* An older daemon takes these options for padding, so the launcher has to be told. */
static void check_reserve_options(const struct desired_state *desired)
{
	const struct sender *sender = &desired->sender;

	if (!sender->negotiated || sender->features & FEATURE_RESERVE_OPTIONS)
		return;
	for (size_t i = 0; i < desired->reservation_count; i++) {
		if (desired->reservations.list[i].player || desired->reservations.list[i].flags) {
			warnings_add(
				sender->warnings,
				"the daemon ignores the player and flags of reserved chords; update tactd");
			return;
		}
	}
}

#define WHOLE_DEVICE_CHANNELS                                                     \
	(TACT_CAPTURE_SENSORS | TACT_CAPTURE_TOUCHPADS | TACT_CAPTURE_BATTERIES | \
	 TACT_CAPTURE_PENS | TACT_CAPTURE_SCANS)

void desired_check_state(const struct desired_state *desired)
{
	const struct request_state *state = &desired->state;

	if (sender_lacks(&desired->sender, FEATURE_WHOLE_DEVICES) &&
	    state->capture & WHOLE_DEVICE_CHANNELS)
		warnings_add(
			desired->sender.warnings,
			"the daemon cannot capture sensors, touchpads, batteries, pens or scans; "
			"update tactd");
	if (!sender_lacks(&desired->sender, FEATURE_RICH_ACTIONS))
		return;
	if (state->capture & TACT_CAPTURE_EDGES)
		warnings_add(desired->sender.warnings,
			     "the daemon cannot capture edges; update tactd");
	if (state->keyboard.epoch && state->keyboard_mode >> LEASE_PLAYER_SHIFT)
		warnings_add(desired->sender.warnings,
			     "the daemon gives a text field every player's keyboard; update tactd");
}

static int send_listeners(struct desired_state *desired)
{
	struct sender *sender = &desired->sender;
	struct {
		struct request header;
		struct wire_listener list[LISTENER_SLOTS];
	} request = { .header.type = REQUEST_LISTEN };
	size_t count = 0;

	for (size_t slot = 1; slot < LISTENER_SLOTS; slot++)
		if (desired->listeners[slot].id)
			request.list[count++] = desired->listeners[slot];
	if (sender->features & FEATURE_RICH_ACTIONS)
		return sender_send(sender, &request.header,
				   sizeof(request.header) + count * sizeof(*request.list));
	if (!sender->negotiated)
		return sender->connected && count ? -EAGAIN : 0;
	if (count)
		warnings_add(sender->warnings,
			     "the daemon has only the plain tact_listen(); update tactd");
	for (size_t i = 0; i < count; i++)
		desired_release_listener(desired, request.list[i].id);
	memset(desired->listeners, 0, sizeof(desired->listeners));
	return 0;
}

/* Until the daemon has said what it has, this sends nothing, and its welcome brings the part back. */
static int send_if_known(struct sender *sender, struct request *request, size_t size)
{
	if (sender->features & FEATURE_WHOLE_DEVICES)
		return sender_send(sender, request, size);
	if (sender->negotiated)
		warnings_add(sender->warnings,
			     "the daemon has no lights and no claims; update tactd");
	return 0;
}

static int send_part(struct desired_state *desired, enum desired_part part)
{
	struct sender *sender = &desired->sender;

	switch (part) {
	case DESIRED_CONTEXTS:
		return desired_contexts_send(&desired->contexts, sender);
	case DESIRED_HANDOVER:
		return sender_send(sender, &desired->handover.header, sizeof(desired->handover));
	case DESIRED_STATE:
		return sender_send(sender, &desired->state.header, sizeof(desired->state));
	case DESIRED_WARP:
		return sender_send(sender, &desired->warp.header, sizeof(desired->warp));
	case DESIRED_BLOCKERS:
		return sender_send(sender, &desired->blockers.header,
				   sizeof(struct request) +
					   desired->blocker_count * sizeof(struct tact_rect));
	case DESIRED_LISTENERS:
		return send_listeners(desired);
	case DESIRED_CLAIMS:
		return send_if_known(sender, &desired->claims.header,
				     sizeof(struct request) +
					     desired->claim_count * sizeof(struct wire_claim));
	case DESIRED_LIGHTS:
		return send_if_known(sender, &desired->lights.header, sizeof(desired->lights));
	case DESIRED_PLAYER_WARPS:
		return send_player_warps(desired);
	case DESIRED_RESERVATIONS:
		check_reserve_options(desired);
		return sender_send(sender, &desired->reservations.header,
				   sizeof(struct request) +
					   desired->reservation_count *
						   sizeof(struct wire_reservation));
	case DESIRED_VIRTUAL_DEVICES:
		return virtual_devices_send(&desired->virtual_devices, sender);
	default:
		return sender_send(sender, &desired->seat.header, sizeof(desired->seat));
	}
}

void desired_send(struct desired_state *desired, uint32_t changed)
{
	uint32_t unsent = desired->unsent | changed;
	int error = 0;

	for (uint32_t part = 1; unsent && !error; part <<= 1) {
		if (unsent & part)
			error = send_part(desired, part);
		if (!error)
			unsent &= ~part;
	}
	desired->unsent = error == -EAGAIN ? unsent : 0;
}

int desired_send_once(struct desired_state *desired, struct request *request, size_t size)
{
	desired_flush(desired);

	int error = desired->unsent ? -EAGAIN : sender_send(&desired->sender, request, size);

	if (error == -EAGAIN)
		return fail(error, "tactd is not taking requests from this client just now");
	return error ? fail(error, "there is no connection to tactd") : 0;
}

static void remember_seat(struct desired_state *desired, const struct entry_poll *poll)
{
	struct request_seat *seat = &desired->seat;

	/* If the lost daemon never confirmed the request, the next one gets it unchanged. */
	if (!poll->number || desired->unsent & DESIRED_SEAT ||
	    !serial_reached(poll->serial, seat->header.serial))
		return;
	if (poll->status == TACT_STATUS_NOT_REQUESTED || poll->status == TACT_STATUS_LAPSED ||
	    poll->status == TACT_STATUS_EMERGENCY) {
		seat->flags = 0;
		return;
	}
	seat->flags =
		SEAT_WANTED | SEAT_RESTORED | (poll->status == TACT_STATUS_FOCUSED ? SEAT_HELD : 0);
	seat->since_us = poll->seat_since_us;
	seat->vt = MIN(poll->vt, MAX_VT);
}

void desired_handle_disconnect(struct desired_state *desired, const struct entry_poll *last_poll)
{
	if (last_poll->number &&
	    serial_reached(last_poll->serial, desired->handover.header.serial)) {
		desired->handover.pid = last_poll->heir_pid;
		desired->handover.since_us = last_poll->heir_since_us;
	}
	remember_seat(desired, last_poll);
	desired_contexts_handle_disconnect(&desired->contexts);
	desired->unsent = desired->sender.features = 0;
	desired->sender.connected = desired->sender.negotiated = false;
}

void desired_send_all(struct desired_state *desired, const struct pointer_set *pointers)
{
	const struct pointer_change *pointer = pointer_set_get(pointers, 0, SIDE_GAME);
	uint32_t parts = DESIRED_CONTEXTS | DESIRED_STATE | DESIRED_WARP | DESIRED_VIRTUAL_DEVICES |
			 DESIRED_LISTENERS;

	if (desired->handover.pid && desired->state.pinned)
		parts |= DESIRED_HANDOVER;
	if (desired->blocker_count)
		parts |= DESIRED_BLOCKERS;
	if (desired->reservation_count)
		parts |= DESIRED_RESERVATIONS;
	if (desired->seat.flags)
		parts |= DESIRED_SEAT;
	desired_contexts_mark_unsent(&desired->contexts);
	virtual_devices_mark_unsent(&desired->virtual_devices);
	desired->warp.x = pointer->x;
	desired->warp.y = pointer->y;
	for (uint32_t player = 1; pointers->split && player <= TACT_MAX_PLAYERS; player++) {
		pointer = pointer_set_get(pointers, player, SIDE_GAME);
		if (!(desired->warped_players >> player & 1))
			desired->player_warps[player] =
				(struct tact_vector){ pointer->x, pointer->y };
		desired->warped_players |= 1U << player;
	}
	desired->sender.connected = true;
	desired_send(desired, parts);
}

void desired_handle_welcome(struct desired_state *desired, uint32_t features)
{
	desired->sender.features = features & ALL_FEATURES;
	desired->sender.negotiated = true;
	check_reserve_options(desired);
	desired_check_state(desired);
	desired_send(desired, DESIRED_PLAYER_WARPS | (desired->claim_count ? DESIRED_CLAIMS : 0) |
				      (desired->lights.players ? DESIRED_LIGHTS : 0));
}
