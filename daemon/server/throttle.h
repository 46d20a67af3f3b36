/*
 * A program can send virtual input far faster than a game reads it. Its socket is then left unread
 * for a while, so that it waits and no record is dropped.
 */
#pragma once

#include "engine/engine.h"

/* All zeros is a sender that is not waiting. */
struct throttle {
	bool sent_input; /* its last request was virtual input */
	bool warned;
	uint64_t since_us; /* when it began to wait, or 0 */
};

/* When this sender may next be read, or 0 for now. It warns a sender whose input is being lost. */
uint64_t throttle_next_turn_us(struct throttle *throttle, const struct engine *engine,
			       struct client *sender, uint32_t sender_id, uint64_t now_us);
