/* Writes an open poll into the client's ring: all of it or, for want of room, none. */
#pragma once

#include "engine/model/root.h"

/* Writes only what must not span the end of a tick, ahead of the rest, if there is room. */
void publish_changes(struct client *client);

/* Writes the open poll, makes it visible, and tells the client's owner. */
void publish_poll(struct client *client);
