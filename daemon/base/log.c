#include "daemon/base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/utf8.h"

bool log_verbose;

/* A shell in a desktop's terminal inherits JOURNAL_STREAM, so check that it names our stderr. */
static bool stderr_is_journal(void)
{
	const char *journal = getenv("JOURNAL_STREAM");
	struct stat stream;
	char name[48];

	if (!journal || fstat(STDERR_FILENO, &stream) < 0)
		return false;
	snprintf(name, sizeof(name), "%ju:%ju", (uintmax_t)stream.st_dev, (uintmax_t)stream.st_ino);
	return strcmp(journal, name) == 0;
}

void log_line(const char *priority, const char *label, const char *format, ...)
{
	char line[1024];
	va_list arguments;

	va_start(arguments, format);
	utf8_format(line, sizeof(line), format, arguments);
	va_end(arguments);
	fprintf(stderr, "%s%s%s\n", stderr_is_journal() ? priority : "tactd: ", label, line);
}
