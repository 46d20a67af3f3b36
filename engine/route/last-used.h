/* Which device each player last used on purpose, so that a game can show the right prompts. */
#pragma once

#include "engine/model/root.h"

/* All zeros is how it starts. */
struct last_used {
	struct entry_players current; /* its header and "blocked" are filled in when published */
	uint32_t device, player; /* the newest of all, or 0 */
	uint16_t kind;
	bool changed;
};

/* "deliberate" is false for what may be noise, which still counts for tact_last_used(). */
void last_used_note(struct client *client, const struct device *device, bool deliberate);

/* Writes an ENTRY_PLAYERS, if the client can read one and anything in it has changed. */
void last_used_publish(struct client *client);
