#include "tests/support/daemon.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/scratch.h"

#define MAX_ARGUMENTS 16

static pid_t running;

void daemon_set_environment(void)
{
	setenv("TACT_SOCKET", scratch_path("seat0"), true);
	setenv("XDG_CONFIG_HOME", scratch_path("config"), true);
	setenv("XDG_STATE_HOME", scratch_path("state"), true);
	setenv("XKB_DEFAULT_LAYOUT", "us", true);
	unsetenv("STATE_DIRECTORY");
	unsetenv("RUNTIME_DIRECTORY");
}

/* The daemon says that it is ready here, as it would to systemd. */
static int open_notify_socket(struct sockaddr_un *address)
{
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	snprintf(address->sun_path, sizeof(address->sun_path), "%s", scratch_path("notify"));
	unlink(address->sun_path);
	assert_int_equal(bind(fd, (struct sockaddr *)address, sizeof(*address)), 0);
	return fd;
}

pid_t daemon_start(const char *argument, ...)
{
	const char *argv[MAX_ARGUMENTS] = { TACTD, "--no-devices" };
	struct sockaddr_un address;
	struct pollfd ready = { .fd = open_notify_socket(&address), .events = POLLIN };
	int log = open(scratch_path("tactd.log"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	va_list rest;

	va_start(rest, argument);
	for (size_t i = 2; argument && i + 1 < MAX_ARGUMENTS; argument = va_arg(rest, const char *))
		argv[i++] = argument;
	va_end(rest);

	daemon_kill(SIGKILL);
	daemon_set_environment();
	running = fork();
	assert_true(running >= 0);
	if (running == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		dup2(log, STDERR_FILENO);
		setenv("NOTIFY_SOCKET", address.sun_path, true);
		execv(argv[0], (char *const *)argv);
		_exit(127);
	}
	close(log);
	if (poll(&ready, 1, TEST_TIMEOUT_MS) != 1)
		fail_msg("tactd did not start: %s", daemon_log());
	close(ready.fd);
	return running;
}

int daemon_kill(int signal)
{
	int status = 0;

	if (running > 0) {
		kill(running, signal);
		waitpid(running, &status, 0);
	}
	running = 0;
	return status;
}

int daemon_stop(void)
{
	int status = daemon_kill(SIGTERM);

	if (status)
		print_error("tactd ended with status %#x:\n%s\n", (unsigned)status, daemon_log());
	return status;
}

const char *daemon_log(void)
{
	return read_text(scratch_path("tactd.log"));
}

pid_t daemon_pid(void)
{
	return running;
}
