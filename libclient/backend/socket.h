/* Connects to the daemon's socket and reads its replies. Only a query blocks. */
#pragma once

#include "protocol/request.h"

#define MAX_REPLY_FDS 2

/* Returns a connected descriptor, or a negative errno with a message for the user in "cause". */
int socket_connect(bool control, char *cause, size_t size);

enum received { RECEIVED_NOTHING, RECEIVED_WAKE, RECEIVED_REPLY, RECEIVED_HANGUP };

/* The caller closes the descriptors that came with a reply. Unused places in "fds" are -1. */
enum received socket_receive(int fd, struct reply *reply, int fds[MAX_REPLY_FDS]);
void socket_close_fds(int fds[MAX_REPLY_FDS]);

/*
 * Asks the daemon one thing, on a control connection of its own, and waits for the answer. "json" is
 * for QUERY_STATUS, and NULL otherwise. tact_error() has the cause of a failure.
 */
int query_daemon(enum query query, char **json);
