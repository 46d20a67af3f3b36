/* Copies the event stream into a recorder's ring. */
#pragma once

#include "engine/state.h"

/* Begins with events that bring an empty engine to the present state. */
void tap_start(struct client *client);

void tap_event(struct engine *engine, const struct event *event);
