/* Evaluates actions from the presses that drive their bindings: values, edges and down-times. */
#pragma once

#include "engine/action/context.h"

/* Has the action evaluated at the next actions_evaluate(). */
void action_mark(struct context *context, size_t index);

/* The same, for a press that has just reached it. */
void action_mark_pressed(struct context *context, size_t index, const struct device *device);

/* Marks what an axis drives, and what the other axis of its stick does. The client may be NULL. */
void actions_mark_axis(struct client *client, const struct press *press);

/* The callback of a context set's timer. "data" is the client. */
void actions_mark_waiting(void *data);

/* Evaluates the seat holder's marked actions. */
void actions_evaluate(struct engine *engine, enum cause cause);

void action_add_delta(struct context *context, size_t index, double delta);

/* Gives a context's replacement the state of its actions. */
void actions_carry_over(struct context *next, const struct context *previous);

/* Writes an entry for each action that has changed. The first call gives the room that needs. */
size_t actions_publish_size(const struct client *client);
void actions_publish(struct client *client);
