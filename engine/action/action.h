/* Evaluates actions from the presses that drive their bindings. */
#pragma once

#include "engine/action/context.h"

/* Has the action evaluated at the next actions_evaluate(). */
void action_mark(struct context *context, size_t index);

/* The same, for a press that has just reached it at this time, or has just left it. */
void action_mark_pressed(struct context *context, size_t index, const struct press *press,
			 uint64_t time_us);
void action_mark_released(struct context *context, size_t index, const struct press *press);

/* Marks what an axis drives, and what the other axis of its stick does. The client may be NULL. */
void actions_mark_axis(struct client *client, const struct press *press);

/* Marks the actions that wait for a time. */
void actions_mark_waiting(struct client *client);

/* Marks each latched action as interrupted, unless "reaches" says that its source still could. */
void actions_mark_interrupted(struct client *client,
			      bool (*reaches)(const struct context *context, struct source source));

/* Evaluates the seat holder's marked actions. */
void actions_evaluate(struct engine *engine, enum cause cause);

/* Evaluates one action now, as the player's doing. */
void action_evaluate_now(struct context *context, size_t index);

/* Gives a context's replacement the state of its actions. */
void actions_carry_over(struct context *next, const struct context *previous);
