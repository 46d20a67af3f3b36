#include "libclient/state/map-request.h"

#include <stdio.h>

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

/* Writes keyed options, or only measures them while "start" is NULL. */
struct option_writer {
	char *start;
	size_t size;
	struct wire_option *option; /* the one that is being written, if "start" is set */
	const char *key;
};

static void begin_option(struct option_writer *writer, const char *key)
{
	if (writer->key == key)
		return;
	writer->key = key;
	if (writer->start) {
		writer->option = (struct wire_option *)(writer->start + writer->size);
		snprintf(writer->option->key, sizeof(writer->option->key), "%s", key);
	}
	writer->size += sizeof(struct wire_option);
}

/* The value is the four bytes of a float, or of a model. */
static void put_value(struct option_writer *writer, const char *key, size_t index,
		      const void *value)
{
	begin_option(writer, key);
	writer->size += sizeof(struct wire_option_value);
	if (!writer->option)
		return;

	struct wire_option_value *item = &writer->option->values[writer->option->count++];

	item->action = (uint32_t)index;
	memcpy(&item->value, value, sizeof(item->value));
}

static void put_rate(struct option_writer *writer, const struct binding *binding, size_t index)
{
	if (binding->is_rate)
		put_value(writer, KEY_RATE, index, &(float){ 1 });
}

static void put_models(struct option_writer *writer, const struct binding *binding, size_t index)
{
	for (size_t i = 0; i < binding->chord.length; i++)
		if (binding->models[i])
			put_value(writer, KEY_MODEL, index * MODEL_PLACES + i, &binding->models[i]);
}

static void put_parts(struct option_writer *writer, const struct binding *binding,
		      UNUSED size_t index)
{
	for (size_t i = 0; i < binding->chord.length; i++)
		if (control_is_part(binding->chord.controls[i]))
			begin_option(writer, KEY_PARTS);
}

static void put_options(struct option_writer *writer, const struct action_table *table,
			const struct tact_map *map)
{
	static void (*const of_bindings[])(struct option_writer *, const struct binding *,
					   size_t) = {
		put_rate,
		put_models,
		put_parts,
	};

	for (enum option_id id = 0; id < OPTION_COUNT; id++)
		for (size_t place = 0; place < place_count(map); place++)
			if (option_is_set(&action_at(map, place)->options, id))
				put_value(writer, option_table[id].key,
					  number_at(table, map, place),
					  &action_at(map, place)->options.values[id]);
	for (size_t kind = 0; kind < LENGTH(of_bindings); kind++)
		for (size_t place = 0, index = 0; place < place_count(map); place++)
			for (size_t i = 0; i < action_at(map, place)->binding_count; i++)
				of_bindings[kind](writer, &action_at(map, place)->bindings[i],
						  index++);
}

struct request_context *map_request_create(const struct action_table *table,
					   const struct tact_map *map, size_t *size)
{
	struct request_context header = {
		.header.type = REQUEST_CONTEXT,
		.action_count = (uint32_t)table->names.count,
		.binding_count = (uint32_t)(map->binding_count + map->actions[0].binding_count),
	};
	struct option_writer measure = { .size = context_fixed_size(&header) };

	put_options(&measure, table, map);
	*size = measure.size;

	struct request_context *request = calloc(1, *size);

	if (!request)
		return NULL;
	*request = header;
	request->binding_count = 0;
	for (size_t place = 0; place < place_count(map); place++)
		add_action(request, number_at(table, map, place), action_at(map, place));
	request->actions[FRAME_CLICK].flags |= ACTION_UI | ACTION_HEARS_BLOCKED;
	request->actions[COMMAND_CLICK].flags |= ACTION_UI;

	put_options(&(struct option_writer){ (char *)request, context_fixed_size(request) }, table,
		    map);

	/* A map that only fits without its keyed options is sent so, if that loses nothing. */
	if (*size > (size_t)MAX_REQUEST_SIZE && !context_first_new_option(request, *size))
		*size = context_fixed_size(request);
	return request;
}
