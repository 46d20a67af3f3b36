#include "libclient/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <tact.h>

#include "protocol/utf8.h"

static _Thread_local char message[MESSAGE_SIZE];

int fail(int code, const char *format, ...)
{
	char raw[MESSAGE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(raw, sizeof(raw), format, arguments);
	va_end(arguments);
	utf8_sanitize(message, sizeof(message), raw);
	return code;
}

const char *tact_error(void)
{
	return message;
}
