/* What a process is using, from /proc. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

long count_descriptors(pid_t pid);

/* Its shared mappings, such as rings, which do not count as its own memory. */
long count_shared_mappings(pid_t pid);

/* A number from its status file, such as "RssAnon:" in KiB. */
long status_number(pid_t pid, const char *label);

/* Waits until it has this many descriptors open. */
void await_descriptors(pid_t pid, long count);

/* Whether this child has ended. It is still there to be waited for. */
bool has_exited(pid_t pid);

/* How many rounds a long test runs: "usual", or "full" if TACT_LONG is set. */
unsigned rounds(unsigned usual, unsigned full);

/* Its own memory is within half a MiB of this. Under a sanitizer, leaks are found at its exit. */
void assert_memory_near(pid_t pid, long kib);
