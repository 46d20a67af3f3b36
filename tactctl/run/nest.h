/*
 * A run inside a run. The inner one can reach neither uinput nor the control socket, so it asks the
 * outer one, which starts the real run beside itself. The inner one stands in for that: it passes
 * signals on, and exits with its status.
 */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "tactctl/run/console.h"

#define NESTED_COMMAND "run-nested"

/* Its arguments, before run's own. The first three are descriptors; the console's may be -1. */
enum { NESTED_CALLER = 1, NESTED_ENVIRONMENT, NESTED_CONSOLE, NESTED_VT };

/* Whether this process is under a run. */
bool nest_is_inside(void);

/* The inner side. "arguments" are those after "run". Returns the exit status. */
int nest_ask(char *const *arguments);

/*
 * The nested run's side. It joins the process group that the front end chose, so that a signal to a
 * group reaches the same programs as without run. Returns false if that is in another session.
 */
bool nest_join_callers_group(int caller);

/* Returns the signal that the caller got, or SIGKILL if it has gone. */
int nest_read_signal(int caller);

/* ---- The nested runs that a front end has started, which are its games ---- */

#define MAX_GAMES 16

/* Tells a game's run that the exit chord of its front end was pressed, and when. */
#define CHORD_SIGNAL SIGUSR1

struct game {
	pid_t pid;
	int caller; /* the socket of the front end's "tactctl run", which waits for the status */
	pid_t group; /* the caller's process group, if the front end gave it one; else 0 */
	uint64_t start_us, end_us;
};

/* All zeros is empty. */
struct games {
	struct game running[MAX_GAMES]; /* the newest is last */
	size_t count;
	struct game ended[MAX_GAMES]; /* the latest, in a ring */
	size_t ended_count;
	struct console console; /* as the front end had it when no game was running */
};

/* Starts the game that is asked for on the listener. There must be room. */
void games_start(struct games *games, int listener, const struct console *console);

/*
 * Call it for any child that has ended. Only now does the front end get a game's status, so it
 * never shows its menu while the exit chord still goes to the game.
 */
void games_note_exit(struct games *games, pid_t pid, int status);

void games_signal(const struct games *games, int signal);

/* Gives a chord to the game that it was pressed in. Returns false if it is the front end's own. */
bool games_take_chord(const struct games *games, uint64_t pressed_us);

/* When the chord was pressed, from the value that came with CHORD_SIGNAL. */
uint64_t games_chord_time(int value);
