/*
 * tap_ms: one press and release, when the player lets go in less than that time.
 *
 *   input    __|--|___|----------|__
 *   action   _____|_________________
 */
#include <math.h>

#include "engine/action/modifier.h"

struct tap {
	uint64_t until_us; /* letting go before then is a tap */
	float value; /* the furthest from zero that the input went */
};

static void apply(const struct action_options *options, void *state, struct signal *signal)
{
	struct tap *tap = state;

	if (signal->began)
		*tap = (struct tap){
			.until_us = signal->inherited ?
					    0 :
					    signal->input_us + option_us(options, OPTION_TAP_MS),
		};
	if (fabsf(signal->value) > fabsf(tap->value))
		tap->value = signal->value;
	signal_block(signal);
	if (signal->ended && signal->cause == CAUSE_PLAYER && signal->now_us < tap->until_us) {
		signal->value = tap->value;
		signal->down = signal->again = true;
		signal->inherited = false;
	}
}

const struct modifier tap_modifier = {
	.option = OPTION_TAP_MS,
	.state_size = sizeof(struct tap),
	.apply = apply,
};
