/*
 * A client: what it has asked for, and its parts. As with the engine, each part belongs to one
 * module, and those of the higher layers are opaque down here. clients.c puts them together.
 */
#pragma once

#include "common/list.h"
#include "engine/base/blocks.h"
#include "engine/engine.h"
#include "engine/model/lobby.h"
#include "engine/model/pointer.h"

struct client {
	struct engine *engine;
	struct list link;
	struct client_options options;
	struct request_state state; /* its desired state, as of the start of the open poll */
	struct request_lights lights;
	struct lobby lobby;
	struct pointers pointers;
	uint32_t vt; /* that its claim on the seat belongs to, or 0 for any */

	struct outbox *outbox;
	struct monitor *monitor;
	struct context_set *contexts;
	struct idle_watch *idle_watch;
	struct last_used *last_used;
	struct listeners *listeners;
	struct reservations *reservations;
	struct blocks input_state;
	struct claim *claim;
	struct request_queue *requests;
};

/* An older library has no name for a switch, so it gets none in a record or from a listener. */
static inline bool client_knows_control(const struct client *client, uint32_t control)
{
	return !control_is_switch(control) || client->options.features & FEATURE_WHOLE_DEVICES;
}
