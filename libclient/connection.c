/* Updating and waiting, whatever the back end. */
#include "libclient/connection.h"

#include "common/clock.h"
#include "libclient/context.h"
#include "libclient/intake.h"
#include "libclient/latch.h"

const char *tact_version(void)
{
	return TACT_VERSION;
}

bool connection_init(struct tact *tact, const struct backend *backend, bool control)
{
	tact->backend = backend;
	tact->control = control;
	tact->fd = -1;
	tact->status = TACT_STATUS_NO_DAEMON;
	pthread_mutex_init(&tact->lock, NULL);
	wishes_init(&tact->wishes);
	ticks_init(&tact->ticks, backend->now_us(tact));
	if (!frame_init(&tact->frame, backend->now_us(tact)) || !warnings_init(&tact->warnings))
		return false;
	intake_place_pointer(tact, DEFAULT_WIDTH / 2.0F, DEFAULT_HEIGHT / 2.0F);
	return true;
}

void connection_finish(struct tact *tact)
{
	contexts_finish(tact);
	wishes_finish(&tact->wishes);
	warnings_finish(&tact->warnings);
	ticks_finish(&tact->ticks);
	frame_finish(&tact->frame);
	pthread_mutex_destroy(&tact->lock);
}

void tact_disconnect(struct tact *tact)
{
	if (tact)
		tact->backend->destroy(tact);
}

const struct tact_frame *tact_update(struct tact *tact)
{
	uint64_t now_us = tact->backend->now_us(tact);

	frame_restart(&tact->frame, now_us);
	if (tact->ticks.paused)
		latch_drop_edges(tact);
	if (tact->contexts_unsettled)
		contexts_drop_ended(tact);

	intake_read(tact);
	if (now_us >= tact->service_us || tact->wishes.unsent)
		tact->backend->service(tact, now_us);

	if (tact->contexts_unsettled)
		contexts_settle(tact);
	if (tact->wishes.released_listener > tact->frame.heard.listener)
		tact->frame.heard =
			(struct entry_heard){ .listener = tact->wishes.released_listener,
					      .state = TACT_LISTEN_CANCELLED };
	tact->ticks.resuming = false;
	tact->frame.info.focused = tact->status == TACT_STATUS_FOCUSED;
	if (!tact->frame.info.focused)
		tact->ticks.horizon_us = now_us;
	return &tact->frame;
}

enum tact_status tact_status(const struct tact *tact)
{
	return tact->status;
}

const char *tact_status_text(const struct tact *tact)
{
	static const char *const texts[] = {
		[TACT_STATUS_FOCUSED] = "this client has the seat",
		[TACT_STATUS_CONNECTING] = "waiting for tactd to answer",
		[TACT_STATUS_NOT_REQUESTED] = "this client has not asked for the seat",
		[TACT_STATUS_SEAT_TAKEN] = "another client has the seat",
		[TACT_STATUS_SEAT_PINNED] = "a launcher has pinned the seat",
		[TACT_STATUS_OTHER_VT] = "another virtual terminal is in front",
		[TACT_STATUS_LAPSED] = "the seat lapsed because input lay unread; ask for it again",
		[TACT_STATUS_EMERGENCY] =
			"Ctrl+Alt+Backspace gave input back to the console; ask for the seat again",
		[TACT_STATUS_RESTORING] = "tactd has restarted, and waits for the last seat holder",
	};

	if (tact->status == TACT_STATUS_NO_DAEMON)
		return tact->absence;
	return (size_t)tact->status < LENGTH(texts) ? texts[tact->status] :
						      "this client does not have the seat";
}

const char *tact_next_warning(struct tact *tact)
{
	LOCKED(tact);
	return warnings_take(&tact->warnings);
}

uint32_t tact_client_id(const struct tact *tact)
{
	return tact->client_id;
}

int tact_fd(const struct tact *tact)
{
	return tact->fd;
}

static bool ring_has_news(const struct tact *tact)
{
	return tact->ring.ring && ring_head(&tact->ring) != tact->ring.tail;
}

bool tact_prepare_wait(struct tact *tact)
{
	uint64_t tick_us = ticks_own_deadline_us(tact);

	if (ring_has_news(tact) || frame_owes_release(&tact->frame) ||
	    (tick_us != NEVER && tick_us <= tact->backend->now_us(tact)))
		return false;
	return tact->backend->arm(tact, tick_us) && !ring_has_news(tact);
}

int tact_wait(struct tact *tact, int timeout_ms)
{
	uint64_t until_us = clock_deadline_us(timeout_ms);

	while (tact_prepare_wait(tact)) {
		int ready = tact->backend->sleep(tact, clock_remaining_ms(until_us));

		if (ready <= 0)
			return ready < 0 ? fail(-errno, "the wait was interrupted") : 0;
	}
	return 1;
}

int tact_sync(struct tact *tact, int timeout_ms)
{
	return tact->backend->sync(tact, timeout_ms);
}
