#include "daemon/base/notify.h"

#include <sys/socket.h>
#include <sys/un.h>

#include "common/clock.h"
#include "common/file.h"

void notify(const char *state)
{
	const char *path = getenv("NOTIFY_SOCKET");
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	size_t length = path ? strlen(path) : 0;

	if (length == 0 || length >= sizeof(address.sun_path))
		return;
	memcpy(address.sun_path, path, length + 1);
	if (path[0] == '@')
		address.sun_path[0] = '\0';

	CLEANUP(close_file) int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (fd >= 0)
		sendto(fd, state, strlen(state), MSG_NOSIGNAL, (struct sockaddr *)&address,
		       (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length));
}

static void answer_watchdog(struct loop_timer *timer)
{
	const struct watchdog *watchdog = CONTAINER_OF(timer, struct watchdog, timer);

	notify("WATCHDOG=1");
	loop_timer_set(timer, clock_now_us() + watchdog->interval_us);
}

int watchdog_start(struct watchdog *watchdog, struct loop *loop)
{
	const char *limit = getenv("WATCHDOG_USEC"), *pid = getenv("WATCHDOG_PID");
	uint64_t limit_us = limit ? strtoull(limit, NULL, 10) : 0;

	if (limit_us == 0 || (pid && strtol(pid, NULL, 10) != getpid()))
		return 0;

	/* Each answer wakes an idle machine, so they are as rare as leaves a margin. */
	watchdog->interval_us = limit_us - limit_us / 4;

	int status = loop_timer_init(&watchdog->timer, loop, answer_watchdog);

	if (status >= 0)
		answer_watchdog(&watchdog->timer);
	return status;
}

void watchdog_stop(struct watchdog *watchdog)
{
	loop_timer_finish(&watchdog->timer);
}
