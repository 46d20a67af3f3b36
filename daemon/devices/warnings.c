#include "daemon/devices/warnings.h"

#include <stdarg.h>
#include <stdio.h>

#include "daemon/log.h"
#include "protocol/utf8.h"

static size_t find(const struct warnings *warnings, const char *subject)
{
	size_t i = 0;

	while (i < warnings->count && strcmp(warnings->list[i].subject, subject) != 0)
		i++;
	return i;
}

void warnings_set(struct warnings *warnings, const char *subject, const char *format, ...)
{
	struct warning warning;
	char raw[sizeof(warning.text)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(raw, sizeof(raw), format, arguments);
	va_end(arguments);
	snprintf(warning.subject, sizeof(warning.subject), "%s", subject);
	utf8_sanitize(warning.text, sizeof(warning.text), raw);

	size_t place = find(warnings, warning.subject);

	if (place < warnings->count && strcmp(warnings->list[place].text, warning.text) == 0)
		return;

	struct warning *list =
		array_grow(warnings->list, warnings->count, &warnings->capacity, sizeof(*list));

	if (list) {
		list[place] = warning;
		warnings->list = list;
		warnings->count += place == warnings->count;
	}
	log_warning("%s", warning.text);
	if (warnings->tell)
		warnings->tell(warnings->data, warning.text);
}

void warnings_clear(struct warnings *warnings, const char *subject)
{
	size_t place = find(warnings, subject);

	if (place < warnings->count)
		array_remove(warnings->list, &warnings->count, place, sizeof(*warnings->list));
}

void warnings_finish(struct warnings *warnings)
{
	free(warnings->list);
}
