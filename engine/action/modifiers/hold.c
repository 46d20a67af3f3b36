/*
 * hold_ms: the action goes down only once its input has been down for that long.
 *
 *   input    __|-|__|---------|__
 *   action   _____________|---|__
 */
#include "engine/action/modifier.h"

struct hold {
	uint64_t until_us;
};

static bool is_used(const struct action_options *options)
{
	return option_is_set(options, OPTION_HOLD_MS);
}

static void apply(const struct action_options *options, void *state, struct signal *signal)
{
	struct hold *hold = state;

	if (signal->began)
		hold->until_us = signal->now_us +
				 (uint64_t)option_value(options, OPTION_HOLD_MS) * US_PER_MS;
	if (signal->down && hold->until_us > signal->now_us) {
		signal->down = false;
		signal->wake_us = MIN(signal->wake_us, hold->until_us);
	}
	if (!signal->down && is_used(options))
		signal->value = 0;
}

const struct modifier hold_modifier = {
	.state_size = sizeof(struct hold),
	.is_used = is_used,
	.apply = apply,
};
