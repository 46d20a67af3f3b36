#include "libclient/update/contexts.h"

#include "libclient/update/actions.h"

void contexts_free_ended(struct tact *tact)
{
	LOCKED(&tact->lock);

	LIST_FOR_EACH_SAFE(struct context, context, &tact->desired.contexts.list, desired.link)
		if (context->ended)
			context_unlink_and_free(context);
}

void contexts_apply_maps(struct tact *tact)
{
	LOCKED(&tact->lock);

	LIST_FOR_EACH(struct context, context, &tact->desired.contexts.list, desired.link) {
		struct action_storage storage = desired_context_take_storage(&context->desired);

		if (!storage.for_frames)
			continue;
		accumulator_set_storage(&tact->accumulator, &context->tick, storage.for_ticks);
		frame_set_table(&tact->frame, &context->frame, context->desired.table,
				storage.for_frames);
	}
}

void contexts_handle_refusal(struct tact *tact, const struct entry_text *refusal)
{
	LOCKED(&tact->lock);
	struct desired_context *context =
		desired_contexts_find(&tact->desired.contexts, refusal->context);

	/* Ignore the refusal of a map that has been replaced since. */
	if (context && context->sent && context->serial == refusal->serial)
		desired_context_refuse(context, refusal->text);
}

void contexts_settle(struct tact *tact)
{
	LOCKED(&tact->lock);

	LIST_FOR_EACH(struct context, context, &tact->desired.contexts.list, desired.link) {
		if (!desired_context_settle(&context->desired, &tact->session))
			continue;
		if (context->frame.table)
			actions_cancel(tact, &context->frame);
		context->ended = true;
	}
	desired_contexts_update_unsettled(&tact->desired.contexts);
}
