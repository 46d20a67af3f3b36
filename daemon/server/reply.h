/* Answers on a client's socket. A client that does not read them only misses them. */
#pragma once

#include "protocol/request.h"

/* Closes the descriptors, if there are any. */
void reply_send(int fd, uint32_t client, const int *fds, size_t fd_count);
void reply_send_error(int fd, int error, const char *text);
