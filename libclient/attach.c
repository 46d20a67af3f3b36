/* Asking for contexts, from any thread. */
#include <stdio.h>

#include "libclient/context.h"
#include "libclient/map/map.h"

struct context *context_find(const struct tact *tact, uint32_t id)
{
	struct context *context = tact->wishes.contexts;

	while (context && (context->view.id != id || context->state == TACT_CONTEXT_GONE))
		context = context->next;
	return context;
}

static int check_limits(const struct tact *tact, const struct context *context,
			const struct table *table, size_t request_size)
{
	size_t contexts = 1, actions = table->names.count;

	for (const struct context *other = tact->wishes.contexts; other; other = other->next) {
		if (other != context && other->table && other->state != TACT_CONTEXT_GONE) {
			contexts++;
			actions += other->table->names.count;
		}
	}
	if (contexts > TACT_MAX_CONTEXTS)
		return fail(-ENOSPC, "a connection is limited to %d contexts", TACT_MAX_CONTEXTS);
	if (table->names.count > MAX_CONTEXT_ACTIONS)
		return fail(
			-ENOSPC,
			"a context is limited to %d action names over all its maps; attach a new one",
			MAX_CONTEXT_ACTIONS);
	if (actions > MAX_CLIENT_ACTIONS)
		return fail(-ENOSPC, "a connection is limited to %d actions in all its contexts",
			    MAX_CLIENT_ACTIONS);
	if (request_size > (size_t)MAX_REQUEST_SIZE)
		return fail(-ENOSPC, "a map is limited to %d KiB as a request",
			    MAX_REQUEST_SIZE / 1024);
	return 0;
}

static void warn_of_slotless(struct tact *tact, const struct tact_map *map,
			     const struct table *before)
{
	for (size_t i = TACT_SLOTS; i < map->names.count; i++) {
		if (before && table_is_slotless(before, map->names.list[i]))
			continue;
		warnings_make_room(&tact->warnings);
		warnings_add(
			&tact->warnings,
			"the action \"%s\" is past the %d slots of a command, so it works in frames only",
			map->names.list[i], TACT_SLOTS);
	}
}

static void unref_table(struct table **table)
{
	table_unref(*table);
}

static int set_map(struct tact *tact, struct context *context, const struct tact_map *map)
{
	if (!map)
		return fail(-EINVAL, "a context needs a map");

	CLEANUP(unref_table) struct table *table = table_create(map, context->table);
	size_t size = 0;
	AUTO_FREE struct request_context *request = table ? table_request(table, map, &size) : NULL;
	AUTO_FREE struct action_change *spare =
		table ? calloc(2 * table->names.count, sizeof(*spare)) : NULL;

	if (!request || !spare)
		return fail(-ENOMEM, "out of memory");

	int error = check_limits(tact, context, table, size);

	if (error)
		return error;
	warn_of_slotless(tact, map, context->table);
	request->id = context->view.id;
	request->flags = context->view.flags;
	request->player = context->view.player;
	request->priority = context->priority;

	/* What the context had before is freed on the way out. */
	SWAP(context->table, table);
	SWAP(context->request, request);
	SWAP(context->spare, spare);
	context->request_size = size;
	context->state = TACT_CONTEXT_PENDING;
	context->sent = false;
	tact->contexts_unsettled = true;
	wishes_send(tact, WISH_CONTEXTS);
	return 0;
}

static int start(struct tact *tact, struct context *context, const struct tact_map *map)
{
	const uint32_t known = TACT_CONTEXT_CONSUME | TACT_CONTEXT_HOST | TACT_CONTEXT_SHARED;

	if (check_player(context->view.player) < 0)
		return -EINVAL;
	if (context->view.flags & ~known)
		return fail(-EINVAL, "unknown context flags %#x", context->view.flags & ~known);
	context->view.text = reallocarray(NULL, MAX_FRAME_RECORDS, sizeof(uint32_t));
	return context->view.text ? set_map(tact, context, map) : fail(-ENOMEM, "out of memory");
}

tact_context tact_attach(struct tact *tact, const struct tact_map *map,
			 const struct tact_context_options *options)
{
	LOCKED(tact);
	struct context *context =
		tact->wishes.last_context < UINT32_MAX ? malloc(sizeof(*context)) : NULL;
	struct context **link = &tact->wishes.contexts;

	if (!context) {
		fail(-ENOMEM, "out of memory, or of context ids");
		return (tact_context){ 0 };
	}
	*context = (struct context){
		.view.id = ++tact->wishes.last_context,
		.view.player = options ? options->player : 0,
		.view.flags = options ? options->flags : 0,
		.priority = options ? options->priority : 0,
		.state = TACT_CONTEXT_REFUSED,
		.sent = true,
		.orientation = { 0, 0, 0, 1 },
	};
	while (*link)
		link = &(*link)->next;
	*link = context;
	if (start(tact, context, map) < 0)
		snprintf(context->refusal, sizeof(context->refusal), "%s", tact_error());
	return (tact_context){ context->view.id };
}

int tact_remap(struct tact *tact, tact_context handle, const struct tact_map *map)
{
	LOCKED(tact);
	struct context *context = context_find(tact, handle.id);

	if (!context || !context->table)
		return fail(-ENOENT, "context %u is not attached", handle.id);
	return set_map(tact, context, map);
}

void tact_detach(struct tact *tact, tact_context handle)
{
	LOCKED(tact);
	struct context *context = context_find(tact, handle.id);

	if (!context)
		return;
	context->state = TACT_CONTEXT_GONE;
	context->sent = !context->table;
	tact->contexts_unsettled = true;
	wishes_send(tact, WISH_CONTEXTS);
}

enum tact_context_state tact_context_state(struct tact *tact, tact_context handle)
{
	LOCKED(tact);
	const struct context *context = context_find(tact, handle.id);

	if (context && context->state == TACT_CONTEXT_REFUSED)
		fail(-EINVAL, "%s", context->refusal);
	return context ? context->state : TACT_CONTEXT_GONE;
}

static int send_context(struct tact *tact, struct context *context)
{
	struct request_detach detach = { .header.type = REQUEST_DETACH, .id = context->view.id };
	int error = context->state == TACT_CONTEXT_GONE ?
			    wishes_send_one(tact, &detach.header, sizeof(detach)) :
			    wishes_send_one(tact, &context->request->header, context->request_size);

	context->sent = !error;
	context->serial = tact->wishes.serial;
	return error;
}

/* Detaching goes first, to make room under the daemon's limits. */
int contexts_send(struct tact *tact)
{
	int error = 0;

	for (int gone = 1; gone >= 0; gone--)
		for (struct context *context = tact->wishes.contexts; context && !error;
		     context = context->next)
			if (!context->sent && (context->state == TACT_CONTEXT_GONE) == gone)
				error = send_context(tact, context);
	return error;
}

void contexts_resend(struct tact *tact)
{
	for (struct context *context = tact->wishes.contexts; context; context = context->next)
		context->sent = !context->table;
}
