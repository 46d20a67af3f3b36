#include "daemon/server/sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "protocol/address.h"

static int complain(const char *path, const char *what)
{
	int error = errno;

	log_error("%s: %s: %s", path, what, strerror(error));
	return -error;
}

static int socket_option(int fd, int name)
{
	int value = 0;

	getsockopt(fd, SOL_SOCKET, name, &value, &(socklen_t){ sizeof(value) });
	return value;
}

static int inherit(struct sockets *sockets, int fd)
{
	struct sockaddr_un address = { 0 };
	socklen_t length = sizeof(address) - 1;

	if (socket_option(fd, SO_DOMAIN) != AF_UNIX ||
	    socket_option(fd, SO_TYPE) != SOCK_SEQPACKET || !socket_option(fd, SO_ACCEPTCONN) ||
	    getsockname(fd, (struct sockaddr *)&address, &length) < 0) {
		log_error("descriptor %d is not a listening SOCK_SEQPACKET socket; "
			  "the socket unit needs ListenSequentialPacket=",
			  fd);
		return -EINVAL;
	}

	const char *dash = strrchr(address.sun_path, '-');
	struct listener_socket *socket = &sockets->listeners[dash && !strcmp(dash, CONTROL_SUFFIX)];

	if (socket->fd >= 0) {
		log_error("%s: only one socket of each kind can be used", address.sun_path);
		return -EINVAL;
	}
	socket->fd = fd;
	memcpy(socket->path, address.sun_path, sizeof(socket->path));
	return fcntl(fd, F_SETFL, O_NONBLOCK) < 0 ? complain(socket->path, "cannot use it") : 0;
}

/* A socket that nobody listens on was left by a killed daemon. */
static int remove_if_stale(const struct sockaddr_un *address)
{
	const char *path = address->sun_path;
	struct stat file;

	if (lstat(path, &file) < 0)
		return 0;
	if (!S_ISSOCK(file.st_mode)) {
		log_error("%s is not a socket; remove it, or set TACT_SOCKET to another path",
			  path);
		return -EEXIST;
	}

	int probe = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	bool stale = connect(probe, (const struct sockaddr *)address, sizeof(*address)) < 0 &&
		     errno == ECONNREFUSED;

	close(probe);
	if (!stale) {
		log_error("%s is in use: another tactd is already running there", path);
		return -EADDRINUSE;
	}
	return unlink(path) < 0 ? complain(path, "cannot remove the stale socket") : 0;
}

static int find_address(enum socket_kind kind, struct sockaddr_un *address)
{
	struct sockaddr_un addresses[MAX_ADDRESSES];

	if (socket_addresses(addresses, kind == SOCKET_CONTROL) < 0) {
		log_error(
			"the socket's path is past the limit of %zu bytes; set TACT_SOCKET to a shorter one",
			sizeof(address->sun_path) - sizeof(CONTROL_SUFFIX));
		return -ENAMETOOLONG;
	}
	*address = addresses[0];
	return 0;
}

/*
 * Two daemons that start together could both find the socket stale. The lock lets only one go on.
 */
static int lock_path(struct sockets *sockets, const struct sockaddr_un *address)
{
	char path[sizeof(address->sun_path) + sizeof(".lock")];

	snprintf(path, sizeof(path), "%s", address->sun_path);
	mkdir(dirname(path), 0750);
	snprintf(path, sizeof(path), "%s.lock", address->sun_path);
	sockets->lock_fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (sockets->lock_fd < 0)
		return complain(address->sun_path,
				"cannot make a socket there; set TACT_SOCKET to another path");
	if (flock(sockets->lock_fd, LOCK_EX | LOCK_NB) == 0)
		return 0;
	log_error("%s is in use: another tactd is already running there", address->sun_path);
	return -EADDRINUSE;
}

void sockets_init(struct sockets *sockets)
{
	*sockets = (struct sockets){
		.listeners = { { .fd = -1 }, { .fd = -1 } },
		.lock_fd = -1,
		.spare_fd = -1,
	};
}

int sockets_acquire(struct sockets *sockets, const struct inherited_fds *inherited)
{
	int result = 0;

	for (size_t i = 0; i < inherited->count && result >= 0; i++)
		result = inherit(sockets, inherited->items[i].fd);
	for (enum socket_kind kind = 0;
	     !inherited->count && kind < SOCKET_KIND_COUNT && result >= 0; kind++) {
		struct sockaddr_un address;

		result = find_address(kind, &address);
		if (result >= 0 && kind == SOCKET_ORDINARY)
			result = lock_path(sockets, &address);
		if (result >= 0)
			result = remove_if_stale(&address);
		if (result >= 0) {
			memcpy(sockets->listeners[kind].path, address.sun_path,
			       sizeof(address.sun_path));
			sockets->listeners[kind].owned = true;
		}
	}
	return result;
}

static int make_socket(struct listener_socket *listener, mode_t mode)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	memcpy(address.sun_path, listener->path, sizeof(address.sun_path));
	listener->fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	/* Nobody can connect before listen(), so the mode is in place in time. */
	if (listener->fd < 0 ||
	    bind(listener->fd, (struct sockaddr *)&address, sizeof(address)) < 0 ||
	    chmod(listener->path, mode) < 0 || listen(listener->fd, SOMAXCONN) < 0)
		return complain(listener->path, "cannot listen");
	return 0;
}

static int take_spare(void)
{
	return open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static void on_connection(struct loop_watch *watch)
{
	struct sockets *sockets = CONTAINER_OF(watch, struct listener_socket, watch)->sockets;
	int listening = watch->fd;
	enum socket_kind kind = listening == sockets->listeners[SOCKET_CONTROL].fd ?
					SOCKET_CONTROL :
					SOCKET_ORDINARY;
	int fd = accept4(listening, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

	if (fd >= 0) {
		sockets->accepted(sockets->data, fd, kind, false);
	} else if (errno == EMFILE || errno == ENFILE) {
		/* Left in the queue, the client would wait for ever and the loop would spin. */
		close(sockets->spare_fd);
		fd = accept4(listening, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
		if (fd >= 0)
			sockets->accepted(sockets->data, fd, kind, true);
		sockets->spare_fd = take_spare();
	}
}

int sockets_listen(struct sockets *sockets, struct loop *loop, socket_accept_handler *accepted,
		   void *data)
{
	static const mode_t modes[SOCKET_KIND_COUNT] = {
		[SOCKET_ORDINARY] = 0660, [SOCKET_CONTROL] = 0600
	};

	sockets->accepted = accepted;
	sockets->data = data;

	/* The ordinary socket comes last, since that is the one that scripts wait for. */
	for (size_t kind = SOCKET_KIND_COUNT; kind-- > 0;) {
		struct listener_socket *listener = &sockets->listeners[kind];
		int result = listener->owned ? make_socket(listener, modes[kind]) : 0;

		if (result < 0)
			return result;
		listener->sockets = sockets;
		if (listener->fd >= 0)
			result = loop_watch_init(&listener->watch, loop, listener->fd,
						 LOOP_READABLE, on_connection);
		errno = -result;
		if (result < 0)
			return complain(listener->path, "cannot watch it");
	}
	sockets->spare_fd = take_spare();
	return 0;
}

void sockets_close(struct sockets *sockets)
{
	for (enum socket_kind kind = 0; kind < SOCKET_KIND_COUNT; kind++) {
		struct listener_socket *listener = &sockets->listeners[kind];

		loop_watch_finish(&listener->watch);
		if (listener->fd < 0)
			continue;
		if (listener->owned)
			unlink(listener->path);
		close(listener->fd);
	}
	if (sockets->spare_fd >= 0)
		close(sockets->spare_fd);
	if (sockets->lock_fd >= 0)
		close(sockets->lock_fd);
}
