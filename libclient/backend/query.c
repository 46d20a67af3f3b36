#include "libclient/backend/query.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libclient/backend/socket.h"
#include "libclient/base/error.h"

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
	struct reply_welcome received;
	int fds[MAX_REPLY_FDS], ready;

	/* If this fails, the daemon has hung up, and its last message says why. */
	send(fd, &request, sizeof(request), MSG_NOSIGNAL);
	do
		ready = poll(&answer, 1, TIMEOUT_MS);
	while (ready < 0 && errno == EINTR);
	if (ready <= 0)
		return fail(-ETIMEDOUT, "tactd did not answer within five seconds");
	if (socket_receive(fd, &received, fds) != RECEIVED_REPLY)
		return fail(-ECONNRESET, "tactd hung up without an answer");

	const struct reply *reply = &received.reply;
	int error = 0;

	if (reply->error)
		error = fail(-(int)(reply->error % 4096), "%s", reply->text);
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
