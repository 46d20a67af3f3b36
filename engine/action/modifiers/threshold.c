/* threshold: the value at which an action goes down. An axis lets go a little lower. */
#include <math.h>

#include "engine/action/modifier.h"

struct threshold {
	bool down;
	bool inherited;
};

static void apply(const struct action_options *options, void *state, struct signal *signal)
{
	struct threshold *threshold = state;
	float level = option_value(options, OPTION_THRESHOLD);

	if (threshold->down && signal->analogue)
		level *= ANALOGUE_UP_BELOW / DOWN_FROM;
	signal->down = fabsf(signal->value) >= level;
	if (signal->down && !threshold->down)
		threshold->inherited = signal->cause == CAUSE_ROUTING;
	threshold->down = signal->down;
	signal->inherited = threshold->inherited;
}

const struct modifier threshold_modifier = {
	.option = OPTION_COUNT,
	.state_size = sizeof(struct threshold),
	.apply = apply,
};
