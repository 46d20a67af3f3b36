/* Names a device's controls by asking for each in turn, and prints a section for the settings. */
#include <linux/input-event-codes.h>
#include <math.h>

#include "protocol/control.h"
#include "tactctl/base/cli.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/stop.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/setup/section.h"

/* ---- Hearing a device ---- */

/* Hears one device's controls by the kernel's codes, even if a mapping already names them. */

/* A press and its release, or an axis's trip and its return. */
struct movement {
	uint16_t control;
	int direction; /* 1, or -1 for an axis that went down from its rest */
	float rest;
};

struct raw_controls {
	struct tact *tact;
	tact_context context;
	uint32_t device; /* 0 until one has been used */
	/* If the device is an encoder, the pads that it is split into. They are heard too. */
	uint32_t pads[TACT_MAX_PLAYERS];
	size_t pad_count;
	const struct tact_frame *frame;
	struct tact_edge edge; /* the last of that frame that was read */
	float rests[ABS_CNT];
};

#define MOVED_FROM 0.6F
#define BACK_WITHIN 0.3F

/*
 * Each action has its control's name. Axes are bound only for this device's model, or those of all
 * pads would add up.
 */
static struct tact_map *make_raw_map(const struct tact_device *device)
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

/*
 * The map has hundreds of actions, and attaching it warns of each that does not fit a command. No
 * commands are made here.
 */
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

/* If this pad comes from an encoder, selects the whole encoder: its present split may be wrong. */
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

/*
 * This also notes where the axes rest. The first question asks for a button, so no stick is being
 * moved.
 */
static bool choose_device(struct raw_controls *controls, uint32_t id)
{
	const struct tact_device *device = tact_device_by_id(controls->tact, id);

	if (!device) {
		cli_fail("there is no device %u; \"tactctl devices\" lists them", id);
		return false;
	}

	CLEANUP(cli_destroy_map) struct tact_map *map = make_raw_map(device);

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

/* Takes the seat. A device of 0 means the first one that is used. Prints the cause of a failure. */
static bool raw_controls_start(struct raw_controls *controls, struct tact *tact, uint32_t device)
{
	CLEANUP(cli_destroy_map) struct tact_map *map = make_raw_map(NULL);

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

/* Returns false, having said why, on Escape, a signal, or the loss of the device. */
static bool raw_controls_wait(struct raw_controls *controls, struct movement *movement)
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

/* ---- The questions ---- */

static const struct question {
	const char *name; /* in a mapping */
	const char *task;
	const char *opposite_task; /* of a stick's axis */
} questions[] = {
	{ "south", "Press the bottom face button" },
	{ "east", "Press the right face button" },
	{ "west", "Press the left face button" },
	{ "north", "Press the top face button" },
	{ "dpup", "Press up on the d-pad" },
	{ "dpdown", "Press down on the d-pad" },
	{ "dpleft", "Press left on the d-pad" },
	{ "dpright", "Press right on the d-pad" },
	{ "start", "Press Start" },
	{ "back", "Press Back, Select or Coin" },
	{ "guide", "Press Guide or Home" },
	{ "leftshoulder", "Press the left shoulder button" },
	{ "rightshoulder", "Press the right shoulder button" },
	{ "lefttrigger", "Pull the left trigger" },
	{ "righttrigger", "Pull the right trigger" },
	{ "leftx", "Push the left stick right", "Push the left stick left" },
	{ "lefty", "Push the left stick down", "Push the left stick up" },
	{ "rightx", "Push the right stick right", "Push the right stick left" },
	{ "righty", "Push the right stick down", "Push the right stick up" },
	{ "leftstick", "Click the left stick" },
	{ "rightstick", "Click the right stick" },
};

struct answer {
	const struct question *question;
	int half; /* of a stick's axis that a button drives, or 0 */
	struct movement movement;
};

struct interview {
	struct raw_controls controls;
	struct answer answers[2 * LENGTH(questions)];
	size_t count;
};

enum outcome { ANSWERED, SKIPPED, STOPPED };

static const struct answer *find_answer(const struct interview *interview, uint16_t control,
					int direction)
{
	for (size_t i = 0; i < interview->count; i++)
		if (interview->answers[i].movement.control == control &&
		    interview->answers[i].movement.direction == direction)
			return &interview->answers[i];
	return NULL;
}

static bool is_whole_stick_axis(const struct answer *answer)
{
	return answer && answer->question->opposite_task && !answer->half;
}

static enum outcome ask(struct interview *interview, const char *task, struct movement *movement)
{
	fprintf(stderr, "%s: ", task);
	if (!raw_controls_wait(&interview->controls, movement))
		return STOPPED;

	bool is_used = find_answer(interview, movement->control, movement->direction) ||
		       is_whole_stick_axis(
			       find_answer(interview, movement->control, -movement->direction));

	fprintf(stderr, "%s\n", is_used ? "skipped" : tact_control_name(movement->control));
	return is_used ? SKIPPED : ANSWERED;
}

static bool ask_question(struct interview *interview, const struct question *question)
{
	struct answer answer = { question };
	enum outcome outcome = ask(interview, question->task, &answer.movement);

	if (outcome != ANSWERED)
		return outcome == SKIPPED;
	answer.half = question->opposite_task && !control_is_axis(answer.movement.control);
	interview->answers[interview->count++] = answer;
	if (!answer.half)
		return true;
	answer.half = -1;
	outcome = ask(interview, question->opposite_task, &answer.movement);
	if (outcome == ANSWERED)
		interview->answers[interview->count++] = answer;
	return outcome != STOPPED;
}

/* A trigger has an axis to itself, unless that rests in the middle and is shared with the other. */
static bool takes_whole_axis(const struct interview *interview, const struct answer *answer)
{
	const struct movement *movement = &answer->movement;
	bool is_hat = movement->control >= TACT_ABS + ABS_HAT0X &&
		      movement->control <= TACT_ABS + ABS_HAT3Y;

	if (is_whole_stick_axis(answer) || fabsf(movement->rest) > 0.5F)
		return true;
	return strstr(answer->question->name, "trigger") && !is_hat && movement->direction > 0 &&
	       !find_answer(interview, movement->control, -1);
}

static void print_answer(const struct interview *interview, const struct answer *answer)
{
	const struct movement *movement = &answer->movement;
	const char *half = !answer->half ? "" : answer->half > 0 ? "+" : "-";
	const char *source = tact_control_name(movement->control);

	printf("%s %s%s:", answer == interview->answers ? "" : ",", half, answer->question->name);
	if (!control_is_axis(movement->control))
		printf("%s", source);
	else if (takes_whole_axis(interview, answer))
		printf("%s%s", source, movement->direction < 0 ? "~" : "");
	else
		printf("%c%s", movement->direction < 0 ? '-' : '+', source);
}

/* Whether another of the same model is plugged in elsewhere. It may be wired differently. */
static bool has_twin(json_object *status, json_object *device)
{
	json_object *devices = json_object_object_get(status, "devices");

	for (size_t i = 0; i < json_length(devices); i++) {
		json_object *other = json_object_array_get_idx(devices, i);

		if (strcmp(json_text(other, "name"), json_text(device, "name")) == 0 &&
		    strcmp(json_text(other, "ids"), json_text(device, "ids")) == 0 &&
		    strcmp(json_text(other, "port"), json_text(device, "port")) != 0)
			return true;
	}
	return false;
}

static int print_section(const struct interview *interview, uint32_t player)
{
	CLEANUP(cli_put_json) json_object *status = connection_status();
	json_object *device = json_find(status, "devices", interview->controls.device);

	if (!device)
		return status ? cli_fail("the device was unplugged") : EXIT_FAILURE;
	section_begin("mapped pad");
	section_print_match(device, "name");
	section_print_match(device, "ids");
	if (has_twin(status, device))
		section_print_match(device, "port");
	if (player)
		printf("pad%u =", player);
	else
		printf("mapping =");
	for (size_t i = 0; i < interview->count; i++)
		print_answer(interview, &interview->answers[i]);
	puts("");
	section_end();
	return EXIT_SUCCESS;
}

static int run(int argc, char **argv)
{
	uint32_t device = 0, player = 0;
	const struct cli_option options[] = {
		{ "device", .number = &device, 1, UINT32_MAX },
		{ "pad", .number = &player, 1, TACT_MAX_PLAYERS },
		{ 0 },
	};

	cli_parse(argc, argv, options, 0, 0);
	stop_catch_signals();

	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl map");
	struct interview interview = { 0 };

	if (!tact || !raw_controls_start(&interview.controls, tact, device))
		return EXIT_FAILURE;
	fputs("To skip a control, press one that you have already named. Escape cancels.\n",
	      stderr);
	for (size_t i = 0; i < LENGTH(questions); i++) {
		if (!ask_question(&interview, &questions[i]))
			return EXIT_FAILURE;
		if (interview.controls.pad_count && !player)
			return cli_fail(
				"the settings split this encoder into pads; say which to map with --pad");
	}
	return print_section(&interview, player);
}

const struct subcommand map_subcommand = {
	.name = "map",
	.operands = "[OPTION...]",
	.summary = "Name a pad's controls by pressing each in turn",
	.help = "It prints a section for the settings file. The device is the first one that is used.\n\n"
		"  --device ID  this device, as \"tactctl devices\" numbers them\n"
		"  --pad N      map one player's part of an encoder, as that player's pad\n",
	.run = run,
};
