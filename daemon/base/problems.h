/* What is wrong just now. Each problem has a subject, such as a node, and is warned of once. */
#pragma once

#include "common/util.h"

/* A list of messages for the user, such as the faults of a file. */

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

struct problem {
	char subject[48];
	char text[480];
};

struct problems {
	struct problem *list;
	size_t count, capacity;
	void (*tell)(void *data, const char *text);
	void *data;
};

/* The listener is told each new problem once, after it is logged. It may be NULL. */
void problems_set_listener(struct problems *problems, void (*tell)(void *data, const char *text),
			   void *data);

PRINTF(3, 4)
void problems_set(struct problems *problems, const char *subject, const char *format, ...);
void problems_clear(struct problems *problems, const char *subject);

/* Replaces a family of problems, whose subjects are SUBJECT, SUBJECT:2 and so on. */
void problems_set_all(struct problems *problems, const char *subject,
		      const struct messages *messages, const char *suffix);

/* The text, or NULL. */
const char *problems_find(const struct problems *problems, const char *subject);
void problems_finish(struct problems *problems);
