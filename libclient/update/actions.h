/* Applies the change of an action to both the frame and the next command. */
#pragma once

#include "libclient/api/connection.h"
#include "libclient/api/context.h"
#include "libclient/frame/fill.h"

static ALWAYS_INLINE void actions_apply(struct tact *tact, struct frame_context *context,
					uint32_t action, const struct action_change *change)
{
	frame_add_action(&tact->frame, context, action, change);
	accumulator_add_action(
		&tact->accumulator, &CONTAINER_OF(context, struct context, frame)->tick, action,
		change,
		tick_clock_was_paused(&tact->clock, change->first_us, &tact->session.reader));
}

/* Releases every action that the context holds, and reports each release as a cancel. */
void actions_cancel(struct tact *tact, struct frame_context *context);
