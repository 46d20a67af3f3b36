#include "daemon/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <systemd/sd-daemon.h>

#include "protocol/utf8.h"

PRINTF(3, 0)
static void log_line(const char *priority, const char *label, const char *format, va_list arguments)
{
	char raw[1024], line[sizeof(raw)];

	vsnprintf(raw, sizeof(raw), format, arguments);
	utf8_sanitize(line, sizeof(line), raw);
	fprintf(stderr, "%s%s%s\n", getenv("JOURNAL_STREAM") ? priority : "tactd: ", label, line);
}

void log_info(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	log_line(SD_INFO, "", format, arguments);
	va_end(arguments);
}

void log_warning(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	log_line(SD_WARNING, "warning: ", format, arguments);
	va_end(arguments);
}

void log_error(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	log_line(SD_ERR, "error: ", format, arguments);
	va_end(arguments);
}
