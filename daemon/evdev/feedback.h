/*
 * The rumble and the forces of one node. Uploading an effect waits for the driver, so the node's
 * worker does it.
 */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/base/worker.h"
#include "daemon/evdev/node.h"
#include "protocol/request.h"

/* ---- Rumble ---- */

struct rumble_effect {
	uint16_t strong, weak;
	uint16_t ms; /* 0 stops it */
};

struct rumble {
	const struct node *node;
	struct worker *worker;
	struct rumble_effect wanted;
	bool changed; /* since it was last sent */

	/* Only the job touches these while it is pending. */
	struct job job;
	struct rumble_effect sent;
	int16_t id; /* the kernel's, or -1 before the first upload */
};

void rumble_init(struct rumble *rumble, const struct node *node, struct worker *worker);

/* Sends nothing more. The struct must stay until the worker has done the jobs that it has. */
void rumble_finish(struct rumble *rumble);

/* Strengths run from 0 to 1. Zero for both, or for the time, stops the motors. */
void rumble_play(struct rumble *rumble, float strong, float weak, uint32_t ms);

/* ---- The forces of a wheel or a stick ---- */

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
