#include "libclient/base/error.h"

#include <tact.h>

#include "common/utf8.h"

static _Thread_local char message[MESSAGE_SIZE];

int fail(int code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	utf8_format(message, sizeof(message), format, arguments);
	va_end(arguments);
	return code;
}

const char *tact_error(void)
{
	return message;
}
