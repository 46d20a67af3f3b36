/* Runs a built program as a user would, and reads what it prints on stdout and stderr. */
#pragma once

#include <sys/types.h>

#define TACTCTL (BUILD_DIR "/tactctl/tactctl")
#define EXAMPLES BUILD_DIR "/examples/"

struct program {
	pid_t pid;
	int input, output;
	int patience_ms; /* for each piece of output; a test may raise it */
	size_t size, seen;
	char text[1 << 17]; /* all of its output so far */
};

#define program_start(program, ...) \
	program_start_argv(program, (const char *[]){ __VA_ARGS__, NULL })
void program_start_argv(struct program *program, const char *const *argv);

/* Waits for the text, after whatever was last expected, and returns where it starts. */
const char *program_expect(struct program *program, const char *text);

/* Closes its input, sends the signal unless that is 0, and returns its exit status. */
int program_finish(struct program *program, int signal_number);

/* Runs tactctl to its end, checks its exit status, and returns its output until the next call. */
#define run_tactctl(status, ...) program_run(status, (const char *[]){ TACTCTL, __VA_ARGS__, NULL })
const char *program_run(int status, const char *const *argv);
