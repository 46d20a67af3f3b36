/* One connection to either socket: who is admitted, and how its messages are read. */
#pragma once

#include "daemon/server/server.h"
#include "daemon/server/shared.h"
#include "engine/engine.h"
#include "protocol/request.h"

/*
 * A program can send virtual input far faster than a game reads it. Its socket is then left unread
 * for a while, so that it waits and no record is dropped. All zeros is a sender that is not waiting.
 */
struct throttle {
	bool sent_input; /* its last request was virtual input */
	bool warned;
	uint64_t since_us; /* when it began to wait, or 0 */
};

#define MAX_PEERS 256 /* on each of the two sockets */
#define MAX_PEERS_PER_PROCESS 128
#define MAX_REQUESTS_PER_S 10000 /* a request counts once more for each KiB */

struct peer {
	struct server *server;
	struct list link; /* in the server's peers */
	int fd;
	uint32_t id;
	pid_t pid;
	bool control; /* it came through the control socket */
	struct loop_watch input, exit;
	struct loop_timer timer;

	char name[TACT_MAX_NAME + 1];
	struct shared shared;
	struct client *client; /* NULL until it has said hello */

	uint64_t window_us; /* the start of the present tenth of a second */
	size_t spent;
	bool warned;
	struct throttle throttle;
	struct unread unread;

	size_t virtual_count;
	struct {
		uint32_t handle, device;
	} virtual_devices[MAX_VIRTUAL_DEVICES];

	uint64_t poll_count, latency_us; /* a moving average, from an input to its poll */
};

/* Both take over the descriptor. */
void peer_create(struct server *server, int fd, bool control);
void peer_turn_away(struct server *server, int fd, int error, const char *cause);

void peer_destroy(struct peer *peer);

/* A client that acts in a loop must not fill the journal, so lines about clients are rationed. */
bool peers_may_log(struct server *server);

/* Tells every client. "data" is the server. */
void peers_warn(void *data, const char *text);
