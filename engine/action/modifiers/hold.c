/*
 * hold_ms: the action goes down only once its input has been down for that long.
 *
 *   input    __|-|__|---------|__
 *   action   _____________|---|__
 */
#include "engine/action/modifier.h"

static void apply(const struct action_options *options, void *state, struct signal *signal)
{
	struct window *hold = state;

	if (signal->began)
		*hold = (struct window){ signal->input_us,
					 signal->input_us + option_us(options, OPTION_HOLD_MS) };
	if (signal->down && hold->end_us <= signal->now_us)
		return;
	if (signal->down) {
		signal->hold = *hold;
		signal_wake_by(signal, hold->end_us);
	}
	signal_block(signal);
}

const struct modifier hold_modifier = {
	.option = OPTION_HOLD_MS,
	.state_size = sizeof(struct window),
	.apply = apply,
};
