#include "tactctl/run/supervisor.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "libclient/api/connection.h"
#include "tactctl/base/connection.h"
#include "tactctl/run/exec.h"
#include "tactctl/run/nest.h"
#include "tactctl/run/profile.h"
#include "tactctl/run/relay.h"
#include "tactctl/run/requirements.h"
#include "tactctl/run/sandbox.h"

/* ---- Ending the program ---- */

/* The steps by which a program and its games are ended, and the exit status that results. */

#define PROGRAMS_STATUS (-1)

/* All zeros but the first three has not begun. */
struct ending {
	struct relay *relay;
	const struct sandbox *sandbox;
	const struct games *games;
	bool has_begun;
	uint64_t terminate_us; /* when the wait after the quit keys is over */
	uint64_t kill_games_us;
	int status;
};

/* A game's run ends within two grace periods. One that takes this long is stuck, and is killed. */
#define GAMES_GRACE_MS (5 * GRACE_MS)

static void begin_with_games(struct ending *ending, int status)
{
	ending->has_begun = true;
	ending->status = status;
	ending->kill_games_us = clock_deadline_us(GAMES_GRACE_MS);
	games_signal(ending->games, SIGTERM);
}

/* The first cause gives the status, which may be PROGRAMS_STATUS. */
static void ending_begin(struct ending *ending, int status)
{
	if (ending->has_begun)
		return;
	ending->terminate_us = clock_deadline_us(relay_ask_to_quit(ending->relay) ? GRACE_MS : 0);
	begin_with_games(ending, status);
}

/*
 * The program has ended by itself. Its games are ended too, and an exit chord no longer changes the
 * status.
 */
static void ending_note_program_end(struct ending *ending)
{
	ending->terminate_us = 0;
	if (!ending->has_begun)
		begin_with_games(ending, PROGRAMS_STATUS);
}

/*
 * When ending_advance() next has a step to take, or NEVER. A front end is not signalled until its
 * games have gone, since their own runs need time to end them.
 */
static uint64_t ending_deadline_us(const struct ending *ending)
{
	if (!ending->has_begun)
		return NEVER;
	return ending->games->count ? ending->kill_games_us : ending->terminate_us;
}

static void ending_advance(struct ending *ending)
{
	if (!ending->has_begun || ending_deadline_us(ending) > clock_now_us())
		return;
	if (ending->games->count) {
		games_signal(ending->games, SIGKILL);
		ending->kill_games_us = NEVER;
	} else {
		sandbox_terminate(ending->sandbox);
		ending->terminate_us = NEVER;
	}
}

/* ---- The main loop ---- */

enum source {
	FROM_DAEMON,
	FROM_SIGNALS,
	FROM_PROFILE,
	FROM_CALLER,
	FROM_PROGRAM,
	FROM_NEST,
	FROM_OPENS,
	FROM_READS,
	FROM_OUTPUTS
};

struct supervisor {
	const struct run_options *options;
	struct relay relay;
	struct sandbox sandbox;
	struct pollfd sources[FROM_OUTPUTS + MAX_OUTPUTS];
	bool watches_idleness;
	struct games games;
	struct ending ending;
};

/* The chord ends the game that a front end has started, and only the next press the front end. */
static void on_exit_chord(struct supervisor *run, uint64_t pressed_us)
{
	if (!games_take_chord(&run->games, pressed_us))
		ending_begin(&run->ending, STATUS_EXIT_CHORD);
}

static void reload_profile(struct supervisor *run)
{
	const char *path = run->options->profile;

	if (!path || run->ending.has_begun)
		return;
	if (profile_load(&run->relay.profile, path, run->options->plan.tap_ms))
		relay_use_profile(&run->relay);
	else
		cli_note("the profile stays as it was");
}

static void reap(struct supervisor *run)
{
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		games_note_exit(&run->games, pid, shell_status_of(status));
		if (pid != run->sandbox.pid)
			continue;
		run->sandbox.pid = 0;
		ending_note_program_end(&run->ending);
		sandbox_kill(&run->sandbox); /* in case it was bubblewrap that died */
		if (run->ending.status == PROGRAMS_STATUS)
			run->ending.status = shell_status_of(status);
	}
}

static void on_signal(struct supervisor *run, int signal)
{
	if (signal == SIGCHLD) {
		reap(run);
	} else if (signal == SIGHUP && run->options->profile) {
		reload_profile(run);
	} else if (signal == SIGKILL) {
		run->sources[FROM_CALLER].fd = -1;
		sandbox_kill(&run->sandbox);
	} else if (signal != SIGPIPE) {
		ending_begin(&run->ending, PROGRAMS_STATUS);
	}
}

static void read_signal(struct supervisor *run)
{
	struct signalfd_siginfo signal;

	if (read(run->sources[FROM_SIGNALS].fd, &signal, sizeof(signal)) <= 0)
		return;
	if (signal.ssi_signo == CHORD_SIGNAL && signal.ssi_code == SI_QUEUE)
		on_exit_chord(run, games_chord_time(signal.ssi_int));
	else
		on_signal(run, (int)signal.ssi_signo);
}

static void serve_sources(struct supervisor *run)
{
	struct pollfd *sources = run->sources;

	if (sources[FROM_PROGRAM].revents) {
		sources[FROM_PROGRAM].fd = -1;
		ending_note_program_end(&run->ending);
	}
	if (sources[FROM_SIGNALS].revents)
		read_signal(run);
	if (sources[FROM_CALLER].revents)
		on_signal(run, nest_read_signal(run->options->caller));
	if (sources[FROM_PROFILE].revents &&
	    file_watch_read(sources[FROM_PROFILE].fd, run->options->profile))
		reload_profile(run);
	if (sources[FROM_NEST].revents && !run->ending.has_begun)
		games_start(&run->games, run->sandbox.listener, &run->relay.console);
	for (size_t i = 0; i < run->relay.outputs.count; i++)
		if (sources[FROM_OUTPUTS + i].revents)
			output_serve(run->relay.outputs.all[i]);
}

/* Returns false if it has left something for relay_frame() to do. */
static bool follow_frame(struct supervisor *run, const struct tact_frame *frame)
{
	bool was_ending = run->ending.has_begun;
	const struct tact_firing *firing;

	for (size_t i = 0; (firing = tact_reserved_firing(frame, i)); i++)
		on_exit_chord(run, firing->time_us - run->options->exit_hold_ms * US_PER_MS);
	if (!run->watches_idleness &&
	    (!run->options->idles_after_input || run->relay.forwarder.has_input))
		run->watches_idleness =
			tact_watch_idle(run->relay.tact, run->options->idle_ms, 0) == 0;
	if (tact_idle(frame))
		ending_begin(&run->ending, STATUS_IDLE);
	ending_advance(&run->ending);
	connection_print_warnings(run->relay.tact);
	return was_ending == run->ending.has_begun;
}

static void sleep_until(struct supervisor *run, uint64_t wake_us)
{
	uint64_t now_us = wake_us == NEVER ? 0 : clock_now_us();
	struct timespec timeout = timespec_from_us(wake_us > now_us ? wake_us - now_us : 0);
	const struct outputs *outputs = &run->relay.outputs;
	nfds_t count = FROM_OUTPUTS + outputs->count;

	/* Further callers wait their turn, and no game starts once the front end is being ended. */
	bool takes_callers = run->games.count < MAX_GAMES && !run->ending.has_begun;

	run->sources[FROM_NEST].fd = takes_callers ? run->sandbox.listener : -1;
	run->sources[FROM_READS].fd = outputs->readers.is_polled ? outputs->readers.reads : -1;
	for (size_t i = 0; i < outputs->count; i++)
		run->sources[FROM_OUTPUTS + i].fd =
			outputs->all[i]->talks_back ? outputs->all[i]->fd : -1;
	for (nfds_t i = 0; i < count; i++)
		run->sources[i] = (struct pollfd){ run->sources[i].fd, POLLIN };
	ppoll(run->sources, count, wake_us == NEVER ? NULL : &timeout, NULL);
}

/* A program that closes a pad waits for its effects to be erased, so the loop goes on to the end. */
static void loop(struct supervisor *run)
{
	struct tact *tact = run->relay.tact;

	while (run->sandbox.pid || run->games.count) {
		if (run->sources[FROM_OPENS].revents)
			outputs_follow_opens(&run->relay.outputs);

		const struct tact_frame *frame = tact_update(tact);
		uint64_t wake_us = relay_frame(&run->relay, frame);
		bool may_sleep = follow_frame(run, frame);

		for (nfds_t i = FROM_SIGNALS; i < FROM_OUTPUTS + run->relay.outputs.count; i++)
			may_sleep &= !run->sources[i].revents || i == FROM_OPENS || i == FROM_READS;
		serve_sources(run);
		may_sleep = tact_prepare_wait(tact) && may_sleep;
		sleep_until(run, may_sleep ? MIN(wake_us, ending_deadline_us(&run->ending)) : 0);
	}
}

static bool reserve_exit_chords(struct supervisor *run)
{
	const struct run_options *options = run->options;
	char chord[TACT_BINDING_SIZE];

	for (const char *rest = options->exit_chords; cli_next_item(&rest, chord, sizeof(chord));) {
		if (!tact_reserve(run->relay.tact, chord, options->exit_hold_ms).id) {
			cli_fail("--exit: %s", tact_error());
			return false;
		}
	}
	return true;
}

/* bubblewrap inherits the mask, so that a terminal's Ctrl+C does not take it from under init.c. */
static int catch_signals(void)
{
	sigset_t signals = signals_block(
		SIGNALS(SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, CHORD_SIGNAL));

	signal(SIGCHLD, SIG_DFL);
	return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* All that can be checked is checked before anything is made, and each fault is printed. */
static bool prepare(struct supervisor *run)
{
	const struct run_options *options = run->options;
	struct relay *relay = &run->relay;

	run->sources[FROM_PROFILE].fd = options->profile ? file_watch_open(options->profile) : -1;

	bool fine = !options->profile ||
		    profile_load(&relay->profile, options->profile, options->plan.tap_ms);

	fine &= requirements_are_met();
	relay->tact = connection_open("tactctl run");
	return relay->tact && reserve_exit_chords(run) && fine;
}

static bool start(struct supervisor *run)
{
	const struct run_options *options = run->options;
	struct relay *relay = &run->relay;

	if (!prepare(run) || !relay_start(relay, options->plan))
		return false;
	run->sources[FROM_DAEMON].fd = tact_fd(relay->tact);
	run->sources[FROM_SIGNALS].fd = catch_signals();
	run->sources[FROM_CALLER].fd = options->caller;
	run->sources[FROM_OPENS].fd = relay->outputs.readers.opens;
	if (!sandbox_start(&run->sandbox, &options->sandbox, &relay->outputs))
		return false;
	run->sources[FROM_PROGRAM].fd = run->sandbox.lifeline;
	return true;
}

int supervise_run(const struct run_options *options)
{
	struct supervisor run = { options, .relay.console = options->console,
				  .ending = { &run.relay, &run.sandbox, &run.games } };
	bool has_started = start(&run);

	if (has_started)
		loop(&run);
	relay_finish(&run.relay);
	/*
	 * init.c has restored the modes once, but a game that outlived the sandbox may have changed
	 * them since.
	 */
	if (run.games.ended_count && !options->sandbox.is_nested)
		console_restore_modes(&options->console);
	return has_started ? run.ending.status : STATUS_FAILED;
}
