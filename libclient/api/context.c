/* Attaching, remapping and detaching, from any thread. */

#include "libclient/api/connection.h"
#include "libclient/frame/action-table.h"

static int set_map(struct tact *tact, struct attached_context *context, const struct tact_map *map)
{
	if (!map)
		return fail(-EINVAL, "a context needs a map");

	int error = desired_contexts_set_map(&tact->desired.contexts, &context->desired, map,
					     &tact->warnings);

	if (!error)
		desired_send(&tact->desired, DESIRED_CONTEXTS);
	return error;
}

static int start(struct tact *tact, struct attached_context *context, const struct tact_map *map)
{
	const uint32_t known = TACT_CONTEXT_CONSUME | TACT_CONTEXT_HOST | TACT_CONTEXT_SHARED |
			       TACT_CONTEXT_MODAL | TACT_CONTEXT_OFF;
	const struct tact_context_options *options = &context->desired.options;

	if (check_player(options->player) < 0)
		return -EINVAL;
	if (options->flags & ~known)
		return fail(-EINVAL, "unknown context flags %#x", options->flags & ~known);
	if (!frame_context_allocate(&context->frame))
		return fail(-ENOMEM, "out of memory");
	return set_map(tact, context, map);
}

tact_context tact_attach(struct tact *tact, const struct tact_map *map,
			 const struct tact_context_options *options)
{
	static const struct tact_context_options defaults;
	LOCKED(&tact->lock);
	struct desired_contexts *contexts = &tact->desired.contexts;
	struct attached_context *context =
		contexts->last_id < UINT32_MAX ? calloc(1, sizeof(*context)) : NULL;

	if (!context) {
		fail(-ENOMEM, "out of memory, or of context ids");
		return (tact_context){ 0 };
	}
	options = options ? options : &defaults;
	desired_contexts_add(contexts, &context->desired, options);
	context->frame = (struct frame_context){
		.id = context->desired.id,
		.player = options->player,
		.flags = options->flags,
	};
	context->is_off = options->flags & (TACT_CONTEXT_OFF | TACT_CONTEXT_MODAL);
	tick_context_init(&context->tick, &context->desired, &context->frame);
	if (start(tact, context, map) < 0)
		desired_context_refuse(&context->desired, tact_error(), &tact->warnings);
	return (tact_context){ context->desired.id };
}

int tact_remap(struct tact *tact, tact_context handle, const struct tact_map *map)
{
	LOCKED(&tact->lock);
	struct attached_context *context = context_find(&tact->desired.contexts, handle.id);

	if (!context || !context->desired.table)
		return fail(-ENOENT, "context %u is not attached", handle.id);
	return set_map(tact, context, map);
}

int tact_switch_context(struct tact *tact, tact_context handle, bool on)
{
	LOCKED(&tact->lock);
	struct desired_context *context = desired_contexts_find(&tact->desired.contexts, handle.id);

	if (!context || !context->table)
		return fail(-ENOENT, "context %u is not attached", handle.id);
	if (on == !(context->options.flags & TACT_CONTEXT_OFF))
		return 0;
	context->request->flags = context->options.flags ^= TACT_CONTEXT_OFF;
	desired_contexts_resend(&tact->desired.contexts, context);
	desired_send(&tact->desired, DESIRED_CONTEXTS);
	return 0;
}

static bool is_unseen(const struct attached_context *context)
{
	return desired_context_is_withdrawn(&context->desired) && !context->frame.table;
}

/*
 * A detached context waits for an update, which shows its last input and frees it. One that the
 * daemon never knew has no input, and is freed here. So are the oldest of very many that no frame
 * has shown yet. That bounds the memory of a client that attaches and detaches in a loop.
 */
static void free_unseen(struct desired_contexts *contexts)
{
	size_t unseen = 0;

	LIST_FOR_EACH(struct attached_context, context, &contexts->list, desired.link)
		unseen += is_unseen(context);
	LIST_FOR_EACH_SAFE(struct attached_context, context, &contexts->list, desired.link) {
		if (is_unseen(context) &&
		    (!context->desired.attached || unseen > TACT_MAX_CONTEXTS)) {
			context_unlink_and_free(context);
			unseen--;
		}
	}
}

void tact_detach(struct tact *tact, tact_context handle)
{
	LOCKED(&tact->lock);
	struct desired_context *context = desired_contexts_find(&tact->desired.contexts, handle.id);

	if (!context)
		return;
	desired_contexts_detach(&tact->desired.contexts, context);
	desired_send(&tact->desired, DESIRED_CONTEXTS);
	free_unseen(&tact->desired.contexts);
}

enum tact_context_state tact_context_state(struct tact *tact, tact_context handle)
{
	LOCKED(&tact->lock);
	const struct desired_context *context =
		desired_contexts_find(&tact->desired.contexts, handle.id);

	if (context && context->state == TACT_CONTEXT_REFUSED)
		fail(-EINVAL, "%s", context->refusal);
	return context ? context->state : TACT_CONTEXT_GONE;
}

uint64_t tact_action_id(struct tact *tact, tact_context handle, const char *action)
{
	LOCKED(&tact->lock);
	const struct desired_context *context =
		desired_contexts_find(&tact->desired.contexts, handle.id);

	if (!context || !context->table) {
		fail(-ENOENT, "context %u is not attached", handle.id);
		return 0;
	}

	int number = names_find(&context->table->names, action);

	if (number < 0) {
		fail(-ENOENT, "the action \"%s\" is not defined", action ? action : "");
		return 0;
	}
	return action_id_make(handle.id, (uint16_t)number);
}
