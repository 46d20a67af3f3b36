/* An X server of the test program's own, with events from the XTEST extension. */
#pragma once

#include <signal.h>
#include <stdio.h>

#include "tests/support/program.h"
#include "tests/support/test.h"

static struct program x_server;

static inline int x_server_start(UNUSED void **state)
{
	char display[16];

	program_start(
		&x_server, "/bin/sh", "-c",
		"exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24 2>/dev/null");
	program_expect(&x_server, "\n");
	snprintf(display, sizeof(display), ":%ld", strtol(x_server.text, NULL, 10));
	return setenv("DISPLAY", display, 1);
}

static inline int x_server_stop(UNUSED void **state)
{
	program_finish(&x_server, SIGTERM);
	return 0;
}

static inline void xdotool(const char *steps)
{
	program_run(0, (const char *[]){ "/bin/sh", "-c", "exec xdotool $0", steps, NULL });
}
