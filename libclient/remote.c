/*
 * The back end that talks to tactd. It connects, notices a death and reconnects, all without
 * blocking:
 *
 *   no socket --dial--> greeted --welcome--> ring mapped --hang-up--> lost --update--> no socket
 */
#include <poll.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/utf8.h"
#include "libclient/context.h"
#include "libclient/dial.h"
#include "libclient/intake.h"

#define LIVENESS_US (50 * US_PER_MS)
#define REFUSED_RETRY_US US_PER_S
#define ROOM_RETRY_MS 10

struct remote {
	struct tact tact;
	struct request_hello hello;
	atomic_int socket; /* or -1; changed under the lock */
	int timer;
	uint64_t timer_us;
	uint64_t dial_us; /* when to try next */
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

static void greet(struct remote *remote, uint64_t time_us)
{
	struct tact *tact = &remote->tact;
	char cause[MESSAGE_SIZE];
	int fd = dial(tact->control, cause, sizeof(cause));

	remote->dial_us = time_us + LIVENESS_US;
	if (fd < 0) {
		utf8_sanitize(tact->absence, sizeof(tact->absence), cause);
		return;
	}
	if (epoll_ctl(tact->fd, EPOLL_CTL_ADD, fd, &(struct epoll_event){ .events = EPOLLIN }) <
	    0) {
		snprintf(tact->absence, sizeof(tact->absence), "cannot watch tactd's socket");
		close(fd);
		return;
	}

	LOCKED(tact);
	remote->socket = fd;
	tact->status = TACT_STATUS_CONNECTING;
	send_request(tact, &remote->hello.header, sizeof(remote->hello));
	wishes_send_all(tact);
}

static void *map_shared(int fd, size_t size, int protection)
{
	struct stat file;
	void *memory = MAP_FAILED;

	if (fstat(fd, &file) == 0 && file.st_size >= (off_t)size)
		memory = mmap(NULL, size, protection, MAP_SHARED, fd, 0);
	return memory == MAP_FAILED ? NULL : memory;
}

static void unmap_ring(struct ring_reader *reader)
{
	if (reader->ring)
		munmap((void *)reader->ring, sizeof(*reader->ring));
	if (reader->cursor)
		munmap(reader->cursor, sizeof(*reader->cursor));
	*reader = (struct ring_reader){ 0 };
}

static void take_refusal(struct remote *remote, const char *cause)
{
	struct tact *tact = &remote->tact;
	char raw[MESSAGE_SIZE];
	LOCKED(tact);

	snprintf(raw, sizeof(raw), "no connection to tactd: %s", cause);
	utf8_sanitize(tact->absence, sizeof(tact->absence), raw);
	if (!remote->refused)
		warnings_add(&tact->warnings, "%s", tact->absence);
	remote->refused = remote->lost = true;
	remote->dial_us = clock_now_us() + REFUSED_RETRY_US;
}

static void take_reply(struct remote *remote, const struct reply *reply,
		       const int fds[MAX_REPLY_FDS])
{
	struct ring_reader *reader = &remote->tact.ring;

	if (reply->error || reader->ring) {
		take_refusal(remote, reply->text);
		return;
	}
	reader->ring = map_shared(fds[0], sizeof(struct ring), PROT_READ);
	reader->cursor = map_shared(fds[1], sizeof(struct ring_cursor), PROT_READ | PROT_WRITE);
	if (!reader->ring || !reader->cursor) {
		unmap_ring(reader);
		take_refusal(remote, "this process has no memory or descriptors left for the ring");
		return;
	}
	remote->tact.client_id = reply->client;
	remote->refused = false;
}

static void drain_socket(struct remote *remote)
{
	struct tact *tact = &remote->tact;

	while (remote->socket >= 0 && !remote->lost) {
		struct reply reply;
		int fds[MAX_REPLY_FDS];
		enum received received = dial_receive(remote->socket, &reply, fds);

		if (received == RECEIVED_NOTHING)
			break;
		if (received == RECEIVED_REPLY) {
			take_reply(remote, &reply, fds);
			dial_close_fds(fds);
		} else if (received == RECEIVED_HANGUP) {
			snprintf(tact->absence, sizeof(tact->absence), "tactd has gone away");
			remote->lost = true;
		}
	}
}

static void hang_up(struct remote *remote)
{
	struct tact *tact = &remote->tact;

	/* By hand, because a forked child may still have the socket open. */
	epoll_ctl(tact->fd, EPOLL_CTL_DEL, remote->socket, NULL);
	close(remote->socket);
	remote->socket = -1;
	unmap_ring(&tact->ring);
}

static void mourn(struct remote *remote)
{
	struct tact *tact = &remote->tact;

	intake_cancel_all(tact);

	LOCKED(tact);
	wishes_remember_daemon(tact);
	contexts_lose_daemon(tact);
	hang_up(remote);
	tact->wishes.unsent = 0;
	tact->last_poll = (struct entry_poll){ 0 };
	tact->status = TACT_STATUS_NO_DAEMON;
	tact->client_id = 0;
	remote->lost = false;
}

/* All upkeep that does not touch the frame, so that it can also be done before a sleep. */
static void tend(struct remote *remote, uint64_t time_us)
{
	struct tact *tact = &remote->tact;

	if (remote->socket < 0 && time_us >= remote->dial_us)
		greet(remote, time_us);
	drain_socket(remote);
	if (tact->wishes.unsent) {
		LOCKED(tact);
		wishes_send(tact, 0);
	}
	if (remote->socket < 0)
		tact->service_us = remote->dial_us;
	else
		tact->service_us = tact->ring.ring && !remote->lost ? time_us + LIVENESS_US : 0;
}

static void service(struct tact *tact, uint64_t time_us)
{
	struct remote *remote = remote_of(tact);
	uint64_t vouched_us = tact->last_poll.end_us + LIVENESS_US;

	/* A fresh poll shows that the daemon lives, and saves the system call. */
	if (time_us < vouched_us && !remote->lost && !tact->wishes.unsent) {
		tact->service_us = MIN(vouched_us, time_us + LIVENESS_US);
		return;
	}
	tend(remote, time_us);
	intake_read(tact);
	if (remote->lost)
		mourn(remote);
}

static bool arm(struct tact *tact, uint64_t by_us)
{
	struct remote *remote = remote_of(tact);
	uint64_t time_us = clock_now_us();

	tend(remote, time_us);
	if (remote->lost)
		return false;
	if (remote->socket < 0)
		by_us = MIN(by_us, remote->dial_us);
	if (tact->wishes.unsent)
		by_us = MIN(by_us, time_us + ROOM_RETRY_MS * US_PER_MS);
	if (by_us != remote->timer_us) {
		struct itimerspec when = { .it_value =
						   timespec_from_us(by_us == NEVER ? 0 : by_us) };

		timerfd_settime(remote->timer, TFD_TIMER_ABSTIME, &when, NULL);
		remote->timer_us = by_us;
	}
	if (tact->ring.ring)
		ring_request_wake(&tact->ring);
	return true;
}

/* A wake-up is quicker straight from the socket than through tact_fd()'s epoll. */
static int sleep_on_socket(struct tact *tact, int timeout_ms)
{
	const struct remote *remote = remote_of(tact);
	struct pollfd wanted[] = { { remote->timer, POLLIN, 0 }, { remote->socket, POLLIN, 0 } };

	return poll(wanted, LENGTH(wanted), timeout_ms);
}

static int send_marker(struct tact *tact, struct request *marker)
{
	LOCKED(tact);
	return wishes_send_once(tact, marker, sizeof(*marker));
}

static int sync_with_daemon(struct tact *tact, int timeout_ms)
{
	struct remote *remote = remote_of(tact);
	uint64_t until_us = clock_deadline_us(timeout_ms);
	struct request marker = { .type = REQUEST_SYNC };

	for (bool sent = false;;) {
		tend(remote, clock_now_us());
		if (remote->socket < 0 || remote->lost)
			return fail(-ENOTCONN, "%s", tact->absence);
		sent = sent || send_marker(tact, &marker) == 0;
		if (sent && tact->ring.ring) {
			ring_request_wake(&tact->ring);
			if (serial_reached(tact->ring.ring->serial, marker.serial))
				return 0;
		}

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

	if (remote->socket >= 0)
		close(remote->socket);
	unmap_ring(&tact->ring);
	if (remote->timer >= 0)
		close(remote->timer);
	if (tact->fd >= 0)
		close(tact->fd);
	connection_finish(tact);
	free(remote);
}

static const struct backend backend = {
	now_us, send_request, await_room, service, arm, sleep_on_socket, sync_with_daemon, destroy,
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
		{ .type = REQUEST_HELLO }, PROTOCOL_MAGIC, 1, PROTOCOL_VERSION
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
	greet(remote, clock_now_us());
	return &remote->tact;
}
