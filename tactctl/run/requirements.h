/* What run needs of the machine. run checks it before it starts anything, and doctor shows it. */
#pragma once

#include <limits.h>

#include "tactctl/base/cli.h"

#define BUBBLEWRAP "bwrap"

/* run's own exit statuses, as env(1) and timeout(1) have them. Any other is the program's. */
enum run_status {
	STATUS_EXIT_CHORD = 123,
	STATUS_IDLE = 124,
	STATUS_FAILED = 125,
	STATUS_CANNOT_EXECUTE = 126,
	STATUS_NOT_FOUND = 127,
};

/* Call it before starting bubblewrap, which refuses a caller that has a capability. */
void bubblewrap_prepare(void);

/* What to do when it cannot make a sandbox. */
const char *bubblewrap_cure(void);

/* Looks for a program as the shell does. Returns 0, or else the errno that starting it would give. */
int program_find(const char *name, char path[PATH_MAX]);

/* Prints why a program cannot be started, and returns the exit status for that. */
int program_explain_failure(const char *name, int error);

/* Prints each thing that is missing, with its cure. */
bool requirements_are_met(void);

struct lack {
	const char *what; /* NULL if nothing is missing */
	const char *cure;
};

struct requirement {
	const char *name;
	const char *when_met; /* what to say if nothing is missing */
	struct lack lack;
};

/* What keeps a compositor or an X server from the screen. */
struct lack requirements_check_screen(void);

#define REQUIREMENT_COUNT 4

/* A slower and fuller check, for doctor. It also tries to make a sandbox. */
void requirements_check(struct requirement all[REQUIREMENT_COUNT]);
