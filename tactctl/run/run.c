/* run's command line, and the job control that a shell expects of it. */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <termios.h>
#include <unistd.h>

#include "common/file.h"
#include "common/util.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/run/display.h"
#include "tactctl/run/exec.h"
#include "tactctl/run/nest.h"
#include "tactctl/run/profile.h"
#include "tactctl/run/requirements.h"
#include "tactctl/run/sandbox.h"
#include "tactctl/run/supervisor.h"

/* ---- Job control ---- */

/* The run shares its program's terminal and process group, and stands between it and the shell. */

struct line_modes {
	struct termios modes;
	bool are_known;
};

#define TERMINAL_FLAGS (O_WRONLY | O_NONBLOCK | O_CLOEXEC)

/* The terminal stops a whole group. A stopped run would keep the seat and miss the exit chord. */
static void job_control_block_stops(void)
{
	signals_block(SIGNALS(SIGTSTP, SIGTTIN, SIGTTOU));
}

/*
 * A shell brings back echo and line editing after a job that was killed, but it sees only run's
 * plain exit. So run does it, unless it is in the background, where the modes are another job's.
 */
static struct line_modes job_control_save_modes(void)
{
	CLEANUP(close_file) int terminal = open("/dev/tty", TERMINAL_FLAGS);
	struct line_modes saved = { 0 };

	saved.are_known =
		tcgetpgrp(terminal) == getpgrp() && tcgetattr(terminal, &saved.modes) == 0;
	return saved;
}

static void job_control_restore_modes(const struct line_modes *saved)
{
	CLEANUP(close_file) int terminal = open("/dev/tty", TERMINAL_FLAGS);

	if (saved->are_known && tcgetpgrp(terminal) == getpgrp())
		tcsetattr(terminal, TCSANOW, &saved->modes);
}

/* ---- The subcommands ---- */

static struct run_options parse(int argc, char **argv)
{
	struct run_options run = { .plan.tap_ms = DEFAULT_TAP_MS,
				   .sandbox.environment = environ,
				   .caller = -1 };
	const struct cli_option options[] = {
		{ "players", .number = &run.plan.players, .min = 1, .max = TACT_MAX_PLAYERS },
		{ "profile", .text = &run.profile },
		{ "exit", .text = &run.exit_chords },
		{ "exit-hold", .number = &run.exit_hold_ms, .max = 60000 },
		{ "idle", .number = &run.idle_ms, .min = 1, .max = UINT32_MAX },
		{ "after-input", .flag = &run.idles_after_input },
		{ "pass", .text = &run.sandbox.passed_nodes },
		{ "tap", .number = &run.plan.tap_ms, .max = 1000 },
		{ "touch", .flag = &run.plan.touchscreen },
		{ 0 },
	};

	run.sandbox.command = cli_parse(argc, argv, options, 1, ANY_OPERANDS);
	if (run.exit_hold_ms && !run.exit_chords)
		cli_usage_error("--exit-hold needs a chord to hold; give one with --exit");
	if (run.idles_after_input && !run.idle_ms)
		cli_usage_error("--after-input needs a time; give one with --idle");
	return run;
}

static int run_here(struct run_options options)
{
	char path[PATH_MAX];

	cli_drop_blocked_lines();
	job_control_block_stops();
	if (options.profile && !profile_locate(options.profile, path, sizeof(path)))
		return STATUS_FAILED;
	options.profile = options.profile ? path : NULL;

	bool is_display_server = display_is_server(options.sandbox.command);

	options.plan.is_for_compositor = is_display_server;
	/* It would take the screen from a technician on another terminal, or fail. */
	if (is_display_server)
		console_wait_for_front(&options.console);

	struct line_modes modes = job_control_save_modes();
	int status = supervise_run(&options);
	struct lack lack =
		is_display_server && status ? requirements_check_screen() : (struct lack){ 0 };

	if (lack.what)
		cli_fail("%s; %s", lack.what, lack.cure);

	/*
	 * A lower status means that the program exited by itself, so the modes that it left stay.
	 */
	if (status >= STATUS_EXIT_CHORD)
		job_control_restore_modes(&modes);
	return status;
}

/*
 * If a standard stream were closed, a socket would take its number, and be written to as that
 * stream.
 */
static void open_standard_streams(void)
{
	for (int stream = 0; stream <= STDERR_FILENO; stream++)
		if (fcntl(stream, F_GETFD) < 0)
			open("/dev/null", O_RDWR);
}

static int run(int argc, char **argv)
{
	struct run_options options = parse(argc, argv);
	char path[PATH_MAX];
	int error = program_find(options.sandbox.command[0], path);

	if (error)
		return program_explain_failure(options.sandbox.command[0], error);
	open_standard_streams();
	if (nest_is_inside())
		return nest_ask(argv + 1);
	console_open(&options.console);
	return run_here(options);
}

static int run_nested(int argc, char **argv)
{
	if (argc <= NESTED_VT)
		cli_usage_error("only \"tactctl run\" may start " NESTED_COMMAND);

	struct run_options options = parse(argc - NESTED_VT, argv + NESTED_VT);
	int environment = descriptor_take(argv[NESTED_ENVIRONMENT]);
	AUTO_FREE char **variables = string_list_read(environment);

	close(environment);
	options.caller = descriptor_take(argv[NESTED_CALLER]);
	options.console.fd = strcmp(argv[NESTED_CONSOLE], "-1") == 0 ?
				     -1 :
				     descriptor_take(argv[NESTED_CONSOLE]);
	options.console.vt = cli_number("a terminal", argv[NESTED_VT], 0, UINT32_MAX);
	options.sandbox.environment = variables;
	options.sandbox.is_nested = true;
	options.sandbox.has_own_session = !nest_join_callers_group(options.caller);
	return variables ? run_here(options) : STATUS_FAILED;
}

const struct subcommand run_subcommand = {
	.name = "run",
	.operands = "[OPTION...] -- PROGRAM [ARGUMENT...]",
	.summary = "Give tact's input to a program that knows nothing of tact",
	.help = "The program sees a standard pad for each player, a keyboard, a mouse and a\n"
		"touchscreen, and no real device.\n\n"
		"  --players N     exactly this many pads; by default, one for each player\n"
		"  --profile FILE  remap controls, or add turbo; saving the file reloads it\n"
		"  --exit CHORD    end the program on this, even if it hangs; commas separate several\n"
		"  --exit-hold MS  the chord must be held this long\n"
		"  --idle MS       end it after this long without input\n"
		"  --after-input   but only once someone has used it\n"
		"  --tap MS        the least time that a press or a gap lasts; 25 by default\n"
		"  --touch         make the touchscreen even if none is plugged in yet\n"
		"  --pass NODE     let it open this real device; commas separate several\n\n"
		"The exit status is the program's, or 123 for the chord, 124 for idleness, 125 if run\n"
		"failed, and 126 or 127 if the program cannot be run or found.\n",
	.run = run,
};

const struct subcommand run_nested_subcommand = { .name = NESTED_COMMAND, .run = run_nested };
