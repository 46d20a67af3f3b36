/* Whether people are using the devices. */
#pragma once

#include "engine/model/root.h"

struct idle {
	uint64_t active_us; /* when a person last did something */
	bool anyone_idle;
	struct timer timer;
};

/* A client's view of it. All zeros is how it starts. */
struct idle_watch {
	bool idle;
	uint64_t since_us; /* when it began to watch */
};

void idle_init(struct idle *idle, struct engine *engine);

/* A person did something with this device. */
void idle_end(struct engine *engine, const struct device *device);

/* The same, and it was deliberate, so the device becomes the one last used. */
void idle_note_use(struct engine *engine, const struct device *device);

/* The same for a pointer that has moved, which is not deliberate unless it went far. */
void idle_note_motion(struct engine *engine, const struct device *device, bool far);

/* Starts a client's wait afresh, because its timeout or its seat has changed. */
void idle_restart(struct client *client);

/* Tells those who have waited long enough, and sets the timer for the rest. */
void idle_review(struct engine *engine);
