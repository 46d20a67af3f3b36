/*
 * The rumble, forces and autocentre of one node. No driver is trusted to keep up, since some queue
 * without limit, nor to stop. Uploading an effect waits for the driver, so the node's worker does it.
 */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/base/worker.h"
#include "daemon/evdev/node.h"
#include "protocol/request.h"

struct feedback;

/* NULL if memory runs out. It must not be freed until the worker has done the jobs that it has. */
struct feedback *feedback_create(const struct node *node, struct loop *loop, struct worker *worker,
				 struct problems *problems);

/* Sends nothing more but what closing the node would not stop. This and the next accept NULL. */
void feedback_finish(struct feedback *feedback);
void feedback_stop(struct feedback *feedback);

/* Strengths run from 0 to 1. Zero for both, or for the time, stops the motors. */
void feedback_play_rumble(struct feedback *feedback, float strong, float weak, uint32_t ms);

/* As in struct request_force. */
void feedback_play_force(struct feedback *feedback, uint32_t slot, const struct tact_force *force);

/* Whether the worker may be waiting for the driver. It accepts NULL. */
bool feedback_is_sending(const struct feedback *feedback);
