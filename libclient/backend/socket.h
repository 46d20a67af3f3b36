/* Connects to the daemon's socket and reads its replies. Nothing here blocks. */
#pragma once

#include "protocol/request.h"

#define MAX_REPLY_FDS 2

/* Returns a connected descriptor, or a negative errno with a message for the user in "cause". */
int socket_connect(bool control, char *cause, size_t size);

enum received { RECEIVED_NOTHING, RECEIVED_WAKE, RECEIVED_REPLY, RECEIVED_HANGUP };

/*
 * A reply that is not a version 2 welcome reads as one with no features. The caller closes the
 * descriptors that came with it. Unused places in "fds" are -1.
 */
enum received socket_receive(int fd, struct reply_welcome *reply, int fds[MAX_REPLY_FDS]);
void socket_close_fds(int fds[MAX_REPLY_FDS]);
