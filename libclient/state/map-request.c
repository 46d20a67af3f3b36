#include "libclient/state/map-request.h"

#include "libclient/map/map.h"

#define DEFAULT_TAP_WINDOW_MS 300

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

struct request_context *map_request_create(const struct action_table *table,
					   const struct tact_map *map, size_t *size)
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
	add_action(request, FRAME_CLICK, &map->actions[0], ACTION_UI | ACTION_HEARS_BLOCKED);
	add_action(request, COMMAND_CLICK, &map->actions[0], ACTION_UI);
	for (size_t i = 1; i < map->names.count; i++)
		add_action(request, action_table_number(table, map, i), &map->actions[i], 0);
	return request;
}
