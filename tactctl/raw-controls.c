#include "tactctl/raw-controls.h"

#include <math.h>

#include "protocol/control.h"
#include "tactctl/connection.h"
#include "tactctl/stop.h"

#define MOVED_FROM 0.6F
#define BACK_WITHIN 0.3F

/* Each action has its control's name. Axes are the model's alone, or all pads' would add up. */
static struct tact_map *make_map(const struct tact_device *device)
{
	struct tact_map *map = tact_map_create();
	int result = map ? 0 : -1;

	for (uint32_t control = 1; result == 0 && control <= TACT_ABS + ABS_MAX; control++) {
		const char *name = tact_control_name(control);
		char binding[TACT_BINDING_SIZE];

		if (name && control_is_key(control) && control_class(control) != CLASS_POINTER)
			result = tact_map_define(map, name, name);
		if (!name || !control_is_axis(control) || !device)
			continue;
		snprintf(binding, sizeof(binding),
			 device->vendor || device->product ? "%s@%04x:%04x" : "%s", name,
			 device->vendor, device->product);
		result = tact_map_define(map, name, binding);
		if (result == 0)
			result = tact_map_set_option(map, name, "dead_zone", 0);
	}
	if (result == 0)
		return map;
	tact_map_destroy(map);
	return NULL;
}

/* Attaching warns of each of the hundreds of actions that no command has a slot for. */
static void drop_warnings(struct tact *tact)
{
	while (tact_next_warning(tact))
		continue;
}

static void next_frame(struct raw_controls *controls)
{
	controls->frame = tact_update(controls->tact);
	controls->edge = (struct tact_edge){ 0 };
	connection_print_warnings(controls->tact);
}

static float axis_value(const struct raw_controls *controls, uint32_t control)
{
	const char *name = tact_control_name(control);

	return name ? tact_axis(controls->frame, controls->context, name) : 0;
}

/* If this pad is part of an encoder, selects the whole encoder: its present split may be wrong. */
static bool find_encoder(struct raw_controls *controls, uint32_t id)
{
	CLEANUP(cli_put_json) json_object *status = connection_status();
	json_object *devices = json_object_object_get(status, "devices");
	uint32_t encoder = (uint32_t)json_number(json_find(status, "devices", id), "encoder");

	controls->device = encoder ? encoder : id;
	for (size_t i = 0; i < json_length(devices) && controls->pad_count < TACT_MAX_PLAYERS;
	     i++) {
		json_object *device = json_object_array_get_idx(devices, i);

		if (json_number(device, "encoder") == controls->device)
			controls->pads[controls->pad_count++] = (uint32_t)json_number(device, "id");
	}
	return status;
}

static bool is_heard(const struct raw_controls *controls, uint32_t id)
{
	for (size_t i = 0; i < controls->pad_count; i++)
		if (controls->pads[i] == id)
			return true;
	return !controls->device || controls->device == id;
}

/* Whoever uses a device first begins with a button, so its axes are at rest. */
static bool choose_device(struct raw_controls *controls, uint32_t id)
{
	const struct tact_device *device = tact_device_by_id(controls->tact, id);

	if (!device) {
		cli_fail("there is no device %u; \"tactctl devices\" lists them", id);
		return false;
	}

	CLEANUP(cli_destroy_map) struct tact_map *map = make_map(device);

	if (!find_encoder(controls, id))
		return false;
	if (!map || tact_remap(controls->tact, controls->context, map) < 0 ||
	    tact_sync(controls->tact, DAEMON_TIMEOUT_MS) < 0) {
		cli_fail("cannot hear the device's axes: %s", tact_error());
		return false;
	}
	drop_warnings(controls->tact);
	next_frame(controls);
	for (uint32_t code = 0; code <= ABS_MAX; code++)
		controls->rests[code] = axis_value(controls, TACT_ABS + code);
	return true;
}

bool raw_controls_start(struct raw_controls *controls, struct tact *tact, uint32_t device)
{
	CLEANUP(cli_destroy_map) struct tact_map *map = make_map(NULL);

	*controls = (struct raw_controls){ .tact = tact };
	if (map)
		controls->context = tact_attach(tact, map, NULL);
	if (!controls->context.id || !tact_capture(tact, TACT_CAPTURE_EDGES).id ||
	    tact_request_seat(tact, NULL) < 0 || tact_sync(tact, DAEMON_TIMEOUT_MS) < 0) {
		cli_fail("cannot take the seat: %s", tact_error());
		return false;
	}
	drop_warnings(tact);
	next_frame(controls);
	if (tact_status(tact) == TACT_STATUS_FOCUSED)
		return !device || choose_device(controls, device);
	cli_fail("%s", tact_status_text(tact));
	return false;
}

/* Notes the start of an axis's trip. Returns true at its end. */
static bool follow_axis(const struct raw_controls *controls, struct movement *movement,
			uint32_t control, float value)
{
	float rest = controls->rests[control - TACT_ABS], travel = value - rest;

	if (!movement->control && fabsf(travel) >= MOVED_FROM)
		*movement = (struct movement){ (uint16_t)control, travel > 0 ? 1 : -1, rest };
	return movement->control == control && fabsf(travel) <= BACK_WITHIN;
}

/* Returns true if this edge ends the movement. */
static bool follow_edge(const struct raw_controls *controls, struct movement *movement)
{
	const struct tact_edge *edge = &controls->edge;
	uint32_t control = tact_control_from_name(edge->action);

	if (!control || !is_heard(controls, edge->device))
		return false;
	if (control_is_axis(control))
		return follow_axis(controls, movement, control, edge->value);
	if (!movement->control && edge->phase == TACT_PHASE_PRESS)
		*movement = (struct movement){ (uint16_t)control, 1 };
	return movement->control == control && edge->phase == TACT_PHASE_RELEASE;
}

static bool follow_frame(struct raw_controls *controls, struct movement *movement)
{
	while (tact_next_edge(controls->frame, controls->context, NULL, &controls->edge))
		if (follow_edge(controls, movement))
			return true;
	for (uint32_t control = TACT_ABS; control <= TACT_ABS + ABS_MAX; control++)
		if (follow_axis(controls, movement, control, axis_value(controls, control)))
			return true;
	return false;
}

static const char *reason_to_stop(const struct raw_controls *controls)
{
	if (stop_requested() || tact_pressed(controls->frame, controls->context, "KEY_ESC"))
		return "cancelled";
	if (tact_status(controls->tact) != TACT_STATUS_FOCUSED)
		return tact_status_text(controls->tact);
	if (controls->device && !tact_device_by_id(controls->tact, controls->device))
		return "the device was unplugged";
	return NULL;
}

bool raw_controls_wait(struct raw_controls *controls, struct movement *movement)
{
	*movement = (struct movement){ 0 };
	while (!follow_frame(controls, movement) || movement->control == KEY_ESC) {
		const char *reason = reason_to_stop(controls);

		if (reason) {
			fputc('\n', stderr);
			cli_fail("%s", reason);
			return false;
		}
		connection_wait(controls->tact);
		next_frame(controls);
	}
	return controls->device || choose_device(controls, controls->edge.device);
}
