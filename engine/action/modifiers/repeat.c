/*
 * repeat_hz and repeat_delay_ms: a held action counts repeats, which are not presses.
 *
 *   input     __|-------------------|__
 *   repeats   __________|__|__|__|_____
 */
#include "engine/action/modifier.h"

struct repeat {
	bool running, negative;
	uint64_t first_us; /* of the present run of repeats */
	uint64_t count; /* since then */
};

static uint64_t next_us(const struct repeat *repeat, const struct action_options *options)
{
	return repeat->first_us + (uint64_t)((double)(repeat->count * US_PER_S) /
					     option_value(options, OPTION_REPEAT_HZ));
}

static void apply(const struct action_options *options, void *state, struct signal *signal)
{
	struct repeat *repeat = state;
	uint64_t delay_us = option_us(options, OPTION_REPEAT_DELAY_MS);
	bool negative = signal->value < 0;

	/* A change of direction makes no press, so a repeat stands in for one. */
	bool turned =
		signal->down && !signal->began && negative != repeat->negative && repeat->running;

	signal->repeats += turned;
	if (signal->began || turned)
		*repeat = (struct repeat){ !signal->inherited, negative, signal->now_us + delay_us,
					   !delay_us };
	repeat->negative = negative;
	if (!signal->down || !repeat->running)
		return;
	if (next_us(repeat, options) <= signal->now_us) {
		signal->repeats++;
		repeat->count++;
		if (signal->resume_us > signal->now_us ||
		    next_us(repeat, options) <= signal->now_us)
			*repeat = (struct repeat){ true, negative, signal->resume_us, 1 };
	}
	signal_wake_by(signal, next_us(repeat, options));
}

const struct modifier repeat_modifier = {
	.option = OPTION_REPEAT_HZ,
	.state_size = sizeof(struct repeat),
	.apply = apply,
};
