/* The run shares its program's terminal and process group, and stands between it and the shell. */
#pragma once

#include <stdbool.h>
#include <termios.h>

struct line_modes {
	struct termios modes;
	bool are_known;
};

/* The terminal stops a whole group. A stopped run would keep the seat and miss the exit chord. */
void job_control_block_stops(void);

/*
 * A shell brings back echo and line editing after a job that was killed, but it sees only run's
 * plain exit. Both do nothing in the background, where the modes are another job's.
 */
struct line_modes job_control_save_modes(void);
void job_control_restore_modes(const struct line_modes *saved);
