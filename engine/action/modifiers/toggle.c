/*
 * toggle: each press flips the action. It ends when the control that switched it on is taken away.
 *
 *   input    __|-|______|-|__
 *   action   __|--------|____
 */
#include "engine/action/modifier.h"

struct toggle {
	float value; /* 0 while it is off */
};

static void apply(UNUSED const struct action_options *options, void *state, struct signal *signal)
{
	struct toggle *toggle = state;

	if (signal->began && !signal->inherited)
		toggle->value = toggle->value != 0 ? 0 : signal->value < 0 ? -1 : 1;
	if (signal->interrupted)
		toggle->value = 0;
	signal->value = toggle->value;
	signal->down = signal->latched = toggle->value != 0;
	signal->inherited = false;
}

const struct modifier toggle_modifier = {
	.option = OPTION_TOGGLE,
	.state_size = sizeof(struct toggle),
	.apply = apply,
};
