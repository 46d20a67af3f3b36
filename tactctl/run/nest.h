/*
 * A run inside a run. The inner one can reach neither uinput nor the control socket, so it asks the
 * outer one, which starts the real run beside itself. The inner one stands in for that: it passes
 * signals on, and exits with its status.
 */
#pragma once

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
 * The outer side. It starts NESTED_COMMAND on its own console. Returns that pid, and the socket that
 * waits for its exit status, or else -1.
 */
pid_t nest_accept(int listener, const struct console *console, int *caller);
void nest_send_status(int caller, int status);

/* The caller's process group, or 0 if that is this process's own. */
pid_t nest_callers_group(int caller);

/*
 * The nested run's side. It joins the process group that the front end chose, so that a signal to a
 * group reaches the same programs as without run. Returns false if that is in another session.
 */
bool nest_join_callers_group(int caller);

/* Returns the signal that the caller got, or SIGKILL if it has gone. */
int nest_read_signal(int caller);
