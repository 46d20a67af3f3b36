/* Copies of a frame that outlive the next update. */
#include "libclient/frame/frame.h"

/* Allocates at least one byte, so that NULL always means that memory ran out. */
static void *duplicate(const void *items, size_t count, size_t item_size)
{
	void *copy = malloc(count * item_size + 1);

	return copy ? memcpy(copy, items, count * item_size) : NULL;
}

static bool copy_context(struct tact_frame *frame, const struct frame_context *context)
{
	struct frame_context *copy = duplicate(context, 1, sizeof(*context));

	if (!copy)
		return false;
	list_append(&frame->contexts, &copy->link);
	copy->table = action_table_ref(context->table);
	copy->actions =
		duplicate(context->actions, context->table->names.count, sizeof(*context->actions));
	copy->text = duplicate(context->text, context->text_length, sizeof(*context->text));
	return copy->actions && copy->text;
}

static void destroy(struct tact_frame *frame)
{
	LIST_FOR_EACH_SAFE(struct frame_context, context, &frame->contexts, link) {
		frame_context_finish(context);
		free(context);
	}
	frame_finish(frame);
	free(frame);
}

struct tact_frame *tact_frame_retain(const struct tact_frame *frame)
{
	struct tact_frame *copy = duplicate(frame, 1, sizeof(*frame));

	if (!copy)
		return NULL;
	copy->retained = true;
	list_init(&copy->contexts);
	copy->whole.text = duplicate(frame->whole.text, frame->whole.text_length, sizeof(uint32_t));
	copy->records = duplicate(frame->records, frame->record_count, sizeof(*frame->records));
	copy->typed = duplicate(frame->typed, frame->typed_count, sizeof(*frame->typed));
	copy->firings = duplicate(frame->firings, frame->firing_count, sizeof(*frame->firings));

	bool complete = copy->whole.text && copy->records && copy->typed && copy->firings;

	LIST_FOR_EACH(const struct frame_context, context, &frame->contexts, link)
		complete = complete && copy_context(copy, context);
	if (complete)
		return copy;
	destroy(copy);
	return NULL;
}

void tact_frame_release(struct tact_frame *frame)
{
	if (frame && frame->retained)
		destroy(frame);
}
