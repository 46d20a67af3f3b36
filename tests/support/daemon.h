/* A private tactd with no hardware. Its socket and all its files are in the scratch directory. */
#pragma once

#include <sys/types.h>
#include <tact.h>

#include "common/clock.h"
#include "tests/support/test.h"

#define TACTD (BUILD_DIR "/daemon/server/tactd")

/* Only ever reached by a failure, so it is long enough for a loaded machine. */
#define TEST_TIMEOUT_MS 20000

/* Points this process, and what it starts, at the private daemon's socket and directories. */
void daemon_set_environment(void);

/* Starts it with these further arguments, which end with NULL, and waits until it is ready. */
pid_t daemon_start(const char *argument, ...);

/* Sends the signal and returns how it ended, as waitpid() does. With no daemon running, 0. */
int daemon_kill(int signal);

/* Ends it with SIGTERM. Nonzero unless it exits cleanly, which a sanitizer's finding prevents. */
int daemon_stop(void);

pid_t daemon_pid(void);

/* What it has logged so far. */
const char *daemon_log(void);

/* Updates until the condition holds, which can use "frame". It fails the test on a timeout. */
#define update_until(tact, condition)                                      \
	for (uint64_t until_us_ = clock_deadline_us(TEST_TIMEOUT_MS);;) {  \
		UNUSED const struct tact_frame *frame = tact_update(tact); \
                                                                           \
		if (condition)                                             \
			break;                                             \
		if (!clock_remaining_ms(until_us_))                        \
			fail_msg("never true: %s", #condition);            \
		tact_wait(tact, MIN(clock_remaining_ms(until_us_), 100));  \
	}
