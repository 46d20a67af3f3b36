/*
 * The back end that talks to tactd. It connects, notices a death and reconnects, all without
 * blocking:
 *
 *   no socket --connect--> hello sent --reply--> ring mapped --hang-up--> lost
 *       ^                                                                  |
 *       +------------------ the next update cancels what is held ----------+
 */
#include <poll.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/utf8.h"
#include "libclient/api/connection.h"
#include "libclient/backend/socket.h"

#define REFUSED_RETRY_US US_PER_S
#define ROOM_RETRY_MS 10

/* A daemon that has just gone is probably restarting, and holds input back until this client returns. */
#define RESTART_US (2 * US_PER_S)
#define RESTART_RETRY_US (4 * US_PER_MS)

struct remote {
	struct tact tact;
	struct request_hello hello;
	atomic_int socket; /* or -1; changed under the lock */
	int timer;
	uint64_t timer_us;
	uint64_t connect_us; /* when to try to connect again */
	uint64_t eager_until_us; /* until then it tries often */
	uint64_t alive_us; /* when the socket was last seen to be open */
	pid_t pid; /* of the process that connected */
	bool lost; /* the next update must cancel what is held */
	bool refused;
};

static struct remote *remote_of(struct tact *tact)
{
	return (struct remote *)tact;
}

static uint64_t now_us(UNUSED const struct tact *tact)
{
	return clock_now_us();
}

static int send_request(struct tact *tact, const struct request *request, size_t size)
{
	int fd = remote_of(tact)->socket;

	if (fd >= 0 && send(fd, request, size, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0)
		return 0;
	return fd >= 0 && (errno == EAGAIN || errno == ENOBUFS || errno == ENOMEM) ? -EAGAIN :
										     -ENOTCONN;
}

static void await_room(struct tact *tact)
{
	poll(&(struct pollfd){ .fd = remote_of(tact)->socket, .events = POLLOUT }, 1,
	     ROOM_RETRY_MS);
}

static void start_handshake(struct remote *remote, uint64_t time_us)
{
	struct tact *tact = &remote->tact;
	char cause[MESSAGE_SIZE];
	int fd = socket_connect(tact->control, cause, sizeof(cause));

	remote->connect_us =
		time_us + (time_us < remote->eager_until_us ? RESTART_RETRY_US : LIVENESS_US);
	if (fd < 0) {
		session_set_failure(&tact->session, "%s", cause);
		return;
	}
	if (epoll_ctl(tact->fd, EPOLL_CTL_ADD, fd, &(struct epoll_event){ .events = EPOLLIN }) <
	    0) {
		session_set_failure(&tact->session, "cannot watch tactd's socket");
		close(fd);
		return;
	}

	LOCKED(&tact->lock);
	remote->socket = fd;
	remote->pid = getpid();
	session_begin(&tact->session);
	send_request(tact, &remote->hello.header, sizeof(remote->hello));
	desired_send_all(&tact->desired, &tact->frame.pointers);
}

static void *map_shared(int fd, size_t size, int protection)
{
	struct stat file;
	void *memory = MAP_FAILED;

	if (fstat(fd, &file) == 0 && file.st_size >= (off_t)size)
		memory = mmap(NULL, size, protection, MAP_SHARED, fd, 0);
	return memory == MAP_FAILED ? NULL : memory;
}

static void unmap_ring(const struct ring_reader *reader)
{
	if (reader->ring)
		munmap((void *)reader->ring, sizeof(*reader->ring));
	if (reader->cursor)
		munmap(reader->cursor, sizeof(*reader->cursor));
}

static void handle_refusal(struct remote *remote, const char *cause)
{
	struct tact *tact = &remote->tact;
	LOCKED(&tact->lock);

	session_set_failure(&tact->session, "no connection to tactd: %s", cause);
	if (!remote->refused)
		warnings_add(&tact->warnings, "%s", tact->session.failure);
	remote->refused = remote->lost = true;
	remote->connect_us = clock_now_us() + REFUSED_RETRY_US;
}

static void handle_reply(struct remote *remote, const struct reply *reply,
			 const int fds[MAX_REPLY_FDS])
{
	if (reply->error || remote->tact.session.reader.ring) {
		handle_refusal(remote, reply->text);
		return;
	}

	struct ring_reader mapped = {
		.ring = map_shared(fds[0], sizeof(struct ring), PROT_READ),
		.cursor = map_shared(fds[1], sizeof(struct ring_cursor), PROT_READ | PROT_WRITE),
	};

	if (!mapped.ring || !mapped.cursor) {
		unmap_ring(&mapped);
		handle_refusal(remote,
			       "this process has no memory or descriptors left for the ring");
		return;
	}
	session_accept(&remote->tact.session, mapped.ring, mapped.cursor, reply->client);
	remote->refused = false;
}

static void drain_socket(struct remote *remote)
{
	struct tact *tact = &remote->tact;

	while (remote->socket >= 0 && !remote->lost) {
		struct reply reply;
		int fds[MAX_REPLY_FDS];
		enum received received = socket_receive(remote->socket, &reply, fds);

		if (received == RECEIVED_NOTHING)
			break;
		if (received == RECEIVED_REPLY) {
			handle_reply(remote, &reply, fds);
			socket_close_fds(fds);
		} else if (received == RECEIVED_HANGUP) {
			session_set_failure(&tact->session, "tactd has gone away");
			remote->lost = true;
		}
	}
}

static void hang_up(struct remote *remote)
{
	struct tact *tact = &remote->tact;

	/* close() alone would leave it in the epoll set if a forked child still has it open. */
	epoll_ctl(tact->fd, EPOLL_CTL_DEL, remote->socket, NULL);
	close(remote->socket);
	remote->socket = -1;
	unmap_ring(&tact->session.reader);
}

static void handle_disconnect(struct remote *remote)
{
	struct tact *tact = &remote->tact;

	if (tact->session.has_poll && !tact->gap_since_us)
		tact->gap_since_us = MAX(remote->alive_us, tact->session.end_us);
	if (tact->session.has_poll && !remote->refused) {
		remote->connect_us = clock_now_us();
		remote->eager_until_us = remote->connect_us + RESTART_US;
	}
	connection_cancel_all(tact);

	LOCKED(&tact->lock);
	desired_handle_disconnect(&tact->desired, &tact->session);
	hang_up(remote);
	session_end(&tact->session);
	remote->lost = false;
}

/* Connects, reads replies and sends state. It leaves the frame alone, so a wait can call it too. */
static void service_socket(struct remote *remote, uint64_t time_us)
{
	struct tact *tact = &remote->tact;

	if (remote->socket < 0 && time_us >= remote->connect_us)
		start_handshake(remote, time_us);
	drain_socket(remote);
	if (tact->session.reader.ring && !remote->lost)
		remote->alive_us = time_us;
	if (tact->desired.unsent) {
		LOCKED(&tact->lock);
		desired_flush(&tact->desired);
	}
	if (remote->socket < 0)
		tact->service_us = remote->connect_us;
	else
		tact->service_us =
			tact->session.reader.ring && !remote->lost ? time_us + LIVENESS_US : 0;
}

static void service(struct tact *tact, uint64_t time_us)
{
	struct remote *remote = remote_of(tact);

	service_socket(remote, time_us);
	connection_read_ring(tact);
	if (remote->lost)
		handle_disconnect(remote);
}

static bool prepare_wait(struct tact *tact, uint64_t deadline_us)
{
	struct remote *remote = remote_of(tact);
	uint64_t time_us = clock_now_us();

	service_socket(remote, time_us);
	if (remote->lost)
		return false;
	if (remote->socket < 0)
		deadline_us = MIN(deadline_us, remote->connect_us);
	if (tact->desired.unsent)
		deadline_us = MIN(deadline_us, time_us + ROOM_RETRY_MS * US_PER_MS);
	if (deadline_us != remote->timer_us) {
		struct itimerspec when = { .it_value = timespec_from_us(
						   deadline_us == NEVER ? 0 : deadline_us) };

		timerfd_settime(remote->timer, TFD_TIMER_ABSTIME, &when, NULL);
		remote->timer_us = deadline_us;
	}
	if (tact->session.reader.ring)
		ring_request_wake(&tact->session.reader);
	return true;
}

/* A wake-up is quicker straight from the socket than through tact_fd()'s epoll. */
static int sleep_on_socket(struct tact *tact, int timeout_ms)
{
	const struct remote *remote = remote_of(tact);
	struct pollfd wanted[] = { { remote->timer, POLLIN, 0 }, { remote->socket, POLLIN, 0 } };

	return poll(wanted, LENGTH(wanted), timeout_ms);
}

static int sync_with_daemon(struct tact *tact, int timeout_ms)
{
	struct remote *remote = remote_of(tact);
	uint64_t until_us = clock_deadline_us(timeout_ms);
	struct request marker = { .type = REQUEST_SYNC };

	for (bool sent = false;;) {
		service_socket(remote, clock_now_us());
		if (remote->socket < 0 || remote->lost)
			return fail(-ENOTCONN, "%s", tact->session.failure);
		sent = sent || connection_send(tact, &marker, sizeof(marker)) == 0;
		if (sent && tact->session.reader.ring) {
			ring_request_wake(&tact->session.reader);
			if (serial_reached(tact->session.reader.ring->serial, marker.serial))
				return 0;
		}

		/* The daemon neither reads nor applies requests while this client's ring is full. */
		int moved = session_make_room(&tact->session);

		if (moved < 0)
			return moved;

		int remaining_ms = clock_remaining_ms(until_us);
		struct pollfd wanted = { remote->socket, sent ? POLLIN : POLLIN | POLLOUT, 0 };

		if (remaining_ms == 0)
			return fail(-ETIMEDOUT, "tactd did not answer within %d ms", timeout_ms);
		poll(&wanted, 1, remaining_ms);
	}
}

static void destroy(struct tact *tact)
{
	struct remote *remote = remote_of(tact);

	/* A forked child may hold the socket too, and close() alone would leave it the seat. */
	if (remote->socket >= 0 && remote->pid == getpid())
		shutdown(remote->socket, SHUT_RDWR);
	if (remote->socket >= 0)
		close(remote->socket);
	unmap_ring(&tact->session.reader);
	if (remote->timer >= 0)
		close(remote->timer);
	if (tact->fd >= 0)
		close(tact->fd);
	connection_finish(tact);
	free(remote);
}

static const struct backend backend = {
	.now_us = now_us,
	.send = send_request,
	.await_room = await_room,
	.service = service,
	.prepare_wait = prepare_wait,
	.sleep = sleep_on_socket,
	.sync = sync_with_daemon,
	.destroy = destroy,
};

static bool open_descriptors(struct remote *remote)
{
	remote->tact.fd = epoll_create1(EPOLL_CLOEXEC);
	remote->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
	return remote->tact.fd >= 0 && remote->timer >= 0 &&
	       epoll_ctl(remote->tact.fd, EPOLL_CTL_ADD, remote->timer,
			 &(struct epoll_event){ .events = EPOLLIN }) == 0;
}

struct tact *tact_connect(const char *name, uint32_t flags)
{
	if (!name || strlen(name) > TACT_MAX_NAME ||
	    flags & ~((uint32_t)TACT_NO_SEAT | TACT_CONTROL)) {
		errno = -fail(-EINVAL,
			      "a client needs known flags, and a name within the limit of %d bytes",
			      TACT_MAX_NAME);
		return NULL;
	}

	struct remote *remote = calloc(1, sizeof(*remote));

	if (!remote) {
		errno = -fail(-ENOMEM, "out of memory");
		return NULL;
	}
	remote->socket = remote->timer = -1;
	remote->timer_us = NEVER;
	remote->hello = (struct request_hello){
		.header = { .type = REQUEST_HELLO },
		.magic = PROTOCOL_MAGIC,
		.version = PROTOCOL_VERSION,
	};
	utf8_sanitize(remote->hello.name, sizeof(remote->hello.name), name);
	if (!connection_init(&remote->tact, &backend, flags & TACT_CONTROL) ||
	    !open_descriptors(remote)) {
		int error = fail(-errno, "this process has no memory or descriptors left");

		destroy(&remote->tact);
		errno = -error;
		return NULL;
	}
	if (!(flags & TACT_NO_SEAT))
		tact_request_seat(&remote->tact, NULL);
	start_handshake(remote, clock_now_us());
	return &remote->tact;
}
