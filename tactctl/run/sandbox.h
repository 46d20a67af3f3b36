/* The program and its children, under bubblewrap, with init.c as their first process. */
#pragma once

#include <sys/wait.h>

#include "tactctl/run/outputs.h"

#define INIT_COMMAND "run-init"
#define NEST_SOCKET RUN_FOLDER "/socket"

/* How long a program gets to end, after its quit key and again after SIGTERM. */
#define GRACE_MS 2000

struct sandbox {
	pid_t pid; /* bubblewrap's, or 0 once it has ended; it exits with the program's status */
	int lifeline; /* all in the sandbox is killed when this closes */
	int listener; /* at NEST_SOCKET */
};

static inline int shell_status_of(int wait_status)
{
	return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

/* Returns once the sandbox stands. Prints the cause of a failure. */
bool sandbox_start(struct sandbox *sandbox, char *const *command, char *const *environment,
		   const struct outputs *outputs, const struct layout_names *layout);

/* SIGTERM to every process in it, and after GRACE_MS, SIGKILL. */
void sandbox_terminate(const struct sandbox *sandbox);

void sandbox_kill(const struct sandbox *sandbox);
