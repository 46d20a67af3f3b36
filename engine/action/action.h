/*
 * Evaluates actions from the presses that drive their bindings, and keeps what they have done
 * until it is published.
 */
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

/* Marks the actions whose time has come, and sets the timer for the rest. */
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

void change_add_delta(struct context *context, size_t index, double delta);

/* Adds what rates have gathered up to now. Call it before measuring or publishing changes. */
void changes_accrue(struct client *client);

/* The most room in the ring that the changed actions can take, without the motion. */
size_t changes_publish_size(const struct client *client);

/* Writes each action that has changed, and then the motion. */
void changes_publish(struct client *client);

/* Writes the list of the holds that are running, if it has changed. */
void changes_publish_holds(struct client *client);

#define HOLDS_PUBLISH_SIZE LIST_ENTRY_SIZE(MAX_RUNNING_HOLDS, struct running_hold)
