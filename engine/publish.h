/* Writes an open poll into the client's ring: all of it or, for want of room, none. */
#pragma once

#include "engine/state.h"

/* Only the actions and the pointer, ahead of the rest. */
bool publish_changes(struct client *client);

bool publish_poll(struct client *client);

/* ENTRY_WARNING or ENTRY_REFUSAL. NULL if there is no room. */
struct entry_text *publish_text(struct client *client, enum entry_type type, const char *text);
