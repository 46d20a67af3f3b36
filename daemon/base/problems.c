#include "daemon/base/problems.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/utf8.h"
#include "daemon/base/log.h"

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

static size_t find(const struct problems *problems, const char *subject)
{
	size_t i = 0;

	while (i < problems->count && strcmp(problems->list[i].subject, subject) != 0)
		i++;
	return i;
}

void problems_set_listener(struct problems *problems, void (*tell)(void *data, const char *text),
			   void *data)
{
	problems->tell = tell;
	problems->data = data;
}

void problems_set(struct problems *problems, const char *subject, const char *format, ...)
{
	struct problem problem;
	va_list arguments;

	va_start(arguments, format);
	utf8_format(problem.text, sizeof(problem.text), format, arguments);
	va_end(arguments);
	snprintf(problem.subject, sizeof(problem.subject), "%s", subject);

	size_t place = find(problems, problem.subject);

	if (place < problems->count && strcmp(problems->list[place].text, problem.text) == 0)
		return;

	struct problem *list =
		array_grow(problems->list, problems->count, &problems->capacity, sizeof(*list));

	if (list) {
		list[place] = problem;
		problems->list = list;
		problems->count += place == problems->count;
	}
	log_warning("%s", problem.text);
	if (problems->tell)
		problems->tell(problems->data, problem.text);
}

void problems_clear(struct problems *problems, const char *subject)
{
	size_t place = find(problems, subject);

	if (place < problems->count)
		array_remove(problems->list, &problems->count, place, sizeof(*problems->list));
}

void problems_set_all(struct problems *problems, const char *subject,
		      const struct messages *messages, const char *suffix)
{
	for (size_t i = 0; i < MAX_MESSAGES; i++) {
		char numbered[sizeof(problems->list->subject)];

		snprintf(numbered, sizeof(numbered), "%s:%zu", subject, i + 1);
		if (i < messages->count)
			problems_set(problems, i ? numbered : subject, "%s%s", messages->list[i],
				     suffix);
		else
			problems_clear(problems, i ? numbered : subject);
	}
}

const char *problems_find(const struct problems *problems, const char *subject)
{
	size_t place = find(problems, subject);

	return place < problems->count ? problems->list[place].text : NULL;
}

void problems_finish(struct problems *problems)
{
	free(problems->list);
}
