/* Idleness, and the touch or key that ends it. */
#pragma once

#include "daemon/core/state.h"

/* A person did something. */
void idle_end(struct core *core);

/* Whether what happens now is what ended an idleness that is to be swallowed. */
static inline bool idle_swallows(const struct core *core)
{
	return core->woke_us == core->now_us;
}

/* Starts a client's wait afresh, because its wish or its seat has changed. */
void idle_restart(struct client *client);

/* Tells those who have waited long enough, and sets the timer for the rest. */
void idle_review(struct core *core);
