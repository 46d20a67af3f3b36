#include "tactctl/run/wiring.h"

#include <math.h>

#include "libclient/frame/frame.h"
#include "libclient/map/map.h"
#include "tactctl/base/cli.h"
#include "tactctl/run/profile.h"

enum priority { PRIORITY_PASS_THROUGH, PRIORITY_EACH_PLAYER, PRIORITY_ONE_PLAYER };

static const struct {
	uint16_t code;
	float notches;
} wheel_turns[] = { { REL_WHEEL, 1 }, { REL_WHEEL, -1 }, { REL_HWHEEL, -1 }, { REL_HWHEEL, 1 } };

static void lay_wires(const struct wiring *wiring, struct wired_map *wired)
{
	for (size_t slot = 0; slot < wired->wire_count; slot++) {
		struct wire *wire = &wired->wires[slot];

		wire->action = wired->map->names.list[slot];
		wire->control = profile_target(wire->action).control;
		if (tact_map_binding(wired->map, wire->action, 0))
			wire->output = outputs_for(wiring->outputs, wire->control, wired->player);
	}
}

/*
 * run makes no commands. A wide map only stops the warnings of actions that would not fit in one.
 */
static struct tact_map *widened(struct tact_map *map)
{
	tact_map_set_wide(map, true);
	return map;
}

/*
 * Takes the map, which may be NULL. Devices with no player, such as a keyboard, are heard by player
 * 1's maps, and by any map whose actions name their player.
 */
static bool attach(struct wiring *wiring, struct tact_map *map, uint32_t player,
		   enum priority priority)
{
	struct wired_map *wired = &wiring->items[wiring->count++];
	struct tact_context_options options = { TACT_CONTEXT_CONSUME, player, (int32_t)priority };

	if (player == 1 || priority == PRIORITY_ONE_PLAYER)
		options.flags |= TACT_CONTEXT_SHARED;
	*wired = (struct wired_map){
		.map = map,
		.player = player,
		.passes_through = priority == PRIORITY_PASS_THROUGH,
		.wires = map ? calloc(map->names.count, sizeof(*wired->wires)) : NULL,
	};
	if (wired->wires)
		wired->context = tact_attach(wiring->tact, widened(map), &options);
	if (!map || !wired->context.id)
		return false;
	wired->wire_count = map->names.count;
	lay_wires(wiring, wired);
	return true;
}

/* From the top down, since each is live at once and must not hear what one above it will take. */
bool wiring_attach(struct wiring *wiring)
{
	const struct profile *profile = wiring->profile;
	uint32_t players = wiring->outputs->players;
	bool fine = true;

	for (uint32_t player = 1; fine && player <= players; player++)
		if (profile->players >> player & 1)
			fine = attach(wiring, profile_map_for(profile, player), player,
				      PRIORITY_ONE_PLAYER);
	for (uint32_t player = 1; fine && profile->players & 1 && player <= players; player++)
		fine = attach(wiring, profile_map_for(profile, 0), player, PRIORITY_EACH_PLAYER);
	for (uint32_t player = 1; fine && player <= players; player++)
		fine = attach(wiring, pass_through_map(profile, wiring->machine, player), player,
			      PRIORITY_PASS_THROUGH);
	if (!fine)
		cli_fail("out of memory");
	return fine;
}

void wiring_detach(struct wiring *wiring)
{
	while (wiring->count) {
		struct wired_map *wired = &wiring->items[--wiring->count];

		tact_detach(wiring->tact, wired->context);
		tact_map_destroy(wired->map);
		free(wired->wires);
	}
}

/* The new map has the same actions as the old, so the wires stay as they are. */
void wiring_follow_machine(struct wiring *wiring)
{
	for (struct wired_map *wired = wiring->items; wired < wiring->items + wiring->count;
	     wired++) {
		if (!wired->passes_through)
			continue;

		CLEANUP(cli_destroy_map)
		struct tact_map *map =
			pass_through_map(wiring->profile, wiring->machine, wired->player);

		if (map)
			tact_remap(wiring->tact, wired->context, widened(map));
	}
}

void wiring_reset(struct wiring *wiring)
{
	for (struct wired_map *wired = wiring->items; wired < wiring->items + wiring->count;
	     wired++)
		for (size_t slot = 0; slot < wired->wire_count; slot++)
			wired->wires[slot].level = 0;
}

struct output *wiring_output_of(const struct wiring *wiring, uint32_t id, uint16_t control)
{
	struct real_device device = machine_device(wiring->machine, id);
	struct output *pointer = outputs_find(wiring->outputs, &pointer_shape, device.player);

	if (device.kind == TACT_DEVICE_TOUCHSCREEN && control == BTN_LEFT)
		return NULL;
	if (device.kind == TACT_DEVICE_TABLET && pointer && pointer_shape.has(control))
		return pointer;
	return outputs_for(wiring->outputs, control, device.player);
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

static void apply_edge(const struct wiring *wiring, const struct wired_map *wired,
		       struct wire *wire, const struct wire_edge *edge)
{
	bool is_press = edge->phase == TACT_PHASE_PRESS,
	     is_repeat = edge->phase == TACT_PHASE_REPEAT;

	if (!wire->output)
		return;
	if (is_press && !wire->level)
		wire->driven = wired->passes_through && wire->output->shape == &mouse_shape ?
				       wiring_output_of(wiring, edge->device, wire->control) :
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
	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		if (wire->control == modifier_keys[i])
			return true;
	return false;
}

/* Applies one of the frame's edges, if it is of the kind wanted: a modifier key's, or any other's. */
static void route_edge(const struct wiring *wiring, const struct tact_frame *frame, size_t index,
		       bool of_modifier)
{
	const struct wire_edge *edge = &frame->edges[index].edge;
	const char *action = frame_edge_action(frame, edge);

	for (size_t i = 0; action && i < wiring->count; i++) {
		const struct wired_map *wired = &wiring->items[i];
		int slot =
			wired->context.id == edge->context ? tact_map_slot(wired->map, action) : -1;

		if (slot >= 0 && drives_modifier(&wired->wires[slot]) == of_modifier)
			apply_edge(wiring, wired, &wired->wires[slot], edge);
	}
}

/* Whether an edge came with those from "first" on. An action's second edge begins another group. */
static bool joins_group(const struct frame_edge *first, const struct frame_edge *edge)
{
	for (const struct frame_edge *other = first; other < edge; other++)
		if (other->edge.context == edge->edge.context &&
		    other->edge.action == edge->edge.action)
			return false;
	return first->records_before == edge->records_before &&
	       first->edge.time_us == edge->edge.time_us;
}

/* Of the next edge and those that came with it, applies the modifier keys'. */
static void apply_next_modifiers(struct wiring *wiring, const struct tact_frame *frame)
{
	if (wiring->next_modifier > wiring->next_edge)
		return;
	while (wiring->next_modifier < frame->edge_count &&
	       joins_group(&frame->edges[wiring->next_edge], &frame->edges[wiring->next_modifier]))
		route_edge(wiring, frame, wiring->next_modifier++, true);
}

/*
 * Movement goes before a frame's presses, which it may have aimed. A button or trigger that was already
 * down when the seat came has no press, and stays up: the one that started or ended a game must not
 * act again. A stick does follow.
 */
static void apply_value(const struct wired_map *wired, struct wire *wire,
			const struct tact_frame *frame)
{
	if (!wire->output || control_is_button(wire->control) || control_is_notch(wire->control))
		return;

	struct tact_action_state state = tact_action(frame, wired->context, wire->action);

	wire->driven = wire->output;
	wire->has_edges = state.presses || state.releases;
	if (control_is_one_sided(wire->control) && state.held && !wire->level)
		return;
	if (control_is_axis(wire->control) && !wire->has_edges)
		set_level(wire, state.value);
	else if (control_is_relative(wire->control) && state.value != 0)
		output_add_step(wire->output,
				(struct step){ STEP_DELTA, wire->control, state.value });
}

void wiring_begin_frame(struct wiring *wiring, const struct tact_frame *frame)
{
	wiring->next_edge = wiring->next_modifier = 0;
	for (struct wired_map *wired = wiring->items; wired < wiring->items + wiring->count;
	     wired++) {
		for (size_t slot = 0; slot < wired->wire_count; slot++)
			apply_value(wired, &wired->wires[slot], frame);
	}
}

static void apply_edges_before(struct wiring *wiring, const struct tact_frame *frame, size_t record)
{
	while (wiring->next_edge < frame->edge_count &&
	       frame->edges[wiring->next_edge].records_before <= record) {
		apply_next_modifiers(wiring, frame);
		route_edge(wiring, frame, wiring->next_edge++, false);
	}
}

/* A report's edges follow all its records, but Shift must stay ahead of the key that it is for. */
void wiring_apply_edges_before(struct wiring *wiring, const struct tact_frame *frame,
			       const struct tact_record *record)
{
	apply_edges_before(wiring, frame, (size_t)(record - frame->records));
	if (wiring->next_edge < frame->edge_count &&
	    frame->edges[wiring->next_edge].edge.time_us == record->time_us)
		apply_next_modifiers(wiring, frame);
}

void wiring_end_frame(struct wiring *wiring, const struct tact_frame *frame)
{
	apply_edges_before(wiring, frame, frame->record_count);
	for (struct wired_map *wired = wiring->items; wired < wiring->items + wiring->count;
	     wired++) {
		for (struct wire *wire = wired->wires; wire < wired->wires + wired->wire_count;
		     wire++)
			if (wire->has_edges)
				set_level(wire, tact_axis(frame, wired->context, wire->action));
	}
}
