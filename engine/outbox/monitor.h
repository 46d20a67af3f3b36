/* Copies the event stream into the rings of the clients that record it. */
#pragma once

#include "engine/model/state.h"

/* A client's place among the engine's monitors. */
struct monitor {
	struct list link;
	struct client *client;
};

/* Begins with events that bring an empty engine to the present state. */
void monitor_start(struct client *client);
void monitor_stop(struct client *client);

static inline bool monitor_is_on(const struct client *client)
{
	return list_is_linked(&client->monitor->link);
}

void monitors_copy_event(struct engine *engine, const struct event *event);
