#include "libclient/api/connection.h"

#include "common/clock.h"
#include "libclient/api/recording.h"
#include "libclient/frame/frame.h"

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
	tact->shown_frame = &tact->frame;
	tact->shown_devices = &tact->devices;
	pthread_mutex_init(&tact->lock, NULL);
	session_init(&tact->session);
	desired_init(&tact->desired, backend->send, tact);
	tick_clock_init(&tact->clock);
	accumulator_init(&tact->accumulator, backend->now_us(tact));
	if (!frame_init(&tact->frame, backend->now_us(tact)) || !warnings_init(&tact->warnings))
		return false;
	connection_place_pointer(tact, DEFAULT_WIDTH / 2.0F, DEFAULT_HEIGHT / 2.0F);
	return true;
}

void context_unlink_and_free(struct attached_context *context)
{
	tick_context_finish(&context->tick);
	frame_context_finish(&context->frame);
	desired_context_finish(&context->desired);
	free(context);
}

void connection_finish(struct tact *tact)
{
	LIST_FOR_EACH_SAFE(struct attached_context, context, &tact->desired.contexts.list,
			   desired.link)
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
	if (!tact)
		return;
	recording_finish(tact);
	tact->backend->destroy(tact);
}

int connection_send(struct tact *tact, struct request *request, size_t size)
{
	LOCKED(&tact->lock);

	/* A recorded device's id may now be that of another. */
	if (tact->is_playing && (request->type == REQUEST_RUMBLE ||
				 request->type == REQUEST_FORCE || request->type == REQUEST_ASSIGN))
		return 0;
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

int connection_start_monitor(struct tact *tact, struct event_sink monitor)
{
	struct request request = { .type = REQUEST_MONITOR };

	tact->monitor = monitor;
	return connection_send_blocking(tact, &request, sizeof(request));
}

int connection_list_devices(struct tact *tact)
{
	struct request request = { .type = REQUEST_LIST_DEVICES };

	return connection_send_blocking(tact, &request, sizeof(request));
}

void connection_place_pointer(struct tact *tact, float x, float y)
{
	pointer_set_place(&tact->frame.pointers, x, y);
	pointer_set_place(&tact->accumulator.pointers, x, y);
}

enum tact_status tact_status(const struct tact *tact)
{
	return tact->is_playing ? playback_state(tact)->status : tact->session.status;
}

const char *tact_status_text(const struct tact *tact)
{
	return tact->is_playing ? "a recording is being played" :
				  session_status_text(&tact->session);
}

const char *tact_next_warning(struct tact *tact)
{
	LOCKED(&tact->lock);
	desired_contexts_check_maps(&tact->desired.contexts, &tact->warnings);
	if (tact->frame.edges_were_missed && !(tact->desired.ever_captured & TACT_CAPTURE_EDGES))
		warnings_add_mistakes(&tact->warnings, 1U << MISTAKE_NO_EDGES);
	return warnings_take(&tact->warnings);
}

uint32_t tact_client_id(const struct tact *tact)
{
	return tact->session.client_id;
}

/* ---- Waiting --------------------------------------------------------------------------------- */

int tact_fd(const struct tact *tact)
{
	return tact->fd;
}

bool tact_prepare_wait(struct tact *tact)
{
	uint64_t tick_us = connection_tick_deadline_us(tact);

	if (tact->is_playing || session_has_unread(&tact->session) ||
	    frame_has_pending_release(&tact->frame) ||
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
