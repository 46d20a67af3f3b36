#include "libclient/table.h"

#include "libclient/map/map.h"

#define DEFAULT_TAP_WINDOW_MS 300

/* UI/Click is action 0 in frames. Commands read a twin that is deaf over blockers. */
#define TWIN 1
#define TWIN_NAME "\xff" /* not UTF-8, so no action has it */

static bool add_missing(struct names *names, const char *name)
{
	return names_find(names, name) >= 0 || names_add(names, name) >= 0;
}

static bool add_all(struct names *names, const struct names *more)
{
	for (size_t i = 0; i < more->count; i++)
		if (!add_missing(names, more->list[i]))
			return false;
	return true;
}

static uint16_t number_of(const struct table *table, const struct tact_map *map, size_t index)
{
	return (uint16_t)names_find(&table->names, map->names.list[index]);
}

struct table *table_create(const struct tact_map *map, const struct table *previous)
{
	struct table *table = malloc(sizeof(*table));

	if (!table)
		return NULL;
	*table = (struct table){
		.references = 1,
		.slots = { TWIN },
		.slot_count = MIN(map->names.count, TACT_SLOTS),
		.fingerprint = map->fingerprint,
		.stretch = map->stretch,
	};
	if (!add_missing(&table->names, TACT_UI_CLICK) || !add_missing(&table->names, TWIN_NAME) ||
	    (previous && !add_all(&table->names, &previous->names)) ||
	    !add_all(&table->names, &map->names)) {
		table_unref(table);
		return NULL;
	}
	for (size_t slot = 1; slot < table->slot_count; slot++)
		table->slots[slot] = number_of(table, map, slot);
	return table;
}

struct table *table_ref(struct table *table)
{
	table->references++;
	return table;
}

void table_unref(struct table *table)
{
	if (!table || --table->references)
		return;
	names_finish(&table->names);
	free(table);
}

bool table_is_slotless(const struct table *table, const char *name)
{
	int number = names_find(&table->names, name);

	for (size_t slot = 0; slot < table->slot_count; slot++)
		if (table->slots[slot] == number)
			return false;
	return number > TWIN;
}

static void add_action(struct request_context *request, uint16_t number,
		       const struct map_action *action, uint32_t flags)
{
	const struct tact_action_options *options = &action->options;
	struct wire_binding *bindings = (struct wire_binding *)request_bindings(request);

	request->actions[number] = (struct wire_action){
		.flags = (options->flags & (TACT_ACTION_AXIAL | TACT_ACTION_DEAD_ZONE)) | flags,
		.hold_ms = (uint16_t)options->hold_ms,
		.tap_window_ms = options->tap_window_ms ? (uint16_t)options->tap_window_ms :
							  DEFAULT_TAP_WINDOW_MS,
		.taps = options->taps,
		.dead_zone = options->flags & TACT_ACTION_DEAD_ZONE ? options->dead_zone : 0,
	};
	for (size_t i = 0; i < action->binding_count; i++)
		bindings[request->binding_count++] = (struct wire_binding){
			.chord = action->bindings[i].chord,
			.action = number,
			.scale = action->bindings[i].scale,
		};
}

struct request_context *table_request(const struct table *table, const struct tact_map *map,
				      size_t *size)
{
	size_t binding_count = map->actions[0].binding_count;

	for (size_t i = 0; i < map->names.count; i++)
		binding_count += map->actions[i].binding_count;
	*size = sizeof(struct request_context) + table->names.count * sizeof(struct wire_action) +
		binding_count * sizeof(struct wire_binding);

	struct request_context *request = calloc(1, *size);

	if (!request)
		return NULL;
	request->header.type = REQUEST_CONTEXT;
	request->action_count = (uint32_t)table->names.count;
	add_action(request, 0, &map->actions[0], ACTION_UI | ACTION_HEARS_BLOCKED);
	add_action(request, TWIN, &map->actions[0], ACTION_UI);
	for (size_t i = 1; i < map->names.count; i++)
		add_action(request, number_of(table, map, i), &map->actions[i], 0);
	return request;
}
