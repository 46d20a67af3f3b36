/* A client's requests. They wait in order, and take effect only at the start of a poll. */
#pragma once

#include "engine/model/state.h"

struct request_queue {
	struct client *client;
	struct list link; /* among those that have requests waiting */
	struct list waiting;
	size_t count;
	uint32_t serial; /* of the last request that was applied */
};

void request_queue_init(struct request_queue *queue, struct client *client);
void request_queue_finish(struct request_queue *queue);

/* Applies the waiting requests of each client whose open poll holds no input yet. */
void requests_apply_waiting(struct engine *engine);
