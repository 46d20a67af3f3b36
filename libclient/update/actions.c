#include "libclient/update/actions.h"

void actions_cancel(struct tact *tact, struct frame_context *context)
{
	uint64_t now_us = tact->frame.info.time_us;
	bool captures_edges = tact->frame.poll_flags & POLL_EDGES;

	for (uint32_t i = 0; i < context->table->names.count; i++) {
		const struct action_change *state = &context->actions[i];
		uint32_t releases = !!(state->flags & CHANGE_REPORTED);
		struct action_change up = {
			.first_us = now_us,
			.last_us = now_us,
			.releases = releases,
			.cancels = releases,
		};

		if (releases && captures_edges)
			frame_add_record(&tact->frame,
					 &(struct tact_record){ .time_us = now_us,
								.type = RECORD_EDGE,
								.phase = TACT_PHASE_CANCEL,
								.control = i,
								.contact = context->id });
		if (state->flags & CHANGE_HELD || state->value != 0)
			actions_apply(tact, context, i, &up);
	}
	frame_mark_changed(&tact->frame);
}
