/* Keeps the thread that reads input from waiting: for a CPU, or for a page from the disk. */
#pragma once

#include <stdbool.h>

#include "daemon/base/worker.h"

/* ---- Priority ---- */

/*
 * Real-time priority for the thread that reads input, so that a game that keeps every core busy
 * does not keep it waiting. Threads that it starts have ordinary priority.
 *
 * Two guards keep it from hanging the machine. The kernel signals it when it has run for 100 ms
 * without sleeping, and it checks its own share of a CPU. Either puts it back at ordinary priority
 * until it is calm again.
 */

struct realtime {
	bool is_wanted;
	bool is_refused; /* by the kernel and by rtkit */
	uint64_t retry_us; /* when to ask again after a refusal, or NEVER */
	bool is_granted; /* at some time */
	uint64_t window_us, window_cpu_us; /* when the present look at its share began */
	struct worker worker;
	struct job rtkit_job;
	int rtkit_status;
};

/* Call these on the thread that reads input. All zeros is not wanted. */
void realtime_init(struct realtime *realtime, struct worker_pool *pool);
void realtime_set_wanted(struct realtime *realtime, bool wanted);

/* Call it at each turn of the main loop. */
void realtime_guard(struct realtime *realtime, uint64_t now_us);

/* "yes", "paused" by a guard, "refused", or "off". */
const char *realtime_state(const struct realtime *realtime);

/* ---- Memory ---- */

/*
 * As memory_trim(), and also lets go of the code that has been run so far. Most of it, such as the libraries' own set-up,
 * never runs again, and locking it would waste memory that a game on a small machine needs.
 */
void memory_release_start_up(void);

/* Each page that is mapped now stays in memory once it is used, so input does not wait for a disk. */
bool memory_lock(void);
void memory_unlock(void);
