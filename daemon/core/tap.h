/* Copies the event stream into a recorder's ring. */
#pragma once

#include "daemon/core/state.h"

/* Begins with events that bring an empty core to the present state. */
void tap_start(struct client *client);

void tap_event(struct core *core, const struct event *event);
