/* Follows each press from its device to the program, and says why it goes no further. */
#include "common/clock.h"
#include "common/json-put.h"
#include "libclient/api/connection.h"
#include "protocol/address.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/stop.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/inspect/diagnose.h"

/* A program that an action reaches names it. If it has not by then, it is not updating. */
#define PATIENCE_US US_PER_S

struct tracer {
	bool json, names_keys;
	struct control_set wanted;
	bool wants_all;
	bool is_following; /* the last press was shown, so what the program says of it is too */
	json_object *status;
	uint64_t status_us, start_us;
	uint64_t check_us; /* when to see whether the seat holder has read the last press */
};

/* Clients and devices come and go, but a busy cabinet should not be asked at every press. */
static json_object *find(struct tracer *tracer, const char *list, uint32_t id)
{
	if (id && (!json_find(tracer->status, list, id) ||
		   clock_now_us() > tracer->status_us + PATIENCE_US)) {
		json_object *status = connection_status_quietly();

		if (status) {
			json_object_put(tracer->status);
			tracer->status = status;
		}
		tracer->status_us = clock_now_us();
	}
	return id ? json_find(tracer->status, list, id) : NULL;
}

/* Prints the findings of "tactctl doctor" on these checks, such as a stopped game or a grab. */
static void print_findings(const struct tracer *tracer, const char *checks)
{
	CLEANUP(cli_put_json) json_object *findings = json_object_new_array();

	diagnose_status(findings, tracer->status);
	for (size_t i = 0; i < json_length(findings); i++) {
		json_object *finding = json_object_array_get_idx(findings, i);
		const char *cure = json_text(finding, "cure");

		if (strcmp(json_text(finding, "verdict"), "ok") != 0 &&
		    strstr(checks, json_text(finding, "check")))
			cli_note("%s%s%s", json_text(finding, "finding"), *cure ? "; " : "", cure);
	}
}

/* No press of theirs will ever be shown, so they are named at the start. */
static void print_unread_nodes(const struct tracer *tracer)
{
	json_object *devices = json_object_object_get(tracer->status, "devices");

	for (size_t i = 0; i < json_length(devices); i++) {
		json_object *node = json_object_array_get_idx(devices, i);

		if (*json_text(node, "ignored") && !*json_text(node, "problem") &&
		    strncmp(json_text(node, "port"), RUN_PHYS_PREFIX, strlen(RUN_PHYS_PREFIX)) != 0)
			cli_note("%s (%s) is not read, since %s", json_text(node, "node"),
				 json_text(node, "name"), json_text(node, "ignored"));
	}
}

/* Such as "BTN_TL2 as PAD_BACK". */
static void describe_control(const struct entry_trace *trace, json_object *device, char *text,
			     size_t size)
{
	char control[CONTROL_NAME_SIZE], alias[CONTROL_NAME_SIZE];
	const char *kind = json_text(device, "kind");
	bool lacks_name = (strcmp(kind, "pad") == 0 || strcmp(kind, "joystick") == 0) &&
			  control_class(trace->control) == CLASS_PAD &&
			  control_traits(control_whole(trace->control))->family != FAMILY_OWN;

	snprintf(text, size, "%s%s%s%s%s",
		 trace->alias ? control_spelling(trace->alias, alias) : "",
		 trace->alias ? " as " : "", trace->is_negative ? "-" : "",
		 control_spelling(trace->control, control),
		 lacks_name ? ", which has no PAD_* name (\"tactctl map\" gives one)" : "");
}

static void print_json(struct tracer *tracer, const struct entry_trace *trace, bool is_hidden,
		       const char *text)
{
	CLEANUP(cli_put_json) json_object *line = json_object_new_object();
	char spelling[CONTROL_NAME_SIZE];

	json_put_text(line, "type", trace->device ? "press" : "program");
	json_put_whole(line, "time_us", (int64_t)trace->time_us);
	if (trace->device) {
		json_put_whole(line, "device", trace->device);
		json_put_text(line, "control",
			      is_hidden ? NULL : control_spelling(trace->control, spelling));
		json_put_text(line, "raw",
			      is_hidden || !trace->alias ?
				      NULL :
				      control_spelling(trace->alias, spelling));
	}
	json_put_text(line, "client",
		      trace->client ? json_text(find(tracer, "clients", trace->client), "name") :
				      NULL);
	json_put_text(line, "fate", text);
	cli_print_json(line);
}

static void print_press(struct tracer *tracer, const struct entry_trace *trace, bool is_hidden)
{
	json_object *device = find(tracer, "devices", trace->device);
	char control[160] = "a key (--keys names it)";

	if (!is_hidden)
		describe_control(trace, device, control, sizeof(control));
	printf("%8.3f  %s (device %u, %s%s): %s\n",
	       (double)(trace->time_us - MIN(tracer->start_us, trace->time_us)) / US_PER_S,
	       device ? json_text(device, "name") : "Gone", trace->device,
	       json_is_set(device, "player") ? "player " : "no player",
	       json_is_set(device, "player") ? json_text(device, "player") : "", control);
}

static void take_trace(void *data, const struct entry_trace *trace)
{
	struct tracer *tracer = data;
	bool is_named = control_set_has(&tracer->wanted, control_whole(trace->control)) ||
			control_set_has(&tracer->wanted, control_whole(trace->alias));
	bool is_hidden = trace->is_typing && !is_named && !tracer->names_keys;
	const char *text = is_hidden && !trace->device ? "has dealt with a key (--keys says how)" :
							 trace->text;

	if (trace->device)
		tracer->is_following = tracer->wants_all || is_named;
	if (!tracer->is_following)
		return;
	tracer->check_us =
		MIN(tracer->check_us, clock_now_us() + (trace->client ? 3 * PATIENCE_US : 0));
	if (tracer->json) {
		print_json(tracer, trace, is_hidden, text);
		return;
	}
	if (trace->device)
		print_press(tracer, trace, is_hidden);

	json_object *client = find(tracer, "clients", trace->client);

	if (trace->client)
		printf("%10s  \"%s\" %s\n", "", client ? json_text(client, "name") : "a program",
		       text);
	else
		printf("%10s  %s\n", "", text);
}

/* Says why a program waits for the seat, or that its holder is stopped or hung. */
static void check_seat(struct tracer *tracer)
{
	json_object *status = connection_status_quietly();

	tracer->check_us = NEVER;
	if (!status)
		return;
	json_object_put(tracer->status);
	tracer->status = status;

	json_object *holder = json_find(status, "clients", json_number(status, "seat"));

	if (holder ? json_number(holder, "unread_us") > PATIENCE_US :
		     json_length(json_object_object_get(status, "clients")) > 1)
		print_findings(tracer, "seat vt");
}

static int follow(struct tact *tact, struct tracer *tracer)
{
	while (!stop_requested() && fflush(stdout) == 0) {
		if (clock_now_us() >= tracer->check_us)
			check_seat(tracer);
		if (tact_prepare_wait(tact))
			stop_sleep(tact_fd(tact),
				   tracer->check_us == NEVER ? NEVER : PATIENCE_US / 4);
		tact_update(tact);
		if (tact_status(tact) == TACT_STATUS_NO_DAEMON)
			return cli_fail("%s", tact_status_text(tact));
	}
	return EXIT_SUCCESS;
}

static int run(int argc, char **argv)
{
	struct tracer tracer = { .start_us = clock_now_us(), .check_us = NEVER };
	const struct cli_option options[] = { { "json", .flag = &tracer.json },
					      { "keys", .flag = &tracer.names_keys },
					      { 0 } };
	char **names = cli_parse(argc, argv, options, 0, ANY_OPERANDS);

	for (tracer.wants_all = !*names; *names; names++) {
		if (!control_from_name(*names))
			cli_usage_error("unknown control \"%s\"; did you mean %s?", *names,
					control_nearest_name(*names));
		control_set_add(&tracer.wanted, control_whole(control_from_name(*names)));
	}
	stop_catch_signals();
	stop_with_reader();

	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl trace");

	if (!tact || !(tracer.status = connection_status_at_once()))
		return EXIT_FAILURE;
	print_unread_nodes(&tracer);
	print_findings(&tracer, "device grabber desktop seat vt missing");

	int result = connection_start_trace(tact, (struct trace_sink){ take_trace, &tracer }) < 0 ?
			     cli_fail("%s", tact_error()) :
			     connection_confirm(tact);

	if (result == EXIT_SUCCESS) {
		cli_note("press the control; one that shows nothing here does not reach tactd");
		result = follow(tact, &tracer);
	}
	json_object_put(tracer.status);
	return result;
}

const struct subcommand trace_subcommand = {
	.name = "trace",
	.operands = "[--keys] [--json] [CONTROL...]",
	.summary = "Say where each press goes, and why a button does nothing",
	.help = "It follows every control, or those that are named, from the device to the program,\n"
		"until SIGINT or SIGTERM. It does not take the seat, so the game goes on.\n\n"
		"  --keys  name keyboards' keys too, which shows what is typed\n"
		"  --json  print one JSON object a line\n",
	.run = run,
};
