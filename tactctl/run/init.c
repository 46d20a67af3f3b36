/*
 * The first process in the sandbox. It starts the program, and stays until the last process has
 * gone, so that an emulator can finish saving after the script that started it has died. It
 * outlives a killed run, and then cleans up for it. On the lifeline it sends one byte when it is
 * ready and another when the program has ended, and a byte from run asks for SIGTERM.
 */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "protocol/address.h"
#include "tactctl/base/subcommands.h"
#include "tactctl/run/console-queries.h"
#include "tactctl/run/display.h"
#include "tactctl/run/exec.h"
#include "tactctl/run/requirements.h"
#include "tactctl/run/retroarch.h"
#include "tactctl/run/sandbox.h"
#include "tactctl/run/weston.h"

#define EVERY_PROCESS (-1)

enum { ARGUMENT_SELF = 1, ARGUMENT_LIFELINE, ARGUMENT_LISTENER, ARGUMENT_PLACE, ARGUMENT_PROGRAM };

struct family {
	pid_t program; /* 0 once it has ended */
	int status;
	int lifeline;
	uint64_t kill_us;
	struct retroarch retroarch;
	struct console_queries queries;
	struct weston weston;
};

static pid_t start_program(char **command)
{
	pid_t pid = fork();
	sigset_t none;

	if (pid != 0)
		return pid;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	command = display_mend_command(command);
	execvp(command[0], command);
	_exit(program_explain_failure(command[0], errno));
}

static void terminate(struct family *family)
{
	if (family->kill_us != NEVER)
		return;
	kill(EVERY_PROCESS, SIGTERM);
	kill(EVERY_PROCESS, SIGCONT);
	family->kill_us = clock_deadline_us(GRACE_MS);
}

/* Returns whether any process is left. */
static bool reap(struct family *family, int options)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, options)) > 0) {
		if (pid != family->program)
			continue;
		family->program = 0;
		family->status = shell_status_of(status);
		send(family->lifeline, "", 1, MSG_NOSIGNAL);
	}
	return pid == 0;
}

static void supervise(struct family *family, int signals)
{
	while (reap(family, WNOHANG)) {
		struct pollfd sources[] = { { family->lifeline, POLLIN },
					    { signals, POLLIN },
					    { family->retroarch.watch, POLLIN },
					    { family->queries.fd, POLLIN },
					    { family->weston.socket, POLLIN } };
		struct signalfd_siginfo signal;
		char order;

		if (poll(sources, LENGTH(sources), clock_remaining_ms(family->kill_us)) == 0 ||
		    (sources[0].revents && read(family->lifeline, &order, 1) <= 0))
			break;
		if (sources[0].revents)
			terminate(family);
		if (sources[2].revents)
			retroarch_note_start(&family->retroarch);
		if (sources[3].revents)
			console_queries_answer(&family->queries);
		if (sources[4].revents)
			weston_serve(&family->weston);
		if (read(signals, &signal, sizeof(signal)) > 0)
			weston_follow_signal(&family->weston, (int)signal.ssi_signo);
	}
	kill(EVERY_PROCESS, SIGKILL);
	reap(family, 0);
}

static int run(int argc, char **argv)
{
	/* Outside the sandbox, its signal to every process would end the user's whole session. */
	if (argc <= ARGUMENT_PROGRAM || getpid() != 1)
		cli_usage_error("only \"tactctl run\" may start " INIT_COMMAND);

	int lifeline = descriptor_take(argv[ARGUMENT_LIFELINE]);
	int listener = descriptor_take(argv[ARGUMENT_LISTENER]);
	struct sockaddr_un address = { AF_UNIX, NEST_SOCKET };
	struct console console = { .fd = -1 };
	sigset_t caught =
		signals_block(SIGNALS(SIGCHLD, WESTON_LEAVE_SIGNAL, WESTON_RETURN_SIGNAL));

	prctl(PR_SET_NAME, "tact-run-init");
	close(descriptor_take(argv[ARGUMENT_SELF]));
	/* For a nested run the one above restores the console, so that the two do it in order. */
	bool restores_console = strcmp(argv[ARGUMENT_PLACE], PLACE_OUTERMOST) == 0;

	console_open(&console);

	int signals = signalfd(-1, &caught, SFD_NONBLOCK | SFD_CLOEXEC);
	struct family family = {
		.status = STATUS_FAILED, .lifeline = lifeline, .kill_us = NEVER, .weston = NO_WESTON
	};

	retroarch_init(&family.retroarch);
	console_queries_init(&family.queries, console.vt);
	if (display_is_server(argv + ARGUMENT_PROGRAM))
		weston_begin_offer(&family.weston, &console);
	if (signals < 0 || bind(listener, (struct sockaddr *)&address, sizeof(address)) < 0 ||
	    listen(listener, SOMAXCONN) < 0 || close(listener) < 0 ||
	    send(lifeline, "", 1, MSG_NOSIGNAL) < 0 ||
	    (family.program = start_program(argv + ARGUMENT_PROGRAM)) < 0) {
		cli_fail("cannot start the program: %m");
		return STATUS_FAILED;
	}
	weston_end_offer(&family.weston);
	supervise(&family, signals);
	retroarch_finish(&family.retroarch);
	if (restores_console)
		console_finish(&console);
	return family.status;
}

const struct subcommand run_init_subcommand = { .name = INIT_COMMAND, .run = run };
