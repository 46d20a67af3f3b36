/* tact_update(), for either back end. */
#include "libclient/frame/fill.h"
#include "libclient/update/contexts.h"
#include "libclient/update/dispatch.h"

static void cancel_released_listeners(struct tact *tact)
{
	LOCKED(&tact->lock);

	for (size_t slot = 0; slot < LISTENER_SLOTS; slot++)
		frame_cancel_listener(&tact->frame, tact->desired.released_listeners[slot]);
	tact->desired.listener_was_released = false;
}

const struct tact_frame *tact_update(struct tact *tact)
{
	struct tact_frame *frame = &tact->frame;
	uint64_t now_us = tact->backend->now_us(tact);

	frame_restart(frame, now_us);
	if (tact->clock.paused)
		accumulator_drop_edges(&tact->accumulator, frame_window(frame).start_us);
	if (tact->desired.contexts.unsettled)
		contexts_free_ended(tact);

	dispatch_ring(tact);
	if (now_us >= tact->service_us || tact->desired.unsent)
		tact->backend->service(tact, now_us);

	if (tact->desired.contexts.unsettled)
		contexts_settle(tact);
	if (tact->desired.listener_was_released)
		cancel_released_listeners(tact);
	frame_set_focused(frame, tact->session.status == TACT_STATUS_FOCUSED);
	tick_clock_end_update(&tact->clock, frame->info.focused, now_us);
	return frame;
}
