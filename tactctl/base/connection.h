/* How subcommands talk to the daemon. Each prints the cause of a failure. */
#pragma once

#include "tactctl/base/cli.h"

/* A control connection without the seat, which the daemon has answered, or NULL. */
struct tact *connection_open(const char *name);

/* Waits until the daemon has applied every request. Any warning from it is a failure. */
int connection_confirm(struct tact *tact);

/* Sleeps until an update has something new, or the subcommand should stop. */
void connection_wait(struct tact *tact);

/* Returns how many there were. */
size_t connection_print_warnings(struct tact *tact);

/* tact_daemon_status(), parsed, or NULL. */
json_object *connection_status(void);

/* The same, with no wait for the daemon to read the batteries again. */
json_object *connection_status_at_once(void);

/* The same, but it prints nothing, for a full screen. tact_error() has the cause. */
json_object *connection_status_quietly(void);

static inline void connection_close(struct tact **tact)
{
	tact_disconnect(*tact);
}
