/* Idleness, and the touch or key that ends it. */
#pragma once

#include "engine/state.h"

/* A person did something. */
void idle_end(struct engine *engine);

/* Starts a client's wait afresh, because its wish or its seat has changed. */
void idle_restart(struct client *client);

/* Tells those who have waited long enough, and sets the timer for the rest. */
void idle_review(struct engine *engine);
