#include "tactctl/run/layers.h"

#include <math.h>

#include "libclient/frame/frame.h"
#include "libclient/map/map.h"
#include "tactctl/cli.h"
#include "tactctl/run/pass-through.h"

enum priority { PRIORITY_PASS_THROUGH, PRIORITY_EACH_PLAYER, PRIORITY_ONE_PLAYER };

static const struct {
	uint16_t code;
	float notches;
} wheel_turns[] = { { REL_WHEEL, 1 }, { REL_WHEEL, -1 }, { REL_HWHEEL, -1 }, { REL_HWHEEL, 1 } };

static void lay_wires(const struct layers *layers, struct layer *layer)
{
	for (size_t slot = 0; slot < layer->wire_count; slot++) {
		struct wire *wire = &layer->wires[slot];

		wire->action = layer->map->names.list[slot];
		wire->control = profile_target(wire->action).control;
		if (tact_map_binding(layer->map, wire->action, 0))
			wire->output = outputs_for(layers->outputs, wire->control, layer->player);
	}
}

/* No command is made here, so this is only to be spared warnings of actions that do not fit one. */
static struct tact_map *widened(struct tact_map *map)
{
	tact_map_set_wide(map, true);
	return map;
}

/*
 * Takes the map, which may be NULL. Devices with no player, such as a keyboard, are heard by player
 * 1's layers, and by any layer whose actions name their player.
 */
static bool attach(struct layers *layers, struct tact_map *map, uint32_t player,
		   enum priority priority)
{
	struct layer *layer = &layers->items[layers->count++];
	struct tact_context_options options = { TACT_CONTEXT_CONSUME, player, (int32_t)priority };

	if (player == 1 || priority == PRIORITY_ONE_PLAYER)
		options.flags |= TACT_CONTEXT_SHARED;
	*layer = (struct layer){
		.map = map,
		.player = player,
		.passes_through = priority == PRIORITY_PASS_THROUGH,
		.wires = map ? calloc(map->names.count, sizeof(*layer->wires)) : NULL,
	};
	if (layer->wires)
		layer->context = tact_attach(layers->tact, widened(map), &options);
	if (!map || !layer->context.id)
		return false;
	layer->wire_count = map->names.count;
	lay_wires(layers, layer);
	return true;
}

/* From the top down, since each is live at once and must not hear what one above it will take. */
bool layers_attach(struct layers *layers)
{
	const struct profile *profile = layers->profile;
	uint32_t players = layers->outputs->players;
	bool fine = true;

	for (uint32_t player = 1; fine && player <= players; player++)
		if (profile->players >> player & 1)
			fine = attach(layers, profile_map_for(profile, player), player,
				      PRIORITY_ONE_PLAYER);
	for (uint32_t player = 1; fine && profile->players & 1 && player <= players; player++)
		fine = attach(layers, profile_map_for(profile, 0), player, PRIORITY_EACH_PLAYER);
	for (uint32_t player = 1; fine && player <= players; player++)
		fine = attach(layers, pass_through_map(profile, layers->machine, player), player,
			      PRIORITY_PASS_THROUGH);
	if (!fine)
		cli_fail("out of memory");
	return fine;
}

void layers_detach(struct layers *layers)
{
	while (layers->count) {
		struct layer *layer = &layers->items[--layers->count];

		tact_detach(layers->tact, layer->context);
		tact_map_destroy(layer->map);
		free(layer->wires);
	}
}

/* The new map has the same actions as the old, so the wires stay as they are. */
void layers_follow_machine(struct layers *layers)
{
	for (struct layer *layer = layers->items; layer < layers->items + layers->count; layer++) {
		if (!layer->passes_through)
			continue;

		CLEANUP(cli_destroy_map)
		struct tact_map *map =
			pass_through_map(layers->profile, layers->machine, layer->player);

		if (map)
			tact_remap(layers->tact, layer->context, widened(map));
	}
}

void layers_reset(struct layers *layers)
{
	for (struct layer *layer = layers->items; layer < layers->items + layers->count; layer++)
		for (size_t slot = 0; slot < layer->wire_count; slot++)
			layer->wires[slot].level = 0;
}

struct output *layers_output_of(const struct layers *layers, uint32_t id, uint16_t control)
{
	struct real_device device = machine_device(layers->machine, id);
	struct output *pointer = outputs_find(layers->outputs, &pointer_shape, device.player);

	if (device.kind == TACT_DEVICE_TOUCHSCREEN && control == BTN_LEFT)
		return NULL;
	if (device.kind == TACT_DEVICE_TABLET && pointer && pointer_shape.has(control))
		return pointer;
	return outputs_for(layers->outputs, control, device.player);
}

static void set_level(struct wire *wire, float value)
{
	int32_t level = (int32_t)lrintf(value * FULL_LEVEL);

	if (level != wire->level && wire->driven)
		output_add_level(wire->driven, wire->control, level - wire->level);
	wire->level = level;
}

static void turn_wheel(const struct wire *wire)
{
	size_t turn = wire->control - TACT_WHEEL_UP;

	output_add_step(wire->output, (struct step){ STEP_DELTA, TACT_REL + wheel_turns[turn].code,
						     wheel_turns[turn].notches });
}

/* Only a key can repeat. Any other button is pressed again. */
static void repeat(struct wire *wire)
{
	if (wire->output->shape == &keyboard_shape) {
		output_add_step(wire->output, (struct step){ STEP_REPEAT, wire->control });
	} else if (wire->level) {
		set_level(wire, 0);
		set_level(wire, 1);
	}
}

static void apply_edge(const struct layers *layers, const struct layer *layer)
{
	const struct tact_edge *edge = &layer->edge;
	struct wire *wire = layer->edge_wire;
	bool is_press = edge->phase == TACT_PHASE_PRESS,
	     is_repeat = edge->phase == TACT_PHASE_REPEAT;

	if (!wire || !wire->output)
		return;
	if (is_press && !wire->level)
		wire->driven = layer->passes_through && wire->output->shape == &mouse_shape ?
				       layers_output_of(layers, edge->device, wire->control) :
				       wire->output;
	if (control_is_notch(wire->control)) {
		if (is_press || is_repeat)
			turn_wheel(wire);
	} else if (control_is_axis(wire->control)) {
		set_level(wire, edge->value);
	} else if (is_repeat) {
		repeat(wire);
	} else {
		set_level(wire, is_press);
	}
}

static bool drives_modifier(const struct wire *wire)
{
	for (size_t i = 0; wire && i < LENGTH(modifier_keys); i++)
		if (wire->control == modifier_keys[i])
			return true;
	return false;
}

/* A report's edges follow all its records, but Shift must stay ahead of the key that it is for. */
static void advance(struct layer *layer, const struct tact_frame *frame)
{
	if (!tact_next_edge(frame, layer->context, NULL, &layer->edge)) {
		layer->edge_moment = (struct moment){ NEVER };
		return;
	}

	int slot = tact_map_slot(layer->map, layer->edge.action);

	layer->edge_wire = slot < 0 ? NULL : &layer->wires[slot];
	layer->edge_moment =
		(struct moment){ layer->edge.time_us,
				 drives_modifier(layer->edge_wire) ? 0 : layer->edge.position };
}

/*
 * Movement goes before a frame's presses, which it may have aimed. A button that was already down
 * when the seat came has no press, and stays up: the one that started or ended a game must not act
 * again. A stick does follow.
 */
static void apply_value(const struct layer *layer, struct wire *wire,
			const struct tact_frame *frame)
{
	if (!wire->output || control_is_button(wire->control) || control_is_notch(wire->control))
		return;

	struct tact_action_state state = tact_action(frame, layer->context, wire->action);

	wire->driven = wire->output;
	wire->has_edges = state.presses || state.releases;
	if (control_is_axis(wire->control) && !wire->has_edges)
		set_level(wire, state.value);
	else if (control_is_relative(wire->control) && state.value != 0)
		output_add_step(wire->output,
				(struct step){ STEP_DELTA, wire->control, state.value });
}

void layers_begin_frame(struct layers *layers, const struct tact_frame *frame)
{
	for (struct layer *layer = layers->items; layer < layers->items + layers->count; layer++) {
		layer->edge = (struct tact_edge){ 0 };
		advance(layer, frame);
		for (size_t slot = 0; slot < layer->wire_count; slot++)
			apply_value(layer, &layer->wires[slot], frame);
	}
}

static bool comes_before(struct moment one, struct moment other)
{
	return one.time_us != other.time_us ? one.time_us < other.time_us : one.place < other.place;
}

static void apply_edges_before(struct layers *layers, const struct tact_frame *frame,
			       struct moment limit)
{
	for (;;) {
		struct layer *next = NULL;

		for (struct layer *layer = layers->items; layer < layers->items + layers->count;
		     layer++)
			if (comes_before(layer->edge_moment, next ? next->edge_moment : limit))
				next = layer;
		if (!next)
			return;
		apply_edge(layers, next);
		advance(next, frame);
	}
}

void layers_apply_edges_before(struct layers *layers, const struct tact_frame *frame,
			       const struct tact_record *record)
{
	apply_edges_before(
		layers, frame,
		(struct moment){ record->time_us, 1 + (size_t)(record - frame->records) });
}

void layers_end_frame(struct layers *layers, const struct tact_frame *frame)
{
	apply_edges_before(layers, frame, (struct moment){ NEVER });
	for (struct layer *layer = layers->items; layer < layers->items + layers->count; layer++) {
		for (struct wire *wire = layer->wires; wire < layer->wires + layer->wire_count;
		     wire++)
			if (wire->has_edges)
				set_level(wire, tact_axis(frame, layer->context, wire->action));
	}
}
