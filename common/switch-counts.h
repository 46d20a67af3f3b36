/* What one switch has done. The daemon and the technician's screen count alike. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* No finger lets go and presses again this quickly, but a worn contact does. */
#define CHATTER_US 15000

struct switch_counts {
	uint64_t presses;
	uint64_t chatter; /* those of the presses that came too soon after a release */
	uint64_t changed_us; /* 0 until it has moved */
	bool down;
};

/* Returns for how long the switch was up if this is a press, and otherwise 0. */
static inline uint64_t switch_counts_add(struct switch_counts *counts, bool down, uint64_t time_us)
{
	uint64_t up_us = counts->changed_us ? time_us - counts->changed_us + 1 : UINT64_MAX;

	if (down == counts->down)
		return 0;
	counts->down = down;
	counts->changed_us = time_us;
	counts->presses += down;
	counts->chatter += down && up_us <= CHATTER_US;
	return down ? up_us : 0;
}
