/* Evaluates actions from the presses that drive their bindings: values, edges and down-times. */
#pragma once

#include "engine/state.h"

/* Why an action changed, which decides how its edges read. */
enum cause {
	CAUSE_PLAYER, /* a press, or a release */
	CAUSE_UNPLUG, /* a press, or a release that is also a cancel */
	CAUSE_ROUTING, /* held with no press, or a release that is also a cancel */
};

/* Has the action evaluated when the report ends. */
struct action *action_mark(struct context *context, size_t index);

/* Marks what an axis drives, and what the other axis of its stick does. The client may be NULL. */
void actions_mark_axis(struct client *client, const struct press *press);

/* Evaluates the seat holder's marked actions. */
void actions_settle(struct engine *engine, enum cause cause);

void action_add_delta(struct context *context, size_t index, double delta);
void actions_expire_holds(struct engine *engine);
