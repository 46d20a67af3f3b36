/* The motors of one node. Uploading an effect waits for the driver, so it happens on a worker. */
#pragma once

#include "daemon/base/worker.h"
#include "daemon/evdev/node.h"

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
