/*
 * Before version 11, weston has no libseat, and outside a login session it starts only as root or
 * under its own launcher. The sandbox's first process stands in for that: it opens devices for
 * weston, and hands the screen over when the terminal changes.
 */
#pragma once

#include <signal.h>

#include "tactctl/run/console.h"

#define WESTON_LEAVE_SIGNAL SIGUSR1
#define WESTON_RETURN_SIGNAL SIGUSR2

struct weston {
	int socket; /* -1 if it was not offered, or is closed */
	int screen; /* the first display that weston opened, or -1 */
	int terminal;
	int offered[2]; /* the socket's other end, and the terminal again */
};

#define NO_WESTON ((struct weston){ -1, -1, -1, { -1, -1 } })

/* A program that is started between these two inherits the means to ask. */
void weston_begin_offer(struct weston *weston, const struct console *console);
void weston_end_offer(const struct weston *weston);

/* Call it when the socket is readable. */
void weston_serve(struct weston *weston);

void weston_follow_signal(const struct weston *weston, int signal);
