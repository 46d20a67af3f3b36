/* A controls screen waiting for the player's next control. */
#pragma once

#include "engine/state.h"

/* Starts, replaces or cancels the listener, as the client's state asks. */
void listen_apply(struct client *client);

bool listen_takes(struct client *client, const struct press *press);
bool listen_takes_delta(struct client *client, const struct device *device, uint16_t control,
			double delta);
void listen_release(struct engine *engine, const struct press *press);

/* The seat has gone, and with it the releases of a half-collected chord. */
void listen_interrupt(struct client *client);
