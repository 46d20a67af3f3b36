#include "libclient/base/error.h"

#include <errno.h>
#include <tact.h>

#include "common/utf8.h"

int fail(int code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	utf8_format((char *)tact_error(), MESSAGE_SIZE, format, arguments);
	va_end(arguments);
	errno = -code; /* for the Python package, where a call returns only NULL or an id of 0 */
	return code;
}

#define FIRST_CAPACITY ((size_t)32 * 1024)
#define MAX_CAPACITY ((size_t)1024 * 1024)

bool warnings_init(struct warnings *warnings)
{
	warnings->capacity = FIRST_CAPACITY;
	warnings->texts = malloc(warnings->capacity);
	return warnings->texts;
}

void warnings_finish(struct warnings *warnings)
{
	free(warnings->texts);
}

void warnings_make_room(struct warnings *warnings)
{
	if (warnings->size < warnings->capacity / 2 || warnings->capacity >= MAX_CAPACITY)
		return;

	char *texts = realloc(warnings->texts, 2 * warnings->capacity);

	if (texts) {
		warnings->texts = texts;
		warnings->capacity *= 2;
	}
}

void warnings_add(struct warnings *warnings, const char *format, ...)
{
	char *text = warnings->texts + warnings->size;
	va_list arguments;

	if (warnings->capacity - warnings->size < MESSAGE_SIZE)
		return;
	va_start(arguments, format);
	utf8_format(text, MESSAGE_SIZE, format, arguments);
	va_end(arguments);
	warnings->size += strlen(text) + 1;
}

const char *warnings_take(struct warnings *warnings)
{
	if (!warnings->size)
		return NULL;

	size_t size = strlen(warnings->texts) + 1;

	memcpy(warnings->taken, warnings->texts, size);
	warnings->size -= size;
	memmove(warnings->texts, warnings->texts + size, warnings->size);
	return warnings->taken;
}
