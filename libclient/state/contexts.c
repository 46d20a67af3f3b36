#include "libclient/state/contexts.h"

#include <stdio.h>

#include "libclient/map/map.h"
#include "libclient/state/map-request.h"
#include "protocol/context-options.h"

#define FOR_EACH_DESIRED(context, contexts) \
	LIST_FOR_EACH(struct desired_context, context, &(contexts)->list, link)

void desired_contexts_add(struct desired_contexts *contexts, struct desired_context *context,
			  const struct tact_context_options *options)
{
	*context = (struct desired_context){
		.id = ++contexts->last_id,
		.options = *options,
		.state = TACT_CONTEXT_REFUSED,
		.sent = true,
	};
	list_append(&contexts->list, &context->link);
}

static void free_map(struct desired_context *context)
{
	action_table_unref(context->table);
	free(context->storage.for_frames);
	free(context->storage.for_ticks);
	free(context->request);
}

void desired_context_finish(struct desired_context *context)
{
	list_remove(&context->link);
	free_map(context);
	free(context->later_parts);
}

struct desired_context *desired_contexts_find(const struct desired_contexts *contexts, uint32_t id)
{
	FOR_EACH_DESIRED(context, contexts)
		if (context->id == id && context->state != TACT_CONTEXT_GONE)
			return context;
	return NULL;
}

static int check_limits(const struct desired_contexts *contexts,
			const struct desired_context *draft)
{
	size_t count = 1, actions = draft->table->names.count;

	FOR_EACH_DESIRED(other, contexts) {
		if (other->id != draft->id && other->table && other->state != TACT_CONTEXT_GONE) {
			count++;
			actions += other->table->names.count;
		}
	}
	if (count > TACT_MAX_CONTEXTS)
		return fail(-ENOSPC, "a connection is limited to %d contexts", TACT_MAX_CONTEXTS);
	if (draft->table->names.count > MAX_CONTEXT_ACTIONS)
		return fail(
			-ENOSPC,
			"a context is limited to %d action names over all its maps; attach a new one",
			MAX_CONTEXT_ACTIONS);
	if (actions > MAX_CLIENT_ACTIONS)
		return fail(-ENOSPC, "a connection is limited to %d actions in all its contexts",
			    MAX_CLIENT_ACTIONS);
	if (draft->request_size > (size_t)MAX_REQUEST_SIZE)
		return fail(-ENOSPC, "a map is limited to %d KiB as a request",
			    MAX_REQUEST_SIZE / 1024);
	return 0;
}

static void warn_of_slotless(struct warnings *warnings, const struct tact_map *map,
			     const struct action_table *before)
{
	for (size_t i = map_slot_limit(map); i < map->names.count; i++) {
		if (before && action_table_is_slotless(before, map->names.list[i]))
			continue;
		warnings_make_room(warnings);
		warnings_add(
			warnings,
			"the action \"%s\" is past the %zu slots of a command, so it works in frames only",
			map->names.list[i], map_slot_limit(map));
	}
}

/* Allocates what a context needs for a new map. On failure, free_map() frees what there is. */
static bool prepare_map(struct desired_context *draft, const struct desired_context *context,
			const struct tact_map *map)
{
	draft->table = action_table_create(map, context->table);
	if (!draft->table)
		return false;

	size_t count = draft->table->names.count;

	draft->storage.for_frames = calloc(count, sizeof(struct action_change));
	draft->storage.for_ticks = calloc(count, sizeof(struct action_change));
	draft->request = map_request_create(draft->table, map, &draft->request_size);
	if (!draft->request)
		return false;
	draft->request->id = context->id;
	draft->request->flags = context->options.flags;
	draft->request->player = context->options.player;
	draft->request->priority = context->options.priority;
	return draft->storage.for_frames && draft->storage.for_ticks;
}

int desired_contexts_set_map(struct desired_contexts *contexts, struct desired_context *context,
			     const struct tact_map *map, struct warnings *warnings)
{
	if (map_slot_count(map) > TACT_SLOTS && !context->later_parts) {
		context->later_parts = calloc(TACT_WIDE_PARTS - 1, sizeof(*context->later_parts));
		if (!context->later_parts)
			return fail(-ENOMEM, "out of memory");
	}

	struct desired_context draft = { .id = context->id };
	int error = prepare_map(&draft, context, map) ? check_limits(contexts, &draft) :
							fail(-ENOMEM, "out of memory");

	if (error) {
		free_map(&draft);
		return error;
	}
	warn_of_slotless(warnings, map, context->table);
	free_map(context);
	context->table = draft.table;
	context->storage = draft.storage;
	context->request = draft.request;
	context->request_size = draft.request_size;
	context->state = TACT_CONTEXT_PENDING;
	context->sent = false;
	contexts->unsettled = true;
	return 0;
}

void desired_contexts_detach(struct desired_contexts *contexts, struct desired_context *context)
{
	context->state = TACT_CONTEXT_GONE;
	context->sent = !context->attached;
	contexts->unsettled = true;
}

void desired_context_refuse(struct desired_context *context, const char *cause)
{
	context->state = TACT_CONTEXT_REFUSED;
	snprintf(context->refusal, sizeof(context->refusal), "%.*s",
		 (int)sizeof(context->refusal) - 1, cause);
}

struct action_storage desired_context_take_storage(struct desired_context *context)
{
	struct action_storage storage = context->storage;

	context->storage = (struct action_storage){ 0 };
	return storage;
}

bool desired_context_settle(struct desired_context *context, const struct session *session)
{
	bool applied = context->sent && session->last_poll.number &&
		       serial_reached(session->last_poll.serial, context->serial);

	if (context->state == TACT_CONTEXT_PENDING && applied && !context->storage.for_frames)
		context->state = TACT_CONTEXT_LIVE;
	return context->state == TACT_CONTEXT_GONE && (applied || !context->attached);
}

void desired_contexts_update_unsettled(struct desired_contexts *contexts)
{
	bool unsettled = false;

	FOR_EACH_DESIRED(context, contexts)
		unsettled |= context->state == TACT_CONTEXT_PENDING ||
			     context->state == TACT_CONTEXT_GONE;
	contexts->unsettled = unsettled;
}

/* A daemon without keyed options gets the fixed fields, or nothing if they would not say it all. */
static int send_map(struct desired_context *context, struct sender *sender)
{
	struct request_context *request = context->request;

	if (sender->features & FEATURE_KEYED_OPTIONS)
		return sender_send(sender, &request->header, context->request_size);

	const struct wire_option *option = context_first_new_option(request, context->request_size);
	char cause[sizeof(context->refusal)];

	if (!option)
		return sender_send(sender, &request->header, context_fixed_size(request));
	if (!sender->negotiated)
		return sender->connected ? -EAGAIN : -ENOTCONN;
	snprintf(cause, sizeof(cause), UNKNOWN_OPTION, option->key);
	desired_context_refuse(context, cause);
	warnings_add(sender->warnings, "a context was refused: %s", cause);
	return 0;
}

static int send_context(struct desired_context *context, struct sender *sender)
{
	struct request_detach detach = { .header.type = REQUEST_DETACH, .id = context->id };
	int error = context->state == TACT_CONTEXT_GONE ?
			    sender_send(sender, &detach.header, sizeof(detach)) :
			    send_map(context, sender);

	context->sent = !error;
	context->attached |= !error;
	context->serial = sender->serial;
	return error;
}

static int send_unsent(struct desired_contexts *contexts, struct sender *sender, bool detached)
{
	int error = 0;

	FOR_EACH_DESIRED(context, contexts)
		if (!error && !context->sent && (context->state == TACT_CONTEXT_GONE) == detached)
			error = send_context(context, sender);
	return error;
}

/* Detaching goes first, to make room under the daemon's limits. */
int desired_contexts_send(struct desired_contexts *contexts, struct sender *sender)
{
	int error = send_unsent(contexts, sender, true);

	return error ? error : send_unsent(contexts, sender, false);
}

void desired_contexts_mark_unsent(struct desired_contexts *contexts)
{
	FOR_EACH_DESIRED(context, contexts)
		context->sent = !context->table || context->state == TACT_CONTEXT_GONE;
}

void desired_contexts_handle_disconnect(struct desired_contexts *contexts)
{
	FOR_EACH_DESIRED(context, contexts) {
		context->attached = false;
		if (context->state == TACT_CONTEXT_GONE)
			context->sent = true;
		else if (context->table)
			context->state = TACT_CONTEXT_PENDING;
	}
	contexts->unsettled = true;
}
