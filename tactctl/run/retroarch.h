/*
 * RetroArch knows a pad only from a file in the user's own folder, and Debian ships none. So when
 * RetroArch starts, a link to one is put there, which leads nowhere outside the sandbox and goes at
 * the end. No other program makes it touch that folder. These run in the sandbox's first process.
 */
#pragma once

#include <limits.h>

struct retroarch {
	int watch; /* readable when RetroArch starts */
	char link[PATH_MAX]; /* or "" */
};

void retroarch_init(struct retroarch *retroarch);
void retroarch_note_start(struct retroarch *retroarch);
void retroarch_finish(struct retroarch *retroarch);
