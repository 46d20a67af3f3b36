/* Asking for the seat, and a launcher's powers over it. */
#include "libclient/connection.h"

int tact_request_seat(struct tact *tact, const struct tact_seat_options *options)
{
	if (options && options->vt > MAX_VT)
		return fail(-EINVAL, "there is no virtual terminal %u; the last is %d", options->vt,
			    MAX_VT);

	uint64_t now_us = tact->backend->now_us(tact);
	LOCKED(tact);

	tact->wishes.seat = (struct request_seat){
		.header.type = REQUEST_SEAT,
		.since_us = now_us,
		.flags = SEAT_WANTED,
		.vt = options ? options->vt : 0,
		.timeout_ms = options ? options->timeout_ms : 0,
	};
	wishes_send(tact, WISH_SEAT);
	return 0;
}

void tact_release_seat(struct tact *tact)
{
	LOCKED(tact);
	tact->wishes.seat.flags = 0;
	wishes_send(tact, WISH_SEAT);
}

int tact_watch_idle(struct tact *tact, uint32_t after_ms, uint32_t flags)
{
	if (flags & ~(uint32_t)TACT_IDLE_SWALLOW)
		return fail(-EINVAL, "unknown idle flags %#x", flags);

	LOCKED(tact);
	tact->wishes.state.idle_ms = after_ms;
	tact->wishes.state.idle_flags = flags;
	wishes_send(tact, WISH_STATE);
	return 0;
}

int tact_pin_seat(struct tact *tact, bool pinned)
{
	if (need_control(tact, "pinning the seat") < 0)
		return -EPERM;

	LOCKED(tact);
	tact->wishes.state.pinned = pinned;
	wishes_send(tact, WISH_STATE);
	return 0;
}

static int hand(struct tact *tact, uint32_t client, int32_t pid)
{
	struct request_hand request = { .header.type = REQUEST_HAND, .client = client, .pid = pid };

	if (need_control(tact, "handing over the seat") < 0)
		return -EPERM;
	if (!client && pid <= 0)
		return fail(-EINVAL, "the seat can only be handed to a client id or pid above 0");

	LOCKED(tact);
	return wishes_send_once(tact, &request.header, sizeof(request));
}

int tact_hand_seat_to_pid(struct tact *tact, int32_t pid)
{
	return hand(tact, 0, pid);
}

int tact_hand_seat_to_client(struct tact *tact, uint32_t client)
{
	return hand(tact, client, 0);
}
