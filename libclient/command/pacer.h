/*
 * Decides when a queue's depth has changed for good, and is not just jittering. The depth is how
 * many ticks the queue reaches ahead, up to its newest command.
 *
 *   the server stalls:   3 3 3 123 123 123 ... 123 -> skip 120 ticks
 *   the client pauses:   3 2 1 0 -1 -2 -3 -3 -3 -3 -> wait 6 ticks
 *   a burst comes late:  3 2 1 0 -1 3 3 3          -> nothing
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* All zeros is a pacer that takes its target from the first pop. */
struct pacer {
	int target; /* 0: not known yet, or never to adjust if it is explicit */
	bool is_explicit;

	/* Counted over a period of pops. */
	int pops, lowest_depth;
	uint64_t first_fresh_tick;
	bool saw_late;

	/* Arrivals that were too shallow, at most one between two pops. */
	int shallow_count, pops_since_shallow;
	bool arrived_since_pop;
};

void pacer_set_target(struct pacer *pacer, int target);

static inline bool pacer_needs_target(const struct pacer *pacer)
{
	return !pacer->target && !pacer->is_explicit;
}

/* Takes the number of commands that the server let gather before its first pop as the target. */
void pacer_learn_target(struct pacer *pacer, int waiting);

/* Forgets what it has counted, after the queue has moved. */
void pacer_restart(struct pacer *pacer);

/*
 * A command has arrived at this depth, which is 1 for the next tick and less if it is late. It is
 * fresh if it is newer than all so far. Returns how many ticks the queue should fall back.
 */
int pacer_arrival(struct pacer *pacer, int depth, bool fresh);

/* Before each pop, with the tick after the newest command. Returns how many ticks to skip. */
int pacer_pop(struct pacer *pacer, int depth, uint64_t fresh_tick);
