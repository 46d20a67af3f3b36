#include "daemon/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/utf8.h"

bool log_verbose;

/* While the writer runs, lines wait for it in this pipe. */
static int waiting[2] = { -1, -1 };
static pthread_t writer;
static unsigned long dropped;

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

/* A line is shorter than PIPE_BUF, so the pipe takes all of it or none. */
static bool put_line(const char *priority, const char *label, const char *text)
{
	char line[1100];
	int length = snprintf(line, sizeof(line), "%s%s%s\n",
			      stderr_is_journal() ? priority : "tactd: ", label, text);

	return write(waiting[1] < 0 ? STDERR_FILENO : waiting[1], line, (size_t)length) == length;
}

void log_line(const char *priority, const char *label, const char *format, ...)
{
	char text[1024];
	va_list arguments;

	if (dropped) {
		snprintf(text, sizeof(text), "%lu lines were dropped while the log was blocked",
			 dropped);
		dropped = put_line("<4>", "warning: ", text) ? 0 : dropped;
	}
	va_start(arguments, format);
	utf8_format(text, sizeof(text), format, arguments);
	va_end(arguments);
	if (dropped || !put_line(priority, label, text))
		dropped++;
}

static void write_all(const char *text, size_t size)
{
	while (size > 0) {
		ssize_t count = write(STDERR_FILENO, text, size);

		if (count < 0 && errno != EAGAIN && errno != EINTR)
			return;
		if (count < 0)
			poll(&(struct pollfd){ .fd = STDERR_FILENO, .events = POLLOUT }, 1, -1);
		text += MAX(count, 0);
		size -= (size_t)MAX(count, 0);
	}
}

static void *copy_to_stderr(UNUSED void *data)
{
	char text[4096];

	for (ssize_t size; (size = read(waiting[0], text, sizeof(text))) > 0;)
		write_all(text, (size_t)size);
	return NULL;
}

int log_start_writer(bool also_for_a_file)
{
	struct stat stream;
	int ends[2];

	if (fstat(STDERR_FILENO, &stream) < 0 || (S_ISREG(stream.st_mode) && !also_for_a_file))
		return 0;
	if (pipe2(ends, O_CLOEXEC) < 0 || fcntl(ends[1], F_SETFL, O_NONBLOCK) < 0)
		return -errno;
	waiting[0] = ends[0];

	int error = pthread_create(&writer, NULL, copy_to_stderr, NULL);

	if (!error)
		waiting[1] = ends[1];
	return -error;
}

void log_stop_writer(void)
{
	struct timespec deadline = timespec_from_us(clock_read_us(CLOCK_REALTIME) + US_PER_S);

	if (waiting[1] < 0)
		return;
	close(waiting[1]);
	waiting[1] = -1;
	if (pthread_timedjoin_np(writer, NULL, &deadline) != 0)
		pthread_detach(writer);
}
