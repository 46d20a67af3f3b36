#include "daemon/base/messages.h"

#include <stdio.h>

#include "common/utf8.h"

void messages_add(struct messages *messages, const char *format, ...)
{
	va_list arguments;

	messages->total++;
	if (messages->count == MAX_MESSAGES) {
		snprintf(messages->list[MAX_MESSAGES - 1], sizeof(*messages->list),
			 "%zu more faults are not listed", messages->total - MAX_MESSAGES + 1);
		return;
	}

	void *list = array_grow(messages->list, messages->count, &messages->capacity,
				sizeof(*messages->list));

	if (!list)
		return;
	messages->list = list;
	va_start(arguments, format);
	utf8_format(messages->list[messages->count++], sizeof(*messages->list), format, arguments);
	va_end(arguments);
}

void messages_finish(struct messages *messages)
{
	free(messages->list);
	*messages = (struct messages){ 0 };
}
