#include "tactctl/run/job-control.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "common/file.h"
#include "common/util.h"
#include "tactctl/run/signals.h"

#define TERMINAL_FLAGS (O_WRONLY | O_NONBLOCK | O_CLOEXEC)

void job_control_block_stops(void)
{
	signals_block(SIGNALS(SIGTSTP, SIGTTIN, SIGTTOU));
}

struct line_modes job_control_save_modes(void)
{
	CLEANUP(close_file) int terminal = open("/dev/tty", TERMINAL_FLAGS);
	struct line_modes saved = { 0 };

	saved.are_known =
		tcgetpgrp(terminal) == getpgrp() && tcgetattr(terminal, &saved.modes) == 0;
	return saved;
}

void job_control_restore_modes(const struct line_modes *saved)
{
	CLEANUP(close_file) int terminal = open("/dev/tty", TERMINAL_FLAGS);

	if (saved->are_known && tcgetpgrp(terminal) == getpgrp())
		tcsetattr(terminal, TCSANOW, &saved->modes);
}
