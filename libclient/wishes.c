#include "libclient/wishes.h"

#include "common/clock.h"
#include "libclient/connection.h"
#include "libclient/context.h"

#define PATIENCE_MS 10000

void wishes_init(struct wishes *wishes)
{
	wishes->seat.header.type = REQUEST_SEAT;
	wishes->heir.header.type = REQUEST_HAND;
	wishes->warp.header.type = REQUEST_WARP;
	wishes->blockers.header.type = REQUEST_BLOCKERS;
	wishes->reservations.header.type = REQUEST_RESERVE;
	wishes->state = (struct request_state){
		.header.type = REQUEST_STATE,
		.width = DEFAULT_WIDTH,
		.height = DEFAULT_HEIGHT,
	};
}

void wishes_finish(struct wishes *wishes)
{
	free(wishes->virtual_devices);
}

int wishes_send_one(struct tact *tact, struct request *request, size_t size)
{
	request->serial = ++tact->wishes.serial;
	return tact->backend->send(tact, request, size);
}

static int send_virtual_devices(struct tact *tact)
{
	for (size_t i = 0; i < tact->wishes.virtual_count; i++) {
		struct virtual_device *device = &tact->wishes.virtual_devices[i];
		int error = device->sent ? 0 :
					   wishes_send_one(tact, &device->request.header,
							   sizeof(device->request));

		if (error)
			return error;
		device->sent = true;
	}
	return 0;
}

static int send_wish(struct tact *tact, enum wish wish)
{
	struct wishes *wishes = &tact->wishes;

	switch (wish) {
	case WISH_CONTEXTS:
		return contexts_send(tact);
	case WISH_HEIR:
		return wishes_send_one(tact, &wishes->heir.header, sizeof(wishes->heir));
	case WISH_STATE:
		return wishes_send_one(tact, &wishes->state.header, sizeof(wishes->state));
	case WISH_WARP:
		return wishes_send_one(tact, &wishes->warp.header, sizeof(wishes->warp));
	case WISH_BLOCKERS:
		return wishes_send_one(tact, &wishes->blockers.header,
				       sizeof(struct request) +
					       wishes->blocker_count * sizeof(struct tact_rect));
	case WISH_RESERVATIONS:
		return wishes_send_one(tact, &wishes->reservations.header,
				       sizeof(struct request) +
					       wishes->reservation_count *
						       sizeof(struct wire_reservation));
	case WISH_VIRTUAL_DEVICES:
		return send_virtual_devices(tact);
	default:
		return wishes_send_one(tact, &wishes->seat.header, sizeof(wishes->seat));
	}
}

void wishes_send(struct tact *tact, uint32_t changed)
{
	uint32_t unsent = tact->wishes.unsent | changed;
	int error = 0;

	for (uint32_t wish = 1; unsent && !error; wish <<= 1) {
		if (unsent & wish)
			error = send_wish(tact, wish);
		if (!error)
			unsent &= ~wish;
	}
	tact->wishes.unsent = error == -EAGAIN ? unsent : 0;
}

int wishes_send_once(struct tact *tact, struct request *request, size_t size)
{
	wishes_send(tact, 0);

	int error = tact->wishes.unsent ? -EAGAIN : wishes_send_one(tact, request, size);

	if (error == -EAGAIN)
		return fail(error, "tactd is not taking requests from this client just now");
	return error ? fail(error, "there is no connection to tactd") : 0;
}

static int try_once(struct tact *tact, struct request *request, size_t size)
{
	LOCKED(tact);
	return wishes_send_once(tact, request, size);
}

int wishes_send_patiently(struct tact *tact, struct request *request, size_t size)
{
	int error = try_once(tact, request, size);

	for (uint64_t until_us = error ? clock_deadline_us(PATIENCE_MS) : 0; error == -EAGAIN;) {
		if (!clock_remaining_ms(until_us))
			return fail(-ETIMEDOUT, "tactd has taken no requests for ten seconds");
		tact->backend->await_room(tact);
		error = try_once(tact, request, size);
	}
	return error;
}

void wishes_remember_daemon(struct tact *tact)
{
	const struct entry_poll *poll = &tact->last_poll;
	struct request_seat *seat = &tact->wishes.seat;

	if (poll->number && serial_reached(poll->serial, tact->wishes.heir.header.serial)) {
		tact->wishes.heir.pid = poll->heir_pid;
		tact->wishes.heir.since_us = poll->heir_since_us;
	}

	/* A request that this daemon never confirmed goes to the next one as it is. */
	if (!poll->number || tact->wishes.unsent & WISH_SEAT ||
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

void wishes_send_all(struct tact *tact)
{
	struct wishes *wishes = &tact->wishes;

	contexts_resend(tact);
	for (size_t i = 0; i < wishes->virtual_count; i++)
		wishes->virtual_devices[i].sent = false;
	wishes->warp.x = tact->frame.pointers[0].x;
	wishes->warp.y = tact->frame.pointers[0].y;
	wishes_send(tact, WISH_CONTEXTS | WISH_STATE | WISH_WARP | WISH_VIRTUAL_DEVICES |
				  (wishes->heir.pid && wishes->state.pinned ? WISH_HEIR : 0) |
				  (wishes->blocker_count ? WISH_BLOCKERS : 0) |
				  (wishes->reservation_count ? WISH_RESERVATIONS : 0) |
				  (wishes->seat.flags ? WISH_SEAT : 0));
}
