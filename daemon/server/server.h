/* Joins the devices to the engine: events go in, and the engine's effects come back out. */
#pragma once

#include "common/list.h"
#include "daemon/server/pins.h"
#include "daemon/server/sockets.h"
#include "daemon/session/switch-vt.h"
#include "engine/engine.h"

/* The connections, which peer.c alone changes. */
struct peers {
	struct list list; /* of struct peer, the newest first */
	uint32_t last_id;
	uint64_t logged_us; /* when the present second of complaints about clients began */
	unsigned logged;
};

struct server {
	struct settings_source source;
	struct settings *settings;
	sd_event *loop;
	struct worker_pool workers;
	struct problems problems;
	struct queue queue; /* of the events that the engine has yet to see */
	struct device_registry registry;
	struct hardware *hardware; /* NULL under --no-devices, and then the next two are unused */
	struct console console;
	struct vt_switch vt_switch;
	struct engine *engine;
	bool stopping, grabbed;
	struct sockets sockets;
	struct peers peers;
	struct pins pins;
	struct engine_summary seen; /* by seat-watch.c */
	uint64_t started_us, event_count;
};

/*
 * Creates the devices and the engine, once the loop and the settings exist. "warn" is told each new
 * warning. Logs the cause of a failure.
 */
int server_start(struct server *server, bool hardware,
		 void (*warn)(void *server, const char *text));
void server_finish(struct server *server);

/* On failure the old settings stay, and error has the cause. */
int server_reload(struct server *server, char *error, size_t size);

/* Feeds the engine all that the devices have queued. Returns whether there was any. */
bool server_feed(struct server *server);

/* Does to the devices what the engine has asked for. */
void server_apply_effects(struct server *server);
