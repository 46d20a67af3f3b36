/* Runs the shell commands of the manual's pages, from their own text, under systemd. */
#pragma once

#include "tests/kernel/rig.h"

#define assert_runs(command)                                  \
	do {                                                  \
		const char *output_ = shell("%s", command);   \
                                                              \
		if (shell_status != 0)                        \
			fail_msg("%s: %s", command, output_); \
	} while (0)

/* Installing needs a network, so the built files stand in for that. The user kiosk is removed. */
void install_as_the_manual_does(void **state);

/* Runs a page's shell blocks, from the line that starts with one heading to that with another. */
void follow_page(const char *page, const char *from, const char *until);

/* How often a file has this text. A file that is not there has it never. */
size_t count_in(const char *path, const char *text);
