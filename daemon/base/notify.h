/*
 * Talks to whoever started tactd, as sd_notify(3) describes. That is one datagram and a few variables,
 * which supervisors other than systemd use too, so it needs no library.
 */
#pragma once

#include "daemon/base/event-loop.h"

/* Sends a text such as "READY=1" to $NOTIFY_SOCKET, if that is set. */
void notify(const char *state);

/* The same with up to two descriptors, for it to store. */
void notify_with_fds(const char *state, const int *fds, size_t count);

#define MAX_INHERITED_FDS 512

/* Listening sockets, and descriptors that an earlier daemon stored. */
struct inherited_fds {
	struct inherited_fd {
		int fd;
		char name[28];
	} items[MAX_INHERITED_FDS];
	size_t count;
};

/* Reads $LISTEN_FDS and its like, as sd_listen_fds(3) describes them. */
void inherited_fds_read(struct inherited_fds *inherited);

/* Shows that the loop still turns, as often as $WATCHDOG_USEC asks. */
struct watchdog {
	struct loop_timer timer;
	uint64_t interval_us;
};

/* Zero, also if no watchdog is asked for, or a negative errno. Stopping accepts all zeros. */
int watchdog_start(struct watchdog *watchdog, struct loop *loop);
void watchdog_stop(struct watchdog *watchdog);
