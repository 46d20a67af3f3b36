#include "libclient/frame.h"

#include "common/util.h"

bool frame_init(struct tact_frame *frame, uint64_t now_us)
{
	*frame = (struct tact_frame){
		.info.time_us = now_us,
		.whole.text = reallocarray(NULL, MAX_FRAME_RECORDS, sizeof(uint32_t)),
		.records = reallocarray(NULL, MAX_FRAME_RECORDS, sizeof(struct tact_record)),
		.typed = reallocarray(NULL, TACT_REL, sizeof(struct typed_key)),
	};
	return frame->whole.text && frame->records && frame->typed;
}

void frame_finish(struct tact_frame *frame)
{
	free(frame->whole.text);
	free(frame->records);
	free(frame->typed);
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
	frame->record_count = frame->typed_count = frame->fired_count = frame->whole.text_length =
		0;
	for (size_t i = 0; i < LENGTH(frame->pointers); i++)
		fold_restart_pointer(&frame->pointers[i]);
	for (struct view *view = frame->views; view; view = view->next) {
		view->text_length = 0;
		view->changed =
			view->changed && fold_restart_all(view->actions, view->table->names.count,
							  view->table->stretch);
		frame->changed |= view->changed;
	}
}

bool frame_owes_release(const struct tact_frame *frame)
{
	for (const struct view *view = frame->views; view; view = view->next)
		for (size_t i = 0;
		     view->changed && view->table->stretch && i < view->table->names.count; i++)
			if (fold_is_stretched(&view->actions[i], true))
				return true;
	return false;
}

/* Never NULL for an empty list, so that NULL always means no memory. */
static void *duplicate(const void *items, size_t count, size_t item_size)
{
	void *copy = malloc(count * item_size + 1);

	return copy ? memcpy(copy, items, count * item_size) : NULL;
}

static struct view *copy_view(const struct view *view)
{
	struct view *copy = duplicate(view, 1, sizeof(*view));

	if (!copy)
		return NULL;
	copy->next = NULL;
	copy->table = table_ref(view->table);
	copy->actions = duplicate(view->actions, view->table->names.count, sizeof(*view->actions));
	copy->text = duplicate(view->text, view->text_length, sizeof(*view->text));
	return copy;
}

struct tact_frame *tact_frame_retain(const struct tact_frame *frame)
{
	struct tact_frame *copy = duplicate(frame, 1, sizeof(*frame));

	if (!copy)
		return NULL;
	copy->retained = true;
	copy->views = NULL;
	copy->whole.text = duplicate(frame->whole.text, frame->whole.text_length, sizeof(uint32_t));
	copy->records = duplicate(frame->records, frame->record_count, sizeof(*frame->records));
	copy->typed = duplicate(frame->typed, frame->typed_count, sizeof(*frame->typed));

	bool whole = copy->whole.text && copy->records && copy->typed;
	struct view **link = &copy->views;

	for (const struct view *view = frame->views; view && whole; view = view->next) {
		*link = copy_view(view);
		whole = *link && (*link)->actions && (*link)->text;
		if (*link)
			link = &(*link)->next;
	}
	if (whole)
		return copy;
	tact_frame_release(copy);
	return NULL;
}

void tact_frame_release(struct tact_frame *frame)
{
	if (!frame || !frame->retained)
		return;
	for (struct view *view = frame->views, *next; view; view = next) {
		next = view->next;
		table_unref(view->table);
		free(view->actions);
		free(view->text);
		free(view);
	}
	frame_finish(frame);
	free(frame);
}
