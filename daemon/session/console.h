/* Follows which virtual terminal is in front, and whether a desktop is on it. */
#pragma once

#include "daemon/base/systemd.h"
#include "daemon/evdev/hardware.h"

/* All zeros is a machine with no terminals. */
struct console {
	struct hardware *hardware;
	struct queue *queue;
	int fd;
	struct loop_watch switches;
	struct logind_watch sessions;
	uint32_t vt; /* or 0 */
	uint64_t switch_count;

	uint64_t x_terminals; /* a bit for each VT with an X server, as of the last search */
	struct worker worker;
	struct job search_job;
	uint64_t search_result; /* only the job touches it while it is pending */
	bool search_again;
};

/* Queues the terminal in front, now and at each switch, and tells the hardware of a desktop. */
void console_init(struct console *console, struct loop *loop, struct hardware *hardware,
		  struct queue *queue, struct worker_pool *pool);

/* The pool must have been drained. */
void console_finish(struct console *console);

/* Looks again for X servers. Nothing announces one, so call this when a grab may be near. */
void console_search_for_x(struct console *console);
