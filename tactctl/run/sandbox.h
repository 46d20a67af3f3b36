/* The program and its children, under bubblewrap, with init.c as their first process. */
#pragma once

#include <sys/wait.h>

#include "tactctl/run/outputs.h"

#define INIT_COMMAND "run-init"
#define PLACE_OUTERMOST "outermost"
#define NEST_SOCKET RUN_FOLDER "/socket"

/* How long a program gets to end, after its quit key and again after SIGTERM. */
#define GRACE_MS 2000

struct sandbox_plan {
	char *const *command;
	char *const *environment;
	const char *passed_nodes; /* separated by commas, or NULL */
	bool is_nested;
	bool has_own_session;
};

struct sandbox {
	pid_t pid; /* bubblewrap's, or 0 once it has ended; it exits with the program's status */
	int lifeline; /* readable once the program has ended; closing it kills all in the sandbox */
	int listener; /* at NEST_SOCKET */
};

static inline int shell_status_of(int wait_status)
{
	return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

/* Returns once the sandbox stands. Prints the cause of a failure. */
bool sandbox_start(struct sandbox *sandbox, const struct sandbox_plan *plan,
		   struct outputs *outputs);

/* SIGTERM to every process in it, and after GRACE_MS, SIGKILL. */
void sandbox_terminate(const struct sandbox *sandbox);

void sandbox_kill(const struct sandbox *sandbox);
