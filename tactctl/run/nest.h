/*
 * A run inside a run. The inner one can reach neither uinput nor the control socket, so it asks the
 * outer one, which starts the real run beside itself. The inner one stands in for that: it passes
 * signals on, and exits with its status.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#define NESTED_COMMAND "run-nested"

/* Whether this process is under a run. */
bool nest_is_inside(void);

/* The inner side. "arguments" are those after "run". Returns the exit status. */
int nest_ask(char *const *arguments);

/*
 * The outer side. It starts "tactctl run-nested CALLER ENVIRONMENT ARGUMENT...", where the first two
 * are descriptors. Returns its pid, and the socket that waits for its exit status, or else -1.
 */
pid_t nest_accept(int listener, int *caller);
void nest_send_status(int caller, int status);

/* The nested run's side. Returns the signal that the caller got, or SIGKILL if it has gone. */
int nest_read_signal(int caller);
