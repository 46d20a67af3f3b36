/* What is wrong just now. Each problem has a subject, such as a node, and is warned of once. */
#pragma once

#include "common/util.h"

struct problem {
	char subject[48];
	char text[464];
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

/* The text, or NULL. */
const char *problems_find(const struct problems *problems, const char *subject);
void problems_finish(struct problems *problems);
