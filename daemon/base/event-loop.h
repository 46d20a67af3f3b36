/*
 * The event loop, which is libuv's: watches on descriptors, files and signals, and timers. Embed each
 * in its owner. Finishing one accepts all zeros and takes effect at once, so a handler may free any
 * owner, also its own. Calls that can fail return zero or a negative errno.
 */
#pragma once

#include <malloc.h>
#include <signal.h>
#include <stdbool.h>

#include "common/util.h"

struct loop;
struct loop_source;

int loop_create(struct loop **loop);

/* Accepts NULL. All watches and timers must have been finished. */
void loop_destroy(struct loop *loop);

/*
 * The caller does the sleeping: until this descriptor is readable, or until the deadline, which may be
 * past or NEVER. Neither call makes a system call.
 */
int loop_fd(const struct loop *loop);
uint64_t loop_deadline_us(const struct loop *loop);

/* Calls at most one handler, the one that has waited longest, and returns whether it did. */
bool loop_dispatch(struct loop *loop);

/* Gives freed memory back to the system. Only glibc has to be asked to. */
static inline void memory_trim(void)
{
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}

/* ---- Watches ---- */

struct loop_watch {
	struct loop_source *source;
	void (*ready)(struct loop_watch *watch);
	int fd;
	bool owns_fd; /* set it, and finishing closes the descriptor */
	bool hung_up; /* or it has an error, as of this call of the handler */
};

enum loop_interest {
	LOOP_HANG_UP, /* which the others include */
	LOOP_READABLE,
	LOOP_URGENT, /* POLLPRI, with which sysfs announces a change */
};

/* Makes the descriptor non-blocking. Finish the watch before closing it. */
int loop_watch_init(struct loop_watch *watch, struct loop *loop, int fd,
		    enum loop_interest interest, void (*ready)(struct loop_watch *watch));
void loop_watch_set_interest(struct loop_watch *watch, enum loop_interest interest);

/* Ready when the file has been written, or its attributes have changed. */
int loop_watch_file(struct loop_watch *watch, struct loop *loop, const char *path,
		    void (*ready)(struct loop_watch *watch));

/* Blocks the signals. Call it before any thread starts, so that each inherits that. */
int loop_watch_signals(struct loop_watch *watch, struct loop *loop, const sigset_t *signals,
		       void (*ready)(struct loop_watch *watch));

/* The number of the next signal that has come, or 0. */
int loop_watch_take_signal(const struct loop_watch *watch);

void loop_watch_finish(struct loop_watch *watch);

/* ---- Timers ---- */

/* It expires once. It is never early, and since libuv counts milliseconds, up to two late. */
struct loop_timer {
	struct loop_source *source;
	void (*expired)(struct loop_timer *timer);
	uint64_t time_us;
};

/* Allocates all that it will need, so that setting it cannot fail. */
int loop_timer_init(struct loop_timer *timer, struct loop *loop,
		    void (*expired)(struct loop_timer *timer));
void loop_timer_finish(struct loop_timer *timer);

/* Replaces the earlier time. NEVER cancels the timer. */
void loop_timer_set(struct loop_timer *timer, uint64_t time_us);
