/* The daemon's own memory. */
#pragma once

#include <malloc.h>
#include <stdbool.h>

/* Gives freed memory back to the system. Only glibc has to be asked to. */
static inline void memory_trim(void)
{
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}

/*
 * Also lets go of the code that has been run so far. Most of it, such as the libraries' own set-up,
 * never runs again, and locking it would keep it from a small machine's game.
 */
void memory_release_start_up(void);

/* Each page that is mapped now stays in memory once it is used, so input does not wait for a disk. */
bool memory_lock(void);
void memory_unlock(void);
