/* Joins the devices to the engine: events go in, and the engine's effects come back out. */
#pragma once

#include "common/list.h"
#include "daemon/base/realtime.h"
#include "daemon/devices/encoders.h"
#include "daemon/devices/tallies.h"
#include "daemon/server/catch-up.h"
#include "daemon/server/pins.h"
#include "daemon/server/reload.h"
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
	struct configuration *configuration;
	const struct settings *settings; /* of the configuration */
	struct reload reload;
	struct loop *loop;
	struct loop_watch signals;
	struct worker_pool workers;
	struct realtime realtime;
	bool memory_is_locked;
	struct problems problems;
	struct queue queue; /* of the events that the engine has yet to see */
	struct device_registry registry;
	struct encoders encoders;
	struct meters meters;
	struct tallies tallies;
	struct keeper keeper;
	struct catch_up catch_up;
	struct last_clients last_clients; /* as the resume file has them */
	struct hardware *hardware; /* NULL under --no-devices, and then the next two are unused */
	struct console console;
	struct vt_switch vt_switch;
	struct engine *engine;
	bool reads_hardware, stopping, seat_is_held, grabbed, is_always_locked;
	struct sockets sockets;
	struct peers peers;
	struct pins pins;
	struct engine_summary seen; /* as of the last turn of the loop */
	uint64_t started_us, event_count;
};

/*
 * Creates the devices and the engine, once the loop, the configuration and the sockets' paths exist. "warn" is told each new
 * warning. Logs the cause of a failure.
 */
int server_start(struct server *server, bool hardware,
		 void (*warn)(void *server, const char *text));
void server_finish(struct server *server);

/*
 * Where a file for the next daemon of this boot goes: beside the socket, or in $RUNTIME_DIRECTORY,
 * since under the system unit only systemd may write beside the socket.
 */
const char *server_runtime_path(const struct server *server, const char *suffix,
				char path[PATH_MAX]);

/* Takes or gives up real-time priority and locked memory, as the settings say. */
void server_take_resources(struct server *server);

/* Feeds the engine all that the devices have queued. Returns whether there was any. */
bool server_feed_queue(struct server *server);

/* Reads every device, so that the engine can be advanced to this time and miss nothing before it. */
void server_read_devices(struct server *server, uint64_t now_us);

/*
 * Feeds the engine events that the daemon has made itself. They are of the present, so the devices
 * are read first, or what waits on them would get a late time.
 */
void server_feed(struct server *server);

/* Ends the wait after a restart: feeds the engine the backlogs, and brings it to the present. */
void server_catch_up(struct server *server);

/* Does to the devices what the engine has asked for. */
void server_apply_effects(struct server *server);
