/* idle: says when nobody is there, and runs the operator's commands that dim, blank and wake a screen. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/json-put.h"
#include "libclient/api/connection.h"
#include "tactctl/base/connection.h"
#include "tactctl/base/stop.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/control/launcher.h"

/* ---- Warnings that it cannot work as things stand ---- */

static void warn_of_unheard_activity(void)
{
	if (reads_only_pads())
		cli_note(
			"warning: keys, mice and touches will not count as activity: " UNDER_DESKTOP
			"; " DESKTOP_CURE);
}

/* Why input reaches more than tact's clients, or NULL if it does not. */
static const char *why_not_grabbed(json_object *status)
{
	bool lifted = *json_text(json_object_object_get(status, "problems"), "lock");

	if (json_is_set(json_object_object_get(status, "console"), "desktop"))
		return "a desktop session is in front, so no device is grabbed; use a text console";
	if (json_is_set(status, "seat") ||
	    (strcmp(json_text(status, "lock"), "always") == 0 && !lifted))
		return NULL;
	return "no client has the seat, so no device is grabbed; it works once a game has the seat";
}

/*
 * It is called each time that idleness begins, and warns again only after it has worked in between.
 */
static void warn_unless_swallowing(bool *warned)
{
	CLEANUP(cli_put_json) json_object *status = connection_status();
	const char *cause = status ? why_not_grabbed(status) : NULL;

	if (cause && !*warned)
		cli_note("warning: nothing can be swallowed: %s", cause);
	*warned = cause;
}

/* ---- The commands ---- */

#define MAX_STAGES 16

/* A screen takes about this long to show its picture again. */
#define DEFAULT_WAKE_MS 1000

struct stage {
	uint32_t after_ms;
	const char *command; /* or NULL */
	pid_t pid; /* while it may still be running */
};

struct stages {
	struct stage items[MAX_STAGES];
	size_t count, begun;
	struct stage wake;
	uint64_t first_us; /* when the first began */
};

/* It gets a process group, so that all of it can be ended, and a shell around it tells of a failure. */
static void start(struct stage *stage)
{
	if (!stage->command)
		return;

	pid_t pid = fork();

	if (pid < 0) {
		cli_note("warning: cannot run \"%s\": %m", stage->command);
		return;
	}
	setpgid(pid, 0);
	stage->pid = pid;
	if (pid)
		return;
	execl("/bin/sh", "sh", "-c",
	      "sh -c \"$0\" </dev/null || printf 'tactctl: warning: \"%s\" failed with status %s\\n' \"$0\" $? >&2",
	      stage->command, NULL);
	_exit(EXIT_FAILURE);
}

/* A fade or a warning that is still going on must not undo what comes next. */
static void end(struct stage *stage)
{
	if (!stage->pid)
		return;
	killpg(stage->pid, SIGTERM);
	waitpid(stage->pid, NULL, 0);
	killpg(stage->pid, SIGKILL);
	stage->pid = 0;
}

static void wake(struct stages *stages)
{
	while (stages->begun)
		end(&stages->items[--stages->begun]);
	end(&stages->wake);
	start(&stages->wake);
}

/* Begins the stages that are due, and returns how long it is until the next, or NEVER. */
static uint64_t advance(struct stages *stages)
{
	uint64_t now_us = clock_now_us();

	if (!stages->begun) {
		stages->first_us = now_us;
		end(&stages->wake);
	}
	for (; stages->begun < stages->count; stages->begun++) {
		struct stage *stage = &stages->items[stages->begun];
		uint64_t due_us = stages->first_us +
				  (stage->after_ms - stages->items[0].after_ms) * US_PER_MS;

		if (due_us > now_us)
			return due_us - now_us;
		start(stage);
	}
	return NEVER;
}

static void read_stages(struct stages *stages, char **operands)
{
	for (bool is_alone = !operands[1]; *operands; operands += is_alone ? 1 : 2) {
		struct stage *stage = &stages->items[stages->count++];

		*stage = (struct stage){ cli_number("MILLISECONDS", *operands, 1, UINT32_MAX),
					 operands[1] };
		if (!is_alone && !stage->command)
			cli_usage_error("the stage at %s ms has no command; put each in quotes",
					*operands);
		if (stage > stages->items && stage->after_ms <= stage[-1].after_ms)
			cli_usage_error("the stage at %s ms must be later than the one before it",
					*operands);
	}
}

/* ---- The subcommand ---- */

static void print_idleness(bool json, bool idle)
{
	CLEANUP(cli_put_json) json_object *line = new_line("idle");

	json_put_switch(line, "idle", idle);
	if (json)
		cli_print_json(line);
	else
		puts(idle ? "idle" : "active");
	fflush(stdout);
}

struct idle_options {
	bool json, once, swallow;
	uint32_t wake_ms;
};

/* Returns whether it ended while idle. */
static bool follow(struct tact *tact, struct stages *stages, const struct idle_options *options,
		   bool warned)
{
	bool idle = false;

	while (!stop_requested() && !(options->once && idle)) {
		bool was_idle = idle;

		idle = tact_idle(tact_update(tact));
		if (idle && !was_idle && options->swallow)
			warn_unless_swallowing(&warned);
		if (idle != was_idle)
			print_idleness(options->json, idle);
		if (was_idle && !idle)
			wake(stages);

		uint64_t timeout_us = idle ? advance(stages) : NEVER;

		connection_print_warnings(tact);
		if (!(options->once && idle) && tact_prepare_wait(tact))
			stop_sleep(tact_fd(tact), timeout_us);
	}
	return idle;
}

static int run(int argc, char **argv)
{
	struct idle_options idle = { .wake_ms = UINT32_MAX };
	struct stages stages = { 0 };
	bool warned = false;
	const struct cli_option options[] = {
		{ "json", .flag = &idle.json },
		{ "once", .flag = &idle.once },
		{ "swallow", .flag = &idle.swallow },
		{ "wake", .text = &stages.wake.command },
		{ "wake-time", .number = &idle.wake_ms, .max = 60000 },
		{ 0 },
	};

	read_stages(&stages, cli_parse(argc, argv, options, 1, 2 * MAX_STAGES));

	bool has_commands = stages.items[0].command || stages.wake.command;

	if (has_commands && idle.once)
		cli_usage_error("--once would leave the screen dark; give it no command");
	if (idle.wake_ms == UINT32_MAX)
		idle.wake_ms = has_commands ? DEFAULT_WAKE_MS : 0;
	idle.swallow |= has_commands || idle.wake_ms;
	stop_catch_signals();
	stop_with_reader();

	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl idle");

	if (!tact)
		return EXIT_FAILURE;
	connection_set_wake_time(tact, idle.wake_ms);
	if (tact_watch_idle(tact, stages.items[0].after_ms, idle.swallow ? TACT_IDLE_SWALLOW : 0) <
	    0)
		return cli_fail("%s", tact_error());
	warn_of_unheard_activity();
	if (idle.swallow)
		warn_unless_swallowing(&warned);
	if (announce_ready(tact, idle.json) != EXIT_SUCCESS)
		return EXIT_FAILURE;
	fflush(stdout);

	/* One that was killed may have left the screen dark, and this one must not. */
	wake(&stages);

	bool ended_idle = follow(tact, &stages, &idle, warned);

	if (ended_idle)
		wake(&stages);
	if (stages.wake.pid)
		waitpid(stages.wake.pid, NULL, 0);
	return idle.once && !ended_idle ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand idle_subcommand = {
	.name = "idle",
	.operands = "[OPTION...] MILLISECONDS [COMMAND] [MILLISECONDS COMMAND]...",
	.summary = "Say when there has been no input for a time, or dim and blank the screen",
	.help = "It prints \"ready\", then \"idle\" and \"active\" at each change. Each command runs in a\n"
		"shell once there has been no input for its time.\n\n"
		"  --json          print one JSON object a line\n"
		"  --wake COMMAND  run this when input comes again, and at the start and the end\n"
		"  --swallow       the touch or key that ends idleness does nothing else; commands imply it\n"
		"  --wake-time MS  nor does any touch for this long after it; 1000 with commands, else 0\n"
		"  --once          exit 0 when idleness begins\n",
	.run = run,
};
