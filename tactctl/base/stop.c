#include "tactctl/base/stop.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/clock.h"

#define MAX_GRACE_S 10

static volatile sig_atomic_t stopping, grace_s;
static int stop_fd = -1, watched_output = -1, other_output = -1;

static void request_stop(UNUSED int signal_number)
{
	int saved_errno = errno;

	if (!stopping)
		alarm(1);
	stopping = true;
	eventfd_write(stop_fd, 1);
	errno = saved_errno;
}

static bool is_full(int fd)
{
	return fd >= 0 && poll(&(struct pollfd){ fd, POLLOUT }, 1, 0) == 0;
}

/* Runs each second after a stop was requested, until the process has ended. */
static void check_progress(UNUSED int signal_number)
{
	if (++grace_s == MAX_GRACE_S || is_full(STDOUT_FILENO) || is_full(STDERR_FILENO) ||
	    is_full(other_output))
		_exit(EXIT_FAILURE);
	alarm(1);
}

void stop_catch_signals(void)
{
	struct sigaction stop = { .sa_handler = request_stop, .sa_flags = SA_RESTART };
	struct sigaction check = { .sa_handler = check_progress, .sa_flags = SA_RESTART };

	stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	sigaction(SIGALRM, &check, NULL);
	sigaction(SIGINT, &stop, NULL);
	sigaction(SIGTERM, &stop, NULL);
}

void stop_with_reader(void)
{
	watched_output = STDOUT_FILENO;
}

void stop_add_output(int fd)
{
	other_output = fd;
}

bool stop_requested(void)
{
	return stopping;
}

void stop_sleep(int fd, uint64_t timeout_us)
{
	/* With no events asked for, poll() reports only that the other end has closed. */
	struct pollfd fds[] = { { watched_output, 0 }, { stop_fd, POLLIN }, { fd, POLLIN } };
	struct timespec timeout = timespec_from_us(timeout_us == NEVER ? 0 : timeout_us);

	if (ppoll(fds, LENGTH(fds), timeout_us == NEVER ? NULL : &timeout, NULL) > 0 &&
	    fds[0].revents)
		request_stop(0);
}
