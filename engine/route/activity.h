/* Whether people are using the devices, and which device each player last used on purpose. */
#pragma once

#include "engine/model/state.h"

struct activity {
	uint64_t active_us; /* when a person last did something */
	uint64_t waking_until_us; /* the screen is still coming on, so no touch counts */
	bool anyone_idle;
	struct timer timer;
};

/* A client's view of it. All zeros is how it starts. */
struct activity_watch {
	bool idle;
	uint64_t since_us; /* when it began to watch for idleness */

	struct entry_players players; /* its header and "blocked" are filled in when published */
	bool players_changed;
	uint32_t device, player; /* the last that was used on purpose, or 0 */
	uint8_t kind; /* of the last that was used at all */
};

void activity_init(struct activity *activity, struct engine *engine);

/* A person did something with this device. */
void idle_end(struct engine *engine, const struct device *device);

/* The same, and it was deliberate, so the device becomes the one last used. */
void activity_note_use(struct engine *engine, const struct device *device);

/* The same for a pointer that has moved, which is not deliberate unless it went far. */
void activity_note_motion(struct engine *engine, const struct device *device, bool far);

/* Starts a client's wait afresh, because its timeout or its seat has changed. */
void idle_restart(struct client *client);

/* Tells those who have waited long enough, and sets the timer for the rest. */
void idle_review(struct engine *engine);

/* Writes an ENTRY_PLAYERS, if anything in it has changed. */
void activity_publish_players(struct client *client);
