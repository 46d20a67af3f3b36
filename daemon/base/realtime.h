/*
 * Real-time priority for the thread that reads input, so that a game that keeps every core busy
 * does not keep it waiting. Threads that it starts have ordinary priority.
 *
 * Two guards keep it from hanging the machine. The kernel signals it when it has run for 100 ms
 * without sleeping, and it checks its own share of a CPU. Either puts it back at ordinary priority
 * until it is calm again.
 */
#pragma once

#include "daemon/base/worker.h"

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
