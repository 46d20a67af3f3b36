/* Waiting for input or for the daemon, for either back end. */
#include "common/clock.h"
#include "libclient/api/connection.h"

int tact_fd(const struct tact *tact)
{
	return tact->fd;
}

bool tact_prepare_wait(struct tact *tact)
{
	uint64_t tick_us = connection_tick_deadline_us(tact);

	if (session_has_unread(&tact->session) || frame_has_pending_release(&tact->frame) ||
	    (tick_us != NEVER && tick_us <= tact->backend->now_us(tact)))
		return false;
	return tact->backend->prepare_wait(tact, tick_us) && !session_has_unread(&tact->session);
}

int tact_wait(struct tact *tact, int timeout_ms)
{
	uint64_t deadline_us = clock_deadline_us(timeout_ms);

	while (tact_prepare_wait(tact)) {
		int ready = tact->backend->sleep(tact, clock_remaining_ms(deadline_us));

		if (ready <= 0)
			return ready < 0 ? fail(-errno, "the wait was interrupted") : 0;
	}
	return 1;
}

int tact_sync(struct tact *tact, int timeout_ms)
{
	return tact->backend->sync(tact, timeout_ms);
}
