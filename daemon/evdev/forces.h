/* The forces of one wheel or stick. Uploading an effect waits for the driver, so a worker does it. */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/base/worker.h"
#include "daemon/evdev/node.h"
#include "protocol/request.h"

/* A force for each slot, and the autocentre's strength after them. */
struct force_set {
	struct tact_force slots[AUTOCENTRE_SLOT + 1];
	uint32_t changed; /* a bit for each */
};

/* A slot as the kernel has it. */
struct uploaded_force {
	uint32_t type; /* enum tact_force_type; none if nothing is uploaded */
	int16_t id;
	bool is_endless;
};

struct forces {
	const struct node *node;
	struct worker *worker;
	struct problems *problems;
	struct force_set wanted;
	uint32_t used; /* a bit for each slot that has been set since all were last stopped */

	/* Only the job touches these while it is pending. */
	struct job job;
	struct force_set sent;
	struct uploaded_force uploaded[TACT_MAX_FORCES];
	int error;
};

/* NULL if memory runs out. It must not be freed until the worker has done the jobs that it has. */
struct forces *forces_create(const struct node *node, struct worker *worker,
			     struct problems *problems);

/* Sends nothing more. This and the next accept NULL. */
void forces_finish(struct forces *forces);
void forces_stop(struct forces *forces);

/* As in struct request_force. */
void forces_play(struct forces *forces, uint32_t slot, const struct tact_force *force);
