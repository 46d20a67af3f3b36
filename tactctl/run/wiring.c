#include "tactctl/run/wiring.h"

#include <math.h>

#include "common/clock.h"
#include "libclient/frame/frame.h"
#include "libclient/map/map.h"
#include "tactctl/run/joystick.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the last arguments name variables to declare
#define FOR_EACH_WIRE(wiring, wired, wire)                                                         \
	for (struct wired_map *wired = (wiring)->items; wired < (wiring)->items + (wiring)->count; \
	     wired++)                                                                              \
		for (struct wire *wire = wired->wires;                                             \
		     wire && wire < wired->wires + wired->wire_count; wire++)
// NOLINTEND(bugprone-macro-parentheses)

/* No device has an id this high. */
#define FIRST_MACRO_SOURCE 0x80000000U

/* ---- Laying the wires ---- */

static struct wire *find_wire(const struct wired_map *wired, const char *action)
{
	for (size_t i = 0; i < wired->wire_count; i++)
		if (strcmp(wired->wires[i].action, action) == 0)
			return &wired->wires[i];
	return NULL;
}

static struct wire *find_or_add_wire(struct wired_map *wired, const char *action)
{
	struct wire *wire = find_wire(wired, action), *wires;

	if (wire || !(wires = array_grow(wired->wires, wired->wire_count, &wired->wire_capacity,
					 sizeof(*wires))))
		return wire;
	wired->wires = wires;
	wires[wired->wire_count] =
		(struct wire){ strdup(action), .value = wired->joystick ? NAN : 0 };
	return wires[wired->wire_count].action ? &wires[wired->wire_count++] : NULL;
}

static void drop_macro(struct wire *wire)
{
	if (!wire->macro)
		return;
	macro_stop(wire->macro);
	script_finish(&wire->macro->script);
	free(wire->macro);
	wire->macro = NULL;
}

static bool lay_wire(struct wiring *wiring, struct wired_map *wired, const struct tact_map *map,
		     const char *name)
{
	const struct map_action *action = map_find(map, name);
	struct wire *wire = find_or_add_wire(wired, name);

	if (!wire)
		return false;
	wire->control = profile_target(name).control;
	wire->follows_speed = control_is_axis(wire->control) && map_action_is_relative(action);
	wire->is_automatic = tact_map_option(map, name, "turbo_hz") > 0 ||
			     tact_map_option(map, name, "repeat_hz") > 0;
	if (!action->script)
		return true;
	wire->macro = malloc(sizeof(*wire->macro));
	if (wire->macro)
		*wire->macro =
			(struct macro){ .outputs = wiring->outputs,
					.player = wired->player,
					.source = FIRST_MACRO_SOURCE + wiring->macro_count++ };
	return wire->macro && macro_parse(&wire->macro->script, action->script);
}

/* The program has dead zones of its own, and tact's default would add to them. */
static int pass_on(struct tact_map *map, const struct wired_map *wired, uint32_t control)
{
	char spelling[CONTROL_NAME_SIZE], binding[TACT_BINDING_SIZE];
	const char *name = control_spelling(control, spelling);
	const char *model = wired->joystick ? wired->joystick->joystick->device.model : "";

	snprintf(binding, sizeof(binding), *model ? "%s@%s" : "%s", name, model);

	int result = tact_map_define(map, name, binding);

	if (result == 0 && control_is_axis(control) && !wired->has_dead_zone)
		result = tact_map_set_option(map, name, "dead_zone", 0);
	return result;
}

/* Returns NULL if memory runs out. */
static struct tact_map *make_map(const struct wiring *wiring, const struct wired_map *wired)
{
	if (wired->kind >= WIRED_EACH_PLAYER)
		return profile_map_for(wiring->profile,
				       wired->kind == WIRED_ONE_PLAYER ? wired->player : 0);

	struct tact_map *map = tact_map_create();
	int result = map ? tact_map_clear_bindings(map, TACT_UI_CLICK) : -1;

	for (uint32_t control = 1; result == 0 && !wired->has_twin && control < FIRST_PART;
	     control++)
		if (wired->joystick ? joystick_has(wired->joystick->joystick, control) :
				      (control_is_axis(control) && pad_shape.has(control)) ||
					      profile_may_take_motion(wiring->profile, control))
			result = pass_on(map, wired, control);
	if (result == 0)
		return map;
	tact_map_destroy(map);
	return NULL;
}

/*
 * Devices with no player, such as a keyboard, are heard by player 1's maps, and by any map whose actions
 * name their player. run makes no commands, and a wide map only stops the warnings about them.
 */
static bool set_map(struct wiring *wiring, struct wired_map *wired)
{
	CLEANUP(cli_destroy_map) struct tact_map *map = make_map(wiring, wired);
	struct tact_context_options options = { TACT_CONTEXT_CONSUME, wired->player,
						(int32_t)wired->kind };
	const char *name;

	if (!map)
		return false;
	if (wired->player == 1 || wired->kind == WIRED_ONE_PLAYER)
		options.flags |= TACT_CONTEXT_SHARED;
	tact_map_set_wide(map, true);
	for (size_t i = 0; i < wired->wire_count; i++)
		drop_macro(&wired->wires[i]);
	for (size_t i = 0; (name = tact_map_action(map, i)); i++)
		if (tact_map_binding(map, name, 0) && !lay_wire(wiring, wired, map, name))
			return false;
	if (wired->context.id)
		return tact_remap(wiring->tact, wired->context, map) == 0;
	wired->context = tact_attach(wiring->tact, map, &options);
	return wired->context.id;
}

static bool has_dead_zone(const struct machine *machine, const struct wired_map *wired)
{
	if (wired->joystick)
		return wired->joystick->joystick->device.has_dead_zone;
	for (size_t i = 0; wired->kind == WIRED_PASS_THROUGH && i < machine->count; i++)
		if (machine->devices[i].player == wired->player &&
		    machine->devices[i].has_dead_zone)
			return true;
	return false;
}

static bool update_map(struct wiring *wiring, struct wired_map wanted, bool profile_is_new)
{
	struct wired_map *wired = wiring->items, *end = wiring->items + wiring->count;
	uint32_t player_named = wanted.kind == WIRED_ONE_PLAYER ? wanted.player : 0;

	while (wired < end && (wired->kind != wanted.kind || wired->player != wanted.player ||
			       wired->joystick != wanted.joystick))
		wired++;
	wanted.has_dead_zone = has_dead_zone(wiring->machine, &wanted);
	wanted.has_twin = wanted.joystick && wanted.joystick->joystick->has_twin;
	if (wired == end) {
		if (wanted.kind >= WIRED_EACH_PLAYER &&
		    !(wiring->profile->players >> player_named & 1))
			return true;
		wiring->items[wiring->count++] = wanted;
	} else if (!profile_is_new && wired->has_dead_zone == wanted.has_dead_zone &&
		   wired->has_twin == wanted.has_twin) {
		return true;
	}
	wired->has_dead_zone = wanted.has_dead_zone;
	wired->has_twin = wanted.has_twin;
	return set_map(wiring, wired);
}

/* From the top down, since each is live at once and must not hear what one above it will take. */
bool wiring_update(struct wiring *wiring, bool profile_is_new)
{
	const struct outputs *outputs = wiring->outputs;
	bool fine = true;

	for (int kind = WIRED_ONE_PLAYER; kind >= WIRED_PASS_THROUGH; kind--) {
		for (size_t i = 0; fine && i < outputs->count; i++) {
			struct output *output = outputs->all[i];

			if (output->shape ==
			    (kind == WIRED_JOYSTICK ? &joystick_shape : &pad_shape))
				fine = update_map(
					wiring,
					(struct wired_map){ (enum wired_kind)kind, output->player,
							    output->joystick ? output : NULL },
					profile_is_new);
		}
	}
	if (!fine)
		cli_fail("cannot apply the profile: %s", tact_error());
	return fine;
}

void wiring_finish(struct wiring *wiring)
{
	FOR_EACH_WIRE(wiring, wired, wire)
	{
		drop_macro(wire);
		free(wire->action);
	}
	while (wiring->count)
		free(wiring->items[--wiring->count].wires);
}

/* ---- Driving the outputs ---- */

/* Motion that has paused for this long has stopped. */
#define STILL_US (50 * US_PER_MS)
#define SMOOTHING_US (15 * US_PER_MS)

static struct output *output_of(const struct wiring *wiring, const struct wired_map *wired,
				uint32_t control)
{
	return wired->joystick ? wired->joystick :
				 outputs_for(wiring->outputs, control, wired->player);
}

static void set_level(struct wire *wire, float value, uint64_t time_us)
{
	int32_t level = (int32_t)lrintf(CLAMP(value, -1, 1) * FULL_LEVEL);

	if (level == wire->level)
		return;
	if (control_is_axis(wire->control))
		output_add_level(wire->driven, wire->control, level - wire->level);
	else
		output_add(wire->driven,
			   (struct change){ CHANGE_BUTTON, wire->control, value,
					    .source = wire->source, .time_us = time_us });
	wire->level = level;
}

void wiring_let_go(struct wiring *wiring)
{
	FOR_EACH_WIRE(wiring, wired, wire)
	{
		set_level(wire, 0, clock_now_us());
		if (wire->macro)
			macro_stop(wire->macro);
	}
}

void wiring_forget_positions(struct wiring *wiring)
{
	FOR_EACH_WIRE(wiring, wired, wire)
	if (wired->joystick)
		wire->value = NAN;
}

static bool is_raw_axis(const struct wired_map *wired, const struct wire *wire)
{
	return wired->joystick && control_is_axis(wire->control) &&
	       !joystick_is_hat(wired->joystick->joystick, wire->control);
}

/* A person's press comes with a record. Turbo's does not, and must not pile up for a slow program. */
static bool is_surplus(const struct wire *wire, const struct tact_frame *frame,
		       const struct frame_edge *edge)
{
	return wire->is_automatic && wire->driven &&
	       !(edge->records_before &&
		 frame->records[edge->records_before - 1].time_us == edge->edge.time_us) &&
	       stretcher_has(&wire->driven->stretcher, wire->source, wire->control);
}

/* Only a key can repeat. Any other button is pressed again. */
static void repeat(struct wire *wire, uint64_t time_us)
{
	if (wire->level && wire->driven->shape == &keyboard_shape) {
		output_add(wire->driven, (struct change){ CHANGE_REPEAT, wire->control });
	} else if (wire->level) {
		set_level(wire, 0, time_us);
		set_level(wire, 1, time_us);
	}
}

static void apply_edge(const struct wiring *wiring, const struct wired_map *wired,
		       struct wire *wire, const struct wire_edge *edge)
{
	bool is_press = edge->phase == TACT_PHASE_PRESS,
	     is_repeat = edge->phase == TACT_PHASE_REPEAT;

	if (wire->macro && (is_press || is_repeat))
		wire->macro->runs =
			wire->is_automatic ? MAX(wire->macro->runs, 1) : wire->macro->runs + 1;
	if (!wire->control || control_is_relative(wire->control) || wire->follows_speed ||
	    is_raw_axis(wired, wire))
		return;
	if (!wire->level) {
		wire->driven = output_of(wiring, wired, wire->control);
		wire->source = is_press ? edge->device : wire->source;
	}
	if (control_is_notch(wire->control)) {
		if (is_press || is_repeat)
			output_add(wire->driven, mouse_notch(wire->control));
	} else if (control_is_axis(wire->control)) {
		set_level(wire, edge->value, edge->time_us);
	} else if (is_repeat) {
		repeat(wire, edge->time_us);
	} else {
		set_level(wire, is_press, edge->time_us);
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
	bool begins = edge->phase == TACT_PHASE_PRESS || edge->phase == TACT_PHASE_REPEAT;

	for (size_t i = 0; action && i < wiring->count; i++) {
		const struct wired_map *wired = &wiring->items[i];
		struct wire *wire =
			wired->context.id == edge->context ? find_wire(wired, action) : NULL;

		if (wire && drives_modifier(wire) == of_modifier &&
		    !(begins && is_surplus(wire, frame, &frame->edges[index])))
			apply_edge(wiring, wired, wire, edge);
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

/* An axis that motion drives shows how much there is of it in a second. */
static void follow_speed(struct wire *wire, float delta, uint64_t now_us)
{
	bool was_still = now_us - wire->moved_us >= STILL_US;
	float elapsed_us = was_still ? SMOOTHING_US : (float)MAX(now_us - wire->moved_us, 1);

	if (delta == 0 && !was_still)
		return;
	wire->value = was_still ? 0 : wire->value;
	wire->value += (delta * US_PER_S / elapsed_us - wire->value) *
		       (1 - expf(-elapsed_us / SMOOTHING_US));
	wire->moved_us = delta != 0 ? now_us : wire->moved_us;
	set_level(wire, wire->value, now_us);
}

static void follow_raw_axis(const struct wired_map *wired, struct wire *wire, float value,
			    bool has_seat)
{
	const struct joystick *joystick = wired->joystick->joystick;
	bool at_rest = value == 0 && (wired->has_dead_zone || !has_seat);

	if (value != wire->value)
		output_add(wired->joystick,
			   (struct change){
				   CHANGE_RAW_AXIS, wire->control,
				   (float)joystick_position(joystick, wire->control, at_rest) });
	wire->value = value;
}

/*
 * Movement goes before a frame's presses, which it may have aimed. A button or trigger that was already
 * down when the seat came has no press, and stays up: the one that started or ended a game must not
 * act again. A stick does follow.
 */
static void apply_value(const struct wiring *wiring, const struct wired_map *wired,
			struct wire *wire, const struct tact_frame *frame)
{
	if (!control_is_axis(wire->control) && !control_is_relative(wire->control))
		return;

	struct tact_action_state state = tact_action(frame, wired->context, wire->action);

	wire->has_edges = false;
	if (state.value != 0 || state.presses)
		wire->driven = output_of(wiring, wired, wire->control);
	if (control_is_relative(wire->control)) {
		if (state.value != 0)
			output_add(wire->driven,
				   (struct change){ CHANGE_DELTA, wire->control, state.value });
	} else if (wire->follows_speed) {
		follow_speed(wire, state.value, tact_frame_info(frame).time_us);
	} else if (is_raw_axis(wired, wire) && !wired->has_twin) {
		follow_raw_axis(wired, wire, state.value, tact_frame_info(frame).focused);
	} else if (state.presses || state.releases) {
		wire->has_edges = true;
	} else if (!(control_is_one_sided(wire->control) && state.held && !wire->level)) {
		set_level(wire, state.value, 0);
	}
}

void wiring_begin_frame(struct wiring *wiring, const struct tact_frame *frame)
{
	wiring->next_edge = wiring->next_modifier = 0;
	FOR_EACH_WIRE(wiring, wired, wire)
	apply_value(wiring, wired, wire, frame);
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
	size_t index = (size_t)(record - frame->records);

	apply_edges_before(wiring, frame, index);
	if (wiring->next_edge < frame->edge_count &&
	    frame->edges[wiring->next_edge].edge.time_us == record->time_us)
		apply_next_modifiers(wiring, frame);
}

void wiring_end_frame(struct wiring *wiring, const struct tact_frame *frame)
{
	apply_edges_before(wiring, frame, frame->record_count);
	FOR_EACH_WIRE(wiring, wired, wire)
	if (wire->has_edges)
		set_level(wire, tact_axis(frame, wired->context, wire->action), 0);
}

bool wiring_advance(struct wiring *wiring, uint64_t *wake_us)
{
	bool has_stepped = false;

	FOR_EACH_WIRE(wiring, wired, wire)
	{
		if (wire->macro)
			has_stepped |= macro_advance(wire->macro, clock_now_us(), wake_us);
		if (wire->follows_speed && wire->level)
			*wake_us = MIN(*wake_us, wire->moved_us + STILL_US);
	}
	return has_stepped;
}
