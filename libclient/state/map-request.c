#include "libclient/state/map-request.h"

#include "libclient/map/map.h"
#include "protocol/context-options.h"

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

static void add_action(struct request_context *request, uint16_t number,
		       const struct map_action *action)
{
	struct wire_binding *bindings = (struct wire_binding *)request_bindings(request);

	request->actions[number] = wire_action_from_options(&action->options);
	for (size_t i = 0; i < action->binding_count; i++)
		bindings[request->binding_count++] = (struct wire_binding){
			.chord = action->bindings[i].chord,
			.action = number,
			.scale = action->bindings[i].scale,
		};
}

/* 0 if no action sets the option. */
static size_t keyed_size(const struct tact_map *map, enum option_id id)
{
	size_t count = 0;

	for (size_t place = 0; place < place_count(map); place++)
		count += option_is_set(&action_at(map, place)->options, id);
	return count ? sizeof(struct wire_option) + count * sizeof(struct wire_option_value) : 0;
}

static void add_keyed(struct wire_option *option, const struct action_table *table,
		      const struct tact_map *map, enum option_id id)
{
	memcpy(option->key, option_table[id].key, sizeof(option->key));
	for (size_t place = 0; place < place_count(map); place++) {
		const struct action_options *options = &action_at(map, place)->options;

		if (option_is_set(options, id))
			option->values[option->count++] = (struct wire_option_value){
				number_at(table, map, place),
				option_value(options, id),
			};
	}
}

struct request_context *map_request_create(const struct action_table *table,
					   const struct tact_map *map, size_t *size)
{
	struct request_context header = {
		.header.type = REQUEST_CONTEXT,
		.action_count = (uint32_t)table->names.count,
		.binding_count = (uint32_t)(map->binding_count + map->actions[0].binding_count),
	};
	size_t offset = context_fixed_size(&header);

	*size = offset;
	for (enum option_id id = 0; id < OPTION_COUNT; id++)
		*size += keyed_size(map, id);

	struct request_context *request = calloc(1, *size);

	if (!request)
		return NULL;
	*request = header;
	request->binding_count = 0;
	for (size_t place = 0; place < place_count(map); place++)
		add_action(request, number_at(table, map, place), action_at(map, place));
	request->actions[FRAME_CLICK].flags |= ACTION_UI | ACTION_HEARS_BLOCKED;
	request->actions[COMMAND_CLICK].flags |= ACTION_UI;

	for (enum option_id id = 0; id < OPTION_COUNT; offset += keyed_size(map, id++))
		if (keyed_size(map, id))
			add_keyed((struct wire_option *)((char *)request + offset), table, map, id);

	/* A map that only fits without its keyed options is sent so, if that loses nothing. */
	if (*size > (size_t)MAX_REQUEST_SIZE && !context_first_new_option(request, *size))
		*size = context_fixed_size(request);
	return request;
}
