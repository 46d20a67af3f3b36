/* One run from its start to its end: its checks, and the main loop. */
#pragma once

#include "tactctl/run/sandbox.h"

struct run_options {
	struct outputs_plan plan;
	const char *profile; /* its path, or NULL */
	const char *exit_chords; /* separated by commas, or NULL */
	uint32_t exit_hold_ms, idle_ms;
	bool idles_after_input;
	struct sandbox_plan sandbox;
	struct console console;
	int caller; /* the socket of the run that asked for this one, or -1 */
};

/* Returns the exit status. */
int supervise_run(const struct run_options *options);
