/* Answers on a client's socket. A client that does not read them only misses them. */
#pragma once

#include "protocol/request.h"

/* Sends the descriptors of the ring and the cursor, and closes them. */
void reply_send_welcome(int fd, uint32_t client, const int fds[2]);

/* Says that a query succeeded. "answer" is a descriptor to send and close, or -1. */
void reply_send_answer(int fd, int answer);

void reply_send_error(int fd, int error, const char *text);
