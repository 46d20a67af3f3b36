/*
 * Copies of unread parts of the ring. tact_sync() needs room in the ring but must not change the
 * frame, so it moves the entries here, and the next update reads them first.
 */
#pragma once

#include "common/list.h"
#include "protocol/ring.h"

struct saved_ring {
	struct list link;
	struct ring_reader reader;
	struct ring ring;
};

/* Moves all that is unread to the end of the list. Returns 0 or a negative errno. */
int saved_rings_add(struct list *saved, struct ring_reader *reader);

void saved_rings_clear(struct list *saved);
