/* Where the daemon listens, and how it knows what belongs to "tactctl run". */
#pragma once

#include <stdbool.h>
#include <sys/un.h>

#define CONTROL_SUFFIX "-control"
#define MAX_ADDRESSES 2

/*
 * The addresses to try, in order: $TACT_SOCKET alone, or else the user's and then the system's.
 * Returns how many, or -ENAMETOOLONG.
 */
int socket_addresses(struct sockaddr_un addresses[MAX_ADDRESSES], bool control);

/* Whether TACT_SOCKET names the one address, which no unit listens on. */
bool socket_is_chosen(void);

/* Set by whoever keeps tactd's devices open between two daemons: the file in which tactd says it is up. */
#define KEEPER_VARIABLE "TACT_KEEPER_FILE"

/* The phys of run's virtual devices starts with this. */
#define RUN_PHYS_PREFIX "tact/"

/* A process is under run if this is a mount point in its view. */
#define RUN_FOLDER "/dev/tact-run"
