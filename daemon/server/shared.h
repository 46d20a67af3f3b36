/* The memory that the daemon shares with one client. */
#pragma once

#include "protocol/ring.h"

struct shared {
	struct ring *ring;
	struct ring_cursor *cursor;
};

/* Gives the descriptors for the client, sealed so that it can write only the cursor. */
int shared_init(struct shared *shared, int fds[2]);
void shared_finish(struct shared *shared);
