/* opposed: which side wins while bindings of both signs are held. */
#include "engine/action/modifier.h"

struct opposed {
	bool negative_is_first; /* that side has been held for longer without a break */
	bool contested;
};

static bool newest_is_negative(const struct signal *signal)
{
	uint64_t newest = 0;
	bool negative = false;

	for (size_t i = 0; i < signal->input_count; i++) {
		const struct active_binding *input = &signal->inputs[i];

		if (input->action == signal->action && input->value != 0 &&
		    input->press->order > newest) {
			newest = input->press->order;
			negative = input->value < 0;
		}
	}
	return negative;
}

static void apply(const struct action_options *options, void *state, struct signal *signal)
{
	struct opposed *opposed = state;
	bool was_contested = opposed->contested;

	opposed->contested = signal->positive > 0 && signal->negative < 0;
	if (!opposed->contested)
		return;

	bool last_is_negative = newest_is_negative(signal);

	if (!was_contested)
		opposed->negative_is_first = !last_is_negative;

	const float values[] = {
		[TACT_OPPOSED_NEUTRAL] = 0,
		[TACT_OPPOSED_LAST] = last_is_negative ? signal->negative : signal->positive,
		[TACT_OPPOSED_FIRST] =
			opposed->negative_is_first ? signal->negative : signal->positive,
		[TACT_OPPOSED_POSITIVE] = signal->positive,
		[TACT_OPPOSED_NEGATIVE] = signal->negative,
	};
	float value = values[(size_t)option_value(options, OPTION_OPPOSED)];

	signal->value = CLAMP(value, -signal->limit, signal->limit);
}

const struct modifier opposed_modifier = {
	.option = OPTION_OPPOSED,
	.state_size = sizeof(struct opposed),
	.apply = apply,
};
