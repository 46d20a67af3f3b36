#pragma once

#include <signal.h>

#define SIGNALS(...) ((const int[]){ __VA_ARGS__, 0 })

/* Blocks a list of SIGNALS(), and returns them as a set for signalfd(). */
static inline sigset_t signals_block(const int *list)
{
	sigset_t set;

	sigemptyset(&set);
	for (; *list; list++)
		sigaddset(&set, *list);
	sigprocmask(SIG_BLOCK, &set, NULL);
	return set;
}
