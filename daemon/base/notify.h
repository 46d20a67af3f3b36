/*
 * Tells whoever started tactd how it is doing, as sd_notify(3) describes. That is one datagram, which
 * supervisors other than systemd read too, so it needs no library.
 */
#pragma once

#include "daemon/base/event-loop.h"

/* Sends a text such as "READY=1" to $NOTIFY_SOCKET, if that is set. */
void notify(const char *state);

/* Shows that the loop still turns, as often as $WATCHDOG_USEC asks. */
struct watchdog {
	struct loop_timer timer;
	uint64_t interval_us;
};

/* Zero, also if no watchdog is asked for, or a negative errno. Stopping accepts all zeros. */
int watchdog_start(struct watchdog *watchdog, struct loop *loop);
void watchdog_stop(struct watchdog *watchdog);
