#include "libclient/state/contexts.h"

#include <stdio.h>

#include "libclient/map/map.h"
#include "protocol/request.h"

/* ---- The request that attaches a map --------------------------------------------------------- */

/* UI/Click goes out twice, so place 0 and place 1 are both the map's first action. */
static size_t place_count(const struct tact_map *map)
{
	return map->names.count + 1;
}

static const struct map_action *action_at(const struct tact_map *map, size_t place)
{
	return &map->actions[place ? place - 1 : 0];
}

static uint16_t number_at(const struct action_table *table, const struct tact_map *map,
			  size_t place)
{
	if (place < 2)
		return place ? COMMAND_CLICK : FRAME_CLICK;
	return action_table_number(table, map, place - 1);
}

/* Where the items of a request go. With no arrays, they are only counted. */
struct request_writer {
	uint32_t binding_count, model_count, option_count;
	uint32_t keys; /* a bit for each option that is in use */
	struct wire_binding *bindings;
	struct wire_model *models;
	struct wire_option *options;
};

static void put_step(struct request_writer *writer, uint16_t action, const struct binding *binding,
		     uint16_t flags, float scale)
{
	uint16_t index = (uint16_t)writer->binding_count++;

	if (writer->bindings)
		writer->bindings[index] =
			(struct wire_binding){ binding->chord, action, flags, scale };
	for (uint16_t place = 0; place < binding->chord.length; place++) {
		if (binding->models[place] && writer->models)
			writer->models[writer->model_count] =
				(struct wire_model){ index, place, binding->models[place] };
		writer->model_count += binding->models[place] != 0;
	}
}

static void put_binding(struct request_writer *writer, uint16_t action,
			const struct binding *binding)
{
	uint16_t flags = binding->lead.length ? BINDING_STEP : binding->is_rate ? BINDING_RATE : 0;
	struct binding step;

	for (size_t at = 0; binding_next_step(binding, &at, &step); flags |= BINDING_FOLLOWS)
		put_step(writer, action, &step,
			 at <= binding->lead.length ? flags | BINDING_LEADS : flags,
			 binding->scale);
}

static uint16_t count_bits(uint32_t bits)
{
	return (uint16_t)__builtin_popcount(bits);
}

static void put_options(struct request_writer *writer, uint16_t action,
			const struct action_options *options)
{
	writer->keys |= options->set;
	for (enum option_id id = 0; id < OPTION_COUNT; id++) {
		uint16_t key = count_bits(writer->keys & ((1U << id) - 1));

		if (option_is_set(options, id) && writer->options)
			writer->options[writer->option_count] =
				(struct wire_option){ action, key, options->values[id] };
		writer->option_count += option_is_set(options, id);
	}
}

static void put_map(struct request_writer *writer, const struct action_table *table,
		    const struct tact_map *map)
{
	for (size_t place = 0; place < place_count(map); place++) {
		const struct map_action *action = action_at(map, place);
		struct action_options options = action->options;
		uint16_t number = number_at(table, map, place);

		for (size_t i = 0; i < action->binding_count; i++)
			put_binding(writer, number, &action->bindings[i]);
		for (enum option_id id = OPTION_WHEN; id <= OPTION_UNLESS; id++)
			if (option_is_set(&options, id))
				options.values[id] =
					action_table_number(table, map, (size_t)options.values[id]);
		put_options(writer, number, &options);
	}
}

/* The caller fills in the context's id and options. NULL if memory runs out. */
static struct request_context *map_request_create(const struct action_table *table,
						  const struct tact_map *map, size_t *size)
{
	struct request_writer counter = { 0 };

	put_map(&counter, table, map);

	struct request_context header = {
		.header.type = REQUEST_CONTEXT,
		.action_count = (uint32_t)table->names.count,
		.binding_count = counter.binding_count,
		.model_count = counter.model_count,
		.key_count = count_bits(counter.keys),
		.option_count = counter.option_count,
	};

	*size = (size_t)request_context_size(&header);

	struct request_context *request = malloc(*size);

	if (!request)
		return NULL;
	*request = header;

	struct wire_key *keys = (struct wire_key *)request_keys(request);
	struct request_writer writer = {
		.keys = counter.keys,
		.bindings = request->bindings,
		.models = (struct wire_model *)request_models(request),
		.options = (struct wire_option *)request_options(request),
	};

	for (enum option_id id = 0; id < OPTION_COUNT; id++)
		if (counter.keys >> id & 1)
			memcpy((keys++)->text, option_table[id].key, OPTION_KEY_SIZE);
	put_map(&writer, table, map);
	return request;
}

/* ---- The list of contexts -------------------------------------------------------------------- */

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
	map_link_unref(context->origin);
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
			"the action \"%s\" is past the %zu slots of a command, so it works in frames only; "
			"define it earlier%s",
			map->names.list[i], map_slot_limit(map),
			tact_map_wide(map) ? "" : ", or call tact_map_set_wide()");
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
	map->link->references++;
	map->link->is_ahead = context->warned_of_origin = false;
	map_link_unref(context->origin);
	context->origin = map->link;
	context->table = draft.table;
	context->storage = draft.storage;
	context->request = draft.request;
	context->request_size = draft.request_size;
	desired_contexts_resend(contexts, context);
	return 0;
}

void desired_contexts_resend(struct desired_contexts *contexts, struct desired_context *context)
{
	context->state = TACT_CONTEXT_PENDING;
	context->sent = false;
	contexts->unsettled = true;
}

void desired_contexts_detach(struct desired_contexts *contexts, struct desired_context *context)
{
	context->state = TACT_CONTEXT_GONE;
	context->sent = !context->attached;
	contexts->unsettled = true;
}

void desired_context_refuse(struct desired_context *context, const char *cause,
			    struct warnings *warnings)
{
	context->state = TACT_CONTEXT_REFUSED;
	snprintf(context->refusal, sizeof(context->refusal), "%.*s",
		 (int)sizeof(context->refusal) - 1, cause);
	warnings_add(warnings, "context %u was refused: %s", context->id, context->refusal);
}

void desired_contexts_check_maps(struct desired_contexts *contexts, struct warnings *warnings)
{
	FOR_EACH_DESIRED(context, contexts) {
		if (!context->origin || context->state == TACT_CONTEXT_GONE)
			continue;
		if (context->origin->is_ahead && !context->warned_of_origin) {
			context->warned_of_origin = true;
			warnings_add(
				warnings,
				"the map of context %u has changed, and the context still has its "
				"old copy; call tact_remap()",
				context->id);
		}
		warnings_add_mistakes(warnings, context->origin->mistakes);
	}
}

int desired_context_next_binding(const struct desired_context *context, size_t *at,
				 struct binding *binding)
{
	const struct request_context *request = context->request;
	const struct wire_model *models = request_models(request);

	for (*binding = (struct binding){ 0 }; *at < request->binding_count;) {
		const struct wire_binding *wire = &request->bindings[(*at)++];

		binding->chord = wire->chord;
		binding->scale = wire->scale;
		binding->is_rate = wire->flags & BINDING_RATE;
		for (size_t i = 0; i < request->model_count; i++)
			if (models[i].binding == *at - 1)
				binding->models[models[i].place] = models[i].model;
		if (!(wire->flags & BINDING_LEADS))
			return wire->action;
		binding_push_step(binding);
	}
	return -1;
}

struct action_storage desired_context_take_storage(struct desired_context *context)
{
	struct action_storage storage = context->storage;

	context->storage = (struct action_storage){ 0 };
	return storage;
}

bool desired_context_settle(struct desired_context *context, const struct session *session)
{
	bool applied = context->sent && session_has_applied(session, context->serial);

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
