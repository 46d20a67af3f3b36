/* What is wrong just now. Each warning has a subject, such as a node, and is told once. */
#pragma once

#include "protocol/util.h"

struct warning {
	char subject[48];
	char text[464];
};

struct warnings {
	struct warning *list;
	size_t count, capacity;
	void (*tell)(void *data, const char *text);
	void *data;
};

PRINTF(3, 4)
void warnings_set(struct warnings *warnings, const char *subject, const char *format, ...);
void warnings_clear(struct warnings *warnings, const char *subject);
void warnings_finish(struct warnings *warnings);
