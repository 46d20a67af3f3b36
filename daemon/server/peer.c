#include "daemon/server/peer.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/base/log.h"
#include "daemon/base/realtime.h"
#include "daemon/server/handle.h"
#include "daemon/server/reply.h"
#include "daemon/session/process.h"

#define THROTTLE_RETRY_US (2 * US_PER_MS)

/* A hung game must not block the sender for ever. The library gives up after ten seconds. */
#define MAX_WAIT_S 8

/* When this sender may next be read, or 0 for now. It warns a sender whose input is being lost. */
static uint64_t throttle_next_turn_us(struct throttle *throttle, const struct engine *engine,
				      struct client *sender, uint32_t sender_id, uint64_t now_us)
{
	if (!throttle->sent_input)
		return 0;

	struct engine_summary summary = engine_summarize(engine);

	/* A game that feeds itself cannot read while it waits. */
	if (summary.waiting_records < TACT_MAX_RECORDS / 2 || summary.holder == sender_id) {
		*throttle = (struct throttle){ .sent_input = true };
		return 0;
	}
	if (!throttle->since_us)
		throttle->since_us = now_us;
	if (now_us - throttle->since_us < MAX_WAIT_S * US_PER_S)
		return now_us + THROTTLE_RETRY_US;
	if (summary.dropping_records && !throttle->warned) {
		engine_warn(sender, "some input was dropped: the client that has the seat has read "
				    "none for " TEXT_OF(MAX_WAIT_S) " seconds");
		throttle->warned = true;
	}
	return 0;
}

#define HELLO_TIMEOUT_US (5 * US_PER_S)
#define WINDOWS_PER_S 10
#define RETRY_US (10 * US_PER_MS)
#define MESSAGES_PER_TURN 32
#define COMPLAINTS_PER_S 10

bool peers_may_log(struct server *server)
{
	struct peers *peers = &server->peers;
	uint64_t now_us = clock_now_us();

	if (now_us - peers->logged_us >= US_PER_S) {
		peers->logged_us = now_us;
		peers->logged = 0;
	}
	return peers->logged++ < COMPLAINTS_PER_S;
}

static void complain(struct server *server, const char *who, const char *cause)
{
	if (peers_may_log(server))
		log_warning("%s: %s", who, cause);
}

void peer_turn_away(struct server *server, int fd, int error, const char *cause)
{
	complain(server, "turned a client away", cause);
	reply_send_error(fd, error, cause);
	close(fd);
}

void peer_destroy(struct peer *peer)
{
	list_remove(&peer->link);
	if (peer->client) {
		log_debug("client %u has gone", peer->id);
		engine_remove_client(peer->client);
	}
	for (size_t i = 0; i < peer->virtual_count; i++) {
		encoders_remove(&peer->server->encoders, peer->virtual_devices[i].device);
		registry_remove_virtual(&peer->server->registry, peer->virtual_devices[i].device);
	}
	shared_finish(&peer->shared);
	loop_watch_finish(&peer->input);
	loop_watch_finish(&peer->exit);
	loop_timer_finish(&peer->timer);
	close(peer->fd);
	free(peer);
}

static void drop(struct peer *peer, const char *cause)
{
	char who[TACT_MAX_NAME + 64];

	snprintf(who, sizeof(who), "dropped the client \"%s\" (pid %d)", peer->name, peer->pid);
	complain(peer->server, who, cause);
	reply_send_error(peer->fd, EPROTO, cause);
	peer_destroy(peer);
}

/* Unread requests wait in the socket, so none is lost. A hang-up is still noticed. */
static void pause_reading(struct peer *peer, uint64_t until_us)
{
	loop_watch_set_interest(&peer->input, LOOP_HANG_UP);
	loop_timer_set(&peer->timer, until_us);
}

static void on_timer(struct loop_timer *timer)
{
	struct peer *peer = CONTAINER_OF(timer, struct peer, timer);

	if (peer->client)
		loop_watch_set_interest(&peer->input, LOOP_READABLE);
	else
		drop(peer, "it did not say hello within five seconds");
}

/* When the peer may next be read, or 0 for now. */
static uint64_t next_turn_us(struct peer *peer)
{
	uint64_t now_us = clock_now_us(), window_us = US_PER_S / WINDOWS_PER_S;

	if (!peer->client)
		return 0;
	if (!engine_accepts_requests(peer->client))
		return now_us + RETRY_US;

	uint64_t throttled_us = throttle_next_turn_us(&peer->throttle, peer->server->engine,
						      peer->client, peer->id, now_us);

	if (throttled_us)
		return throttled_us;
	if (now_us - peer->window_us >= window_us) {
		peer->window_us = now_us;
		peer->spent = 0;
	}
	if (peer->spent <= MAX_REQUESTS_PER_S / WINDOWS_PER_S)
		return 0;
	if (!peer->warned)
		engine_warn(peer->client,
			    "requests are being delayed: a client is limited to " TEXT_OF(
				    MAX_REQUESTS_PER_S) " a second");
	peer->warned = true;
	return peer->window_us + window_us;
}

/* Returns what the message cost, or 0 if there is no more to read or the peer is gone. */
static size_t read_message(struct peer *peer)
{
	static alignas(8) unsigned char buffer[MAX_REQUEST_SIZE];
	const struct request *request = (const struct request *)buffer;
	struct msghdr message = { .msg_iov = &(struct iovec){ buffer, sizeof(buffer) },
				  .msg_iovlen = 1 };
	ssize_t size = recvmsg(peer->fd, &message, MSG_DONTWAIT | MSG_TRUNC);

	/* A reset only means that the peer left a wake-up unread. Its last requests follow. */
	if (size < 0 && (errno == EAGAIN || errno == EINTR || errno == ECONNRESET))
		return 0;
	if (size <= 0) {
		peer_destroy(peer);
		return 0;
	}

	const char *fault = message.msg_flags & MSG_CTRUNC ?
				    "it sent descriptors" :
				    request_fault(request, (size_t)size, peer->control);
	size_t cost = 1 + (size_t)size / 1024;

	if (!fault)
		fault = handle_request(peer, request, (size_t)size);
	if (fault) {
		drop(peer, fault);
		return 0;
	}
	if (!peer->client) {
		peer_destroy(peer); /* its one query has been answered */
		return 0;
	}
	peer->throttle.sent_input = request->type == REQUEST_VIRTUAL_INPUT;
	if (!peer->throttle.sent_input)
		peer->spent += cost;
	return cost;
}

static void on_input(struct loop_watch *watch)
{
	struct peer *peer = CONTAINER_OF(watch, struct peer, input);
	bool gone = watch->hung_up;

	for (size_t spent = 0, cost = 1; cost && spent < MESSAGES_PER_TURN; spent += cost) {
		uint64_t turn_us = next_turn_us(peer);

		if (turn_us && !gone) {
			pause_reading(peer, turn_us);
			break;
		}
		cost = read_message(peer);
	}
}

/*
 * A child may have inherited the socket, and would keep the seat for a game that is gone. After the
 * shutdown, the last requests are still read, and then the peer hangs up as any other does.
 */
static void on_exit_of_process(struct loop_watch *watch)
{
	shutdown(CONTAINER_OF(watch, struct peer, exit)->fd, SHUT_RDWR);
	loop_watch_finish(watch);
}

static const char *limit_reached(const struct server *server, pid_t pid, bool control)
{
	size_t on_socket = 0, of_process = 0;

	LIST_FOR_EACH(const struct peer, peer, &server->peers.list, link) {
		on_socket += peer->control == control;
		of_process += peer->control == control && peer->pid == pid;
	}
	if (of_process >= MAX_PEERS_PER_PROCESS)
		return "a process is limited to " TEXT_OF(MAX_PEERS_PER_PROCESS) " connections";
	return on_socket >= MAX_PEERS ? "the daemon is limited to " TEXT_OF(MAX_PEERS) " clients" :
					NULL;
}

void peer_create(struct server *server, int fd, bool control)
{
	struct ucred credentials = { 0 };

	getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &credentials, &(socklen_t){ sizeof(credentials) });

	if (control && process_is_under_run(credentials.pid)) {
		peer_turn_away(server, fd, EACCES,
			       "a program under \"tactctl run\" may not use the control socket");
		return;
	}

	const char *limit = limit_reached(server, credentials.pid, control);
	struct peer *peer = limit ? NULL : malloc(sizeof(*peer));

	if (!peer) {
		peer_turn_away(server, fd, limit ? EUSERS : ENOMEM, limit ? limit : OUT_OF_MEMORY);
		return;
	}
	server->peers.last_id = server->peers.last_id % UINT32_MAX + 1;
	*peer = (struct peer){
		.server = server,
		.fd = fd,
		.id = server->peers.last_id,
		.pid = credentials.pid,
		.control = control,
	};
	list_insert_after(&server->peers.list, &peer->link);
	if (loop_watch_init(&peer->input, server->loop, fd, LOOP_READABLE, on_input) < 0 ||
	    loop_timer_init(&peer->timer, server->loop, on_timer) < 0) {
		drop(peer, OUT_OF_MEMORY);
		return;
	}
	loop_timer_set(&peer->timer, clock_now_us() + HELLO_TIMEOUT_US);

	/* A process in another namespace has no pid here, and only its socket can be watched. */
	if (process_watch_exit(&peer->exit, server->loop, peer->pid, on_exit_of_process) == -ESRCH)
		shutdown(fd, SHUT_RDWR);
}

void peers_warn(void *data, const char *text)
{
	const struct server *server = data;

	LIST_FOR_EACH(struct peer, peer, &server->peers.list, link)
		if (peer->client)
			engine_warn(peer->client, text);
}
