/* Attaching, remapping and detaching contexts. A request that cannot be met changes nothing. */
#pragma once

#include "engine/action/context.h"

void contexts_init(struct context_set *set, struct client *client);
void contexts_finish(struct context_set *set);

/* Attaches a context or replaces its map. The client is told of a refusal. */
void contexts_attach(struct client *client, const struct request_context *request);
void contexts_detach(struct context_set *set, uint32_t id);
