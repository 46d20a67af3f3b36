/* Attaching, remapping and detaching. A request that cannot be met changes nothing. */
#pragma once

#include "engine/state.h"

/* Returns why the request was refused, or NULL. */
const char *context_apply(struct client *client, const struct request_context *request);
void context_detach(struct client *client, uint32_t id);
void context_destroy(struct context *context);
