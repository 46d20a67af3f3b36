#include "libclient/api/connection.h"

#include "common/clock.h"
#include "libclient/api/context.h"
#include "libclient/frame/fill.h"

#define SEND_TIMEOUT_MS 10000

const char *tact_version(void)
{
	return TACT_VERSION;
}

bool connection_init(struct tact *tact, const struct backend *backend, bool control)
{
	tact->backend = backend;
	tact->control = control;
	tact->fd = -1;
	pthread_mutex_init(&tact->lock, NULL);
	session_init(&tact->session);
	desired_init(&tact->desired, (struct sender){ .send = backend->send,
						      .tact = tact,
						      .warnings = &tact->warnings });
	tick_clock_init(&tact->clock);
	accumulator_init(&tact->accumulator, backend->now_us(tact));
	if (!frame_init(&tact->frame, backend->now_us(tact)) || !warnings_init(&tact->warnings))
		return false;
	connection_place_pointer(tact, DEFAULT_WIDTH / 2.0F, DEFAULT_HEIGHT / 2.0F);
	return true;
}

void connection_finish(struct tact *tact)
{
	LIST_FOR_EACH_SAFE(struct context, context, &tact->desired.contexts.list, desired.link)
		context_unlink_and_free(context);
	session_finish(&tact->session);
	desired_finish(&tact->desired);
	warnings_finish(&tact->warnings);
	accumulator_finish(&tact->accumulator);
	frame_finish(&tact->frame);
	pthread_mutex_destroy(&tact->lock);
}

void tact_disconnect(struct tact *tact)
{
	if (tact)
		tact->backend->destroy(tact);
}

int connection_send(struct tact *tact, struct request *request, size_t size)
{
	LOCKED(&tact->lock);
	return desired_send_once(&tact->desired, request, size);
}

int connection_send_blocking(struct tact *tact, struct request *request, size_t size)
{
	int error = connection_send(tact, request, size);
	uint64_t deadline_us = error ? clock_deadline_us(SEND_TIMEOUT_MS) : 0;

	while (error == -EAGAIN) {
		if (!clock_remaining_ms(deadline_us))
			return fail(-ETIMEDOUT, "tactd has taken no requests for ten seconds");
		tact->backend->await_room(tact);
		error = connection_send(tact, request, size);
	}
	return error;
}

int connection_need_feature(struct tact *tact, uint32_t feature, const char *what)
{
	LOCKED(&tact->lock);

	if (sender_lacks(&tact->desired.sender, feature))
		return fail(-EOPNOTSUPP, "the daemon does not know %s; update tactd", what);
	return 0;
}

int connection_start_monitor(struct tact *tact, struct monitor monitor)
{
	struct request request = { .type = REQUEST_TAP };

	tact->monitor = monitor;
	return connection_send_blocking(tact, &request, sizeof(request));
}

void connection_place_pointer(struct tact *tact, float x, float y)
{
	pointer_set_place(&tact->frame.pointers, x, y);
	pointer_set_place(&tact->accumulator.pointers, x, y);
}

enum tact_status tact_status(const struct tact *tact)
{
	return tact->session.status;
}

const char *tact_status_text(const struct tact *tact)
{
	return session_status_text(&tact->session);
}

const char *tact_next_warning(struct tact *tact)
{
	LOCKED(&tact->lock);
	return warnings_take(&tact->warnings);
}

uint32_t tact_client_id(const struct tact *tact)
{
	return tact->session.client_id;
}
