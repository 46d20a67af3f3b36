/* Reaching the daemon's socket, and reading what it answers. Nothing here blocks. */
#pragma once

#include "protocol/request.h"

#define MAX_REPLY_FDS 2

/* A connected descriptor, or a negative errno, and then "cause" has the cause and the cure. */
int dial(bool control, char *cause, size_t size);

enum received { RECEIVED_NOTHING, RECEIVED_WAKE, RECEIVED_REPLY, RECEIVED_HANGUP };

/* The descriptors of a reply are the caller's to close; those that it lacks are -1. */
enum received dial_receive(int fd, struct reply *reply, int fds[MAX_REPLY_FDS]);
void dial_close_fds(int fds[MAX_REPLY_FDS]);
