/* Names a device's controls by asking for each in turn, and prints a section for the settings. */
#include <math.h>

#include "protocol/control.h"
#include "tactctl/connection.h"
#include "tactctl/raw-controls.h"
#include "tactctl/section.h"
#include "tactctl/stop.h"
#include "tactctl/subcommands.h"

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
