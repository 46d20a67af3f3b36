/* A list of messages for the user, such as the faults of a file. */
#pragma once

#include "common/util.h"

#define MAX_MESSAGES 100

/* All zeros is empty. */
struct messages {
	char (*list)[440];
	size_t count, capacity;
	size_t total; /* more than count if there was no room for some */
};

/* Past the limit, the last message says how many more there were. */
PRINTF(2, 3) void messages_add(struct messages *messages, const char *format, ...);
void messages_finish(struct messages *messages);
