#include "libclient/state/send.h"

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
	case DESIRED_RESERVATIONS:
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
	desired->unsent = 0;
}

void desired_send_all(struct desired_state *desired, const struct pointer_change *pointer)
{
	uint32_t parts = DESIRED_CONTEXTS | DESIRED_STATE | DESIRED_WARP | DESIRED_VIRTUAL_DEVICES;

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
	desired_send(desired, parts);
}
