#include "libclient/backend/socket.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/init-system.h"
#include "common/util.h"
#include "libclient/base/error.h"
#include "protocol/address.h"

static int connect_to(const struct sockaddr_un *address)
{
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	if (fd < 0)
		return -errno;
	if (connect(fd, (const struct sockaddr *)address, sizeof(*address)) == 0)
		return fd;

	int error = -errno;

	close(fd);
	return error;
}

static const char *explain(int error, bool control)
{
	if (control && access(RUN_FOLDER, F_OK) == 0)
		return "a program under \"tactctl run\" may not use the control socket";
	switch (error) {
	case -ENOENT:
	case -ECONNREFUSED:
		if (socket_is_chosen())
			return "it is not running; start it with the same TACT_SOCKET, or unset that";
		if (!init_is_systemd())
			return "it is not running; start \"tactd\"";
		return "it is not running; start it with \"systemctl --user start tactd.socket\"";
	case -EACCES:
		return "permission denied; add this user to the socket's group";
	case -EAGAIN:
		return "it is not accepting connections";
	case -EMFILE:
	case -ENFILE:
		return "this process has no descriptors left";
	default:
		return "that is not its socket";
	}
}

int socket_connect(bool control, char *cause, size_t size)
{
	struct sockaddr_un addresses[MAX_ADDRESSES];
	int count = socket_addresses(addresses, control), error = 0;

	if (count < 0) {
		snprintf(cause, size, "the path of tactd's socket is past the limit of %zu bytes",
			 sizeof(addresses[0].sun_path) - 1);
		return count;
	}
	for (int i = 0; i < count; i++) {
		int fd = connect_to(&addresses[i]);

		if (fd >= 0)
			return fd;

		/* The error of a socket that exists says more than that of one that is missing. */
		if (i == 0 || (error == -ENOENT && fd != -ENOENT)) {
			error = fd;
			snprintf(cause, size, "cannot reach tactd at %s: %s", addresses[i].sun_path,
				 explain(error, control));
		}
	}
	return error;
}

void socket_close_fds(int fds[MAX_REPLY_FDS])
{
	for (size_t i = 0; i < MAX_REPLY_FDS; i++)
		if (fds[i] >= 0)
			close(fds[i]);
}

enum received socket_receive(int fd, struct reply *reply, int fds[MAX_REPLY_FDS])
{
	alignas(struct cmsghdr) char rights[CMSG_SPACE(MAX_REPLY_FDS * sizeof(int))];
	struct msghdr message = {
		.msg_iov = &(struct iovec){ reply, sizeof(*reply) },
		.msg_iovlen = 1,
		.msg_control = rights,
		.msg_controllen = sizeof(rights),
	};
	ssize_t size;

	/* The kernel gives a reset before the daemon's last message, which can still be read. */
	do
		size = recvmsg(fd, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
	while (size < 0 && (errno == ECONNRESET || errno == EINTR));
	if (size <= 0)
		return size < 0 && errno == EAGAIN ? RECEIVED_NOTHING : RECEIVED_HANGUP;

	const struct cmsghdr *header = CMSG_FIRSTHDR(&message);

	fds[0] = fds[1] = -1;
	if (header && header->cmsg_type == SCM_RIGHTS)
		memcpy(fds, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
	if ((size_t)size >= sizeof(*reply) && reply->magic == PROTOCOL_MAGIC) {
		reply->text[sizeof(reply->text) - 1] = '\0';
		return RECEIVED_REPLY;
	}
	socket_close_fds(fds);
	return size == 1 ? RECEIVED_WAKE : RECEIVED_HANGUP;
}

/* ---- Queries --------------------------------------------------------------------------------- */

#define TIMEOUT_MS 5000

static int read_all(int fd, char **text)
{
	struct stat file;

	if (fstat(fd, &file) < 0)
		return fail(-EPROTO, "tactd's answer has no status in it");
	*text = calloc((size_t)file.st_size + 1, 1);
	if (*text && pread(fd, *text, (size_t)file.st_size, 0) == file.st_size)
		return 0;
	free(*text);
	*text = NULL;
	return fail(-ENOMEM, "cannot read tactd's status: out of memory");
}

static int ask(int fd, enum query query, char **json)
{
	struct request_query request = { { .type = REQUEST_QUERY }, PROTOCOL_MAGIC, query };
	struct pollfd answer = { .fd = fd, .events = POLLIN };
	struct reply reply;
	int fds[MAX_REPLY_FDS], ready;

	/* If this fails, the daemon has hung up, and its last message says why. */
	send(fd, &request, sizeof(request), MSG_NOSIGNAL);
	do
		ready = poll(&answer, 1, TIMEOUT_MS);
	while (ready < 0 && errno == EINTR);
	if (ready <= 0)
		return fail(-ETIMEDOUT, "tactd did not answer within five seconds");
	if (socket_receive(fd, &reply, fds) != RECEIVED_REPLY)
		return fail(-ECONNRESET, "tactd hung up without an answer");

	int error = 0;

	if (reply.error)
		error = fail(-(int)(reply.error % 4096), "%s", reply.text);
	else if (json)
		error = read_all(fds[0], json);
	socket_close_fds(fds);
	return error;
}

int query_daemon(enum query query, char **json)
{
	char cause[MESSAGE_SIZE];
	int fd = socket_connect(true, cause, sizeof(cause));

	if (fd < 0)
		return fail(fd, "%s", cause);

	int error = ask(fd, query, json);

	close(fd);
	return error;
}

int tact_daemon_status(char **json)
{
	*json = NULL;
	return query_daemon(QUERY_STATUS, json);
}
