#include "daemon/base/notify.h"

#include <assert.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "common/clock.h"
#include "common/file.h"

void notify_with_fds(const char *state, const int *fds, size_t count)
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

	alignas(struct cmsghdr) char control[CMSG_SPACE(2 * sizeof(int))] = { 0 };
	struct cmsghdr *rights = (struct cmsghdr *)control;
	struct msghdr message = {
		.msg_name = &address,
		.msg_namelen = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length),
		.msg_iov = &(struct iovec){ (void *)state, strlen(state) },
		.msg_iovlen = 1,
		.msg_control = count ? control : NULL,
		.msg_controllen = count ? CMSG_SPACE(count * sizeof(int)) : 0,
	};

	assert(count <= 2);
	rights->cmsg_len = CMSG_LEN(count * sizeof(int));
	rights->cmsg_level = SOL_SOCKET;
	rights->cmsg_type = SCM_RIGHTS;
	if (count)
		memcpy(CMSG_DATA(rights), fds, count * sizeof(int));
	if (fd >= 0)
		sendmsg(fd, &message, MSG_NOSIGNAL);
}

void notify(const char *state)
{
	notify_with_fds(state, NULL, 0);
}

void inherited_fds_read(struct inherited_fds *inherited)
{
	const char *pid = getenv("LISTEN_PID"), *count = getenv("LISTEN_FDS");
	const char *names = getenv("LISTEN_FDNAMES");
	bool are_ours = pid && count && strtol(pid, NULL, 10) == getpid();
	size_t total = are_ours ? strtoul(count, NULL, 10) : 0;

	inherited->count = MIN(total, MAX_INHERITED_FDS);
	for (size_t i = 0; i < inherited->count; i++) {
		struct inherited_fd *item = &inherited->items[i];
		size_t length = names ? strcspn(names, ":") : 0;

		item->fd = STDERR_FILENO + 1 + (int)i;
		fcntl(item->fd, F_SETFD, FD_CLOEXEC);
		snprintf(item->name, sizeof(item->name), "%.*s", (int)length, names ? names : "");
		names = names && names[length] ? names + length + 1 : NULL;
	}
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
