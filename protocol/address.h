/* Where the daemon listens. */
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
