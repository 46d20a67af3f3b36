/* Restarts and kills during typing, coins and scans, for each way of starting tactd. */
#pragma once

#include "tests/kernel/terminal.h"

/* The daemon must have these. The pause is long, since the guest can stall within a scan. */
#define RESTART_SETTINGS                                   \
	"repeat-rate = 0\n"                                \
	"[device door]\nport = door\nmeter = coin:KEY_5\n" \
	"[device till]\nport = till\nscanner = yes\nscan-pause = 10000\n"

/* The daemon that has last said in this file that it is up, or 0. */
pid_t pid_in_keeper_file(const char *path);

/*
 * Does each 50 times with TACT_LONG, and else a few times. "restart" is a shell command. Terminal 5
 * must be open and in front. Prints how many reports the kills lost.
 */
void assert_restarts_lose_and_leak_nothing(const char *keeper_file, const char *restart);

/* Types on a keyboard that is grabbed, until terminal 5 hears it. */
void await_console(struct gadget *keys);
