/* The public calls for the seat: requesting, pinning and handing it over, and watching for idleness. */
#include "libclient/api/connection.h"

int tact_request_seat(struct tact *tact, const struct tact_seat_options *options)
{
	static const struct tact_seat_options defaults;

	if (options && options->vt > MAX_VT)
		return fail(-EINVAL, "there is no virtual terminal %u; the last is %d", options->vt,
			    MAX_VT);

	uint64_t now_us = tact->backend->now_us(tact);
	LOCKED(&tact->lock);

	desired_request_seat(&tact->desired, options ? options : &defaults, now_us);
	return 0;
}

void tact_release_seat(struct tact *tact)
{
	LOCKED(&tact->lock);
	desired_release_seat(&tact->desired);
}

int tact_watch_idle(struct tact *tact, uint32_t after_ms, uint32_t flags)
{
	if (flags & ~(uint32_t)TACT_IDLE_SWALLOW)
		return fail(-EINVAL, "unknown idle flags %#x", flags);

	LOCKED(&tact->lock);
	desired_watch_idle(&tact->desired, after_ms, flags);
	return 0;
}

int tact_pin_seat(struct tact *tact, bool pinned)
{
	if (need_control(tact, "pinning the seat") < 0)
		return -EPERM;

	LOCKED(&tact->lock);
	desired_set_pinned(&tact->desired, pinned);
	return 0;
}

static int hand_over(struct tact *tact, uint32_t client, int32_t pid)
{
	struct request_hand request = { .header.type = REQUEST_HAND, .client = client, .pid = pid };

	if (need_control(tact, "handing over the seat") < 0)
		return -EPERM;
	if (!client && pid <= 0)
		return fail(-EINVAL, "the seat can only be handed to a client id or pid above 0");
	return connection_send(tact, &request.header, sizeof(request));
}

int tact_hand_seat_to_pid(struct tact *tact, int32_t pid)
{
	return hand_over(tact, 0, pid);
}

int tact_hand_seat_to_client(struct tact *tact, uint32_t client)
{
	return hand_over(tact, client, 0);
}
