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

/* A poll with input in it: where it ends in the ring, and when it was published (0 for none). */
struct input_mark {
	uint32_t head;
	uint64_t time_us;
};

/* How long a client has left input unread, by which doctor tells a hung game. It starts as zeros. */
struct unread {
	struct input_mark older, newest;
};

void unread_note_input(struct unread *unread, const struct shared *shared, uint64_t now_us);

/* 0 if the client has read all its input. It may be up to a tenth of a second too low. */
uint64_t unread_age_us(const struct unread *unread, const struct shared *shared, uint64_t now_us);
