#include "libclient/frame/frame.h"

#include "common/util.h"

bool frame_init(struct tact_frame *frame, uint64_t now_us)
{
	*frame = (struct tact_frame){
		.info.time_us = now_us,
		.records = reallocarray(NULL, MAX_FRAME_RECORDS, sizeof(struct tact_record)),
		.typed = reallocarray(NULL, TACT_REL, sizeof(struct typed_key)),
		.firings = reallocarray(NULL, TACT_MAX_FIRINGS, sizeof(struct tact_firing)),
	};
	list_init(&frame->contexts);
	return frame_context_allocate(&frame->whole) && frame->records && frame->typed &&
	       frame->firings;
}

void frame_finish(struct tact_frame *frame)
{
	frame_context_finish(&frame->whole);
	free(frame->records);
	free(frame->typed);
	free(frame->firings);
}

void frame_restart(struct tact_frame *frame, uint64_t now_us)
{
	struct tact_frame_info *info = &frame->info;

	info->interval_us = now_us - info->time_us;
	info->time_us = now_us;
	if (!frame->changed)
		return;

	frame->changed = info->overflowed = info->devices_changed = false;
	info->polls = info->dropped = 0;
	frame->record_count = frame->typed_count = frame->fired_count = frame->firing_count = 0;
	frame->whole.text_length = 0;
	frame->gap = (struct window){ 0 };
	presence_restart(&frame->presence);
	pointer_set_restart(&frame->pointers);
	LIST_FOR_EACH(struct frame_context, context, &frame->contexts, link) {
		const struct action_table *table = context->table;

		context->text_length = 0;
		if (context->changed)
			context->changed = fold_restart_all(context->actions, table->names.count,
							    table->stretch);
		frame->changed |= context->changed;
	}
}

bool frame_has_pending_release(const struct tact_frame *frame)
{
	LIST_FOR_EACH(const struct frame_context, context, &frame->contexts, link) {
		if (!context->changed || !context->table->stretch)
			continue;
		for (size_t i = 0; i < context->table->names.count; i++)
			if (fold_is_stretched(&context->actions[i], true))
				return true;
	}
	return false;
}

bool frame_context_allocate(struct frame_context *context)
{
	context->text = reallocarray(NULL, MAX_FRAME_RECORDS, sizeof(*context->text));
	return context->text;
}

void frame_context_finish(struct frame_context *context)
{
	list_remove(&context->link);
	action_table_unref(context->table);
	free(context->actions);
	free(context->text);
}

void frame_set_table(struct tact_frame *frame, struct frame_context *context,
		     struct action_table *table, struct action_change *actions)
{
	if (context->table)
		memcpy(actions, context->actions, context->table->names.count * sizeof(*actions));
	else
		list_append(&frame->contexts, &context->link);
	free(context->actions);
	action_table_unref(context->table);
	context->table = action_table_ref(table);
	context->actions = actions;
}
