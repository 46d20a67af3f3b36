/* How long a client has left input unread, which is how doctor tells that a game is hung. */
#pragma once

#include "daemon/server/shared.h"

/* A poll with input in it: where it ends in the ring, and when it was published (0 for none). */
struct input_mark {
	uint32_t head;
	uint64_t time_us;
};

/* All zeros is a client that has had no input. */
struct unread {
	struct input_mark older, newest;
};

void unread_note_input(struct unread *unread, const struct shared *shared, uint64_t now_us);

/* 0 if the client has read all its input. It may be up to a tenth of a second too low. */
uint64_t unread_age_us(const struct unread *unread, const struct shared *shared, uint64_t now_us);
