#include "libclient/command/pacer.h"

#include "common/util.h"

#define PERIOD_POPS 16
#define SPARE_TICKS 2 /* a queue this much too deep is left alone */
#define SHALLOW_ARRIVALS 4
#define FORGET_AFTER_POPS 32
#define MAX_LEARNT_TARGET 16 /* more than this has gathered in a stall, and not by choice */

void pacer_set_target(struct pacer *pacer, int target)
{
	*pacer = (struct pacer){ .target = target, .is_explicit = true };
}

void pacer_learn_target(struct pacer *pacer, int waiting)
{
	pacer->target = CLAMP(waiting, 1, MAX_LEARNT_TARGET);
}

void pacer_restart(struct pacer *pacer)
{
	*pacer = (struct pacer){ .target = pacer->target, .is_explicit = pacer->is_explicit };
}

int pacer_arrival(struct pacer *pacer, int depth, bool fresh)
{
	pacer->saw_late |= depth < 1;

	/* In a burst only the first command shows the delay. The others just follow it. */
	if (!fresh || pacer->arrived_since_pop || !pacer->target)
		return 0;
	pacer->arrived_since_pop = true;

	/* A server that did not choose its depth may drain the queue, so only lateness counts. */
	if (depth >= (pacer->is_explicit ? pacer->target : 1))
		return 0;
	pacer->pops_since_shallow = 0;
	if (++pacer->shallow_count < SHALLOW_ARRIVALS)
		return 0;
	pacer_restart(pacer);
	return pacer->target - depth;
}

int pacer_pop(struct pacer *pacer, int depth, uint64_t fresh_tick)
{
	pacer->arrived_since_pop = false;
	if (pacer->shallow_count && ++pacer->pops_since_shallow > FORGET_AFTER_POPS)
		pacer->shallow_count = 0;
	if (pacer->pops++ == 0) {
		pacer->lowest_depth = depth;
		pacer->first_fresh_tick = fresh_tick;
	}
	pacer->lowest_depth = MIN(pacer->lowest_depth, depth);

	/* A late command shows that the depth is needed. */
	int surplus = pacer->saw_late ? 0 : pacer->lowest_depth - pacer->target;
	uint64_t arrived = fresh_tick - pacer->first_fresh_tick;

	if (surplus <= SPARE_TICKS || arrived > 2 * (uint64_t)MAX(pacer->pops, PERIOD_POPS)) {
		pacer->pops = 0;
		pacer->saw_late = false;
		return 0;
	}

	/* A server that is working off a backlog pops faster than commands arrive. Let it. */
	if (pacer->pops < PERIOD_POPS || arrived < (uint64_t)pacer->pops * 3 / 4)
		return 0;
	pacer_restart(pacer);
	return surplus;
}
