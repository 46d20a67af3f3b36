/* A client's life, and its requests, which take effect only at the start of a poll. */
#pragma once

#include "engine/state.h"

/* Applies the waiting requests, unless the open poll already holds input. */
void client_latch(struct client *client);
