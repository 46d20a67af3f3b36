/* A context's life in frames: taken in, confirmed or refused, shown one last time, and freed. */
#include "libclient/context.h"

#include <stdio.h>

#include "libclient/intake.h"

static void destroy(struct context *context)
{
	table_unref(context->view.table);
	table_unref(context->table);
	free(context->view.actions);
	free(context->view.text);
	free(context->spare);
	free(context->request);
	free(context);
}

void contexts_finish(struct tact *tact)
{
	for (struct context *context = tact->wishes.contexts, *next; context; context = next) {
		next = context->next;
		destroy(context);
	}
}

static void list_views(struct tact *tact)
{
	struct view **link = &tact->frame.views;

	for (struct context *context = tact->wishes.contexts; context; context = context->next) {
		if (context->view.table) {
			*link = &context->view;
			link = &context->view.next;
		}
	}
	*link = NULL;
}

void contexts_drop_ended(struct tact *tact)
{
	LOCKED(tact);

	for (struct context **link = &tact->wishes.contexts, *context; (context = *link);) {
		if (context->ended) {
			*link = context->next;
			destroy(context);
		} else {
			link = &context->next;
		}
	}
	list_views(tact);
}

/* A new table only adds to the old one, so the state carries over as it is. */
static void adopt(struct context *context)
{
	struct view *view = &context->view;
	struct action_change *latched = context->spare + context->table->names.count;

	if (view->table) {
		memcpy(context->spare, view->actions, view->table->names.count * sizeof(*latched));
		memcpy(latched, context->latched, view->table->names.count * sizeof(*latched));
	}
	free(view->actions);
	table_unref(view->table);
	view->table = table_ref(context->table);
	view->actions = context->spare;
	context->latched = latched;
	context->spare = NULL;
}

void contexts_adopt(struct tact *tact)
{
	LOCKED(tact);

	for (struct context *context = tact->wishes.contexts; context; context = context->next)
		if (context->spare)
			adopt(context);
	list_views(tact);
}

void context_refused(struct tact *tact, const struct entry_text *refusal)
{
	LOCKED(tact);
	struct context *context = context_find(tact, refusal->context);

	if (!context || !context->sent || context->serial != refusal->serial)
		return;
	context->state = TACT_CONTEXT_REFUSED;
	snprintf(context->refusal, sizeof(context->refusal), "%.*s",
		 (int)sizeof(context->refusal) - 1, refusal->text);
}

void contexts_settle(struct tact *tact)
{
	LOCKED(tact);
	bool unsettled = false;

	for (struct context *context = tact->wishes.contexts; context; context = context->next) {
		bool applied = context->sent && tact->last_poll.number &&
			       serial_reached(tact->last_poll.serial, context->serial);

		if (context->state == TACT_CONTEXT_PENDING && applied && !context->spare)
			context->state = TACT_CONTEXT_LIVE;
		if (context->state == TACT_CONTEXT_GONE &&
		    (applied || !context->table || tact->status == TACT_STATUS_NO_DAEMON)) {
			if (context->view.table)
				intake_cancel_view(tact, &context->view);
			context->ended = true;
		}
		unsettled |= context->state == TACT_CONTEXT_PENDING ||
			     context->state == TACT_CONTEXT_GONE;
	}
	tact->contexts_unsettled = unsettled;
}

void contexts_lose_daemon(struct tact *tact)
{
	for (struct context *context = tact->wishes.contexts; context; context = context->next)
		if (context->table && context->state != TACT_CONTEXT_GONE)
			context->state = TACT_CONTEXT_PENDING;
	tact->contexts_unsettled = true;
}
