/* tactd's main loop, which joins the devices, the engine and the clients' sockets. */
#pragma once

#include "daemon/devices/devices.h"
#include "engine/engine.h"

enum door { DOOR_ORDINARY, DOOR_CONTROL, DOOR_COUNT };

struct peer;

struct listener_socket {
	int fd;
	char path[108];
	bool owned; /* made here, and not by systemd, so it is removed on the way out */
	sd_event_source *source;
};

struct server {
	struct settings_source source;
	struct settings *settings;
	sd_event *loop;
	struct devices *devices;
	struct engine *engine;
	bool stopping, grabbed;

	struct listener_socket sockets[DOOR_COUNT];
	int lock_fd;
	int spare_fd; /* given up to turn a client away when there is no other */
	struct peer *peers;
	uint32_t last_peer_id;
	uint64_t logged_us; /* when the present second of complaints about clients began */
	unsigned logged;

	uint64_t started_us, event_count;
};

/* Runs until SIGTERM or SIGINT, and returns the exit status. */
int server_run(const struct settings_source *source, bool hardware);

/* On failure the old settings stay, and error has the cause. */
int server_reload(struct server *server, char *error, size_t size);

/* Feeds the engine all that the devices have queued. Returns whether there was any. */
bool server_feed(struct server *server);
