/*
 * taps and tap_window_ms: the action goes down only with the last of so many quick presses, all in
 * one direction.
 *
 *   input    __|-|__|-----|__
 *   action   _______|-----|__     taps = 2
 */
#include "engine/action/modifier.h"

struct multi_tap {
	bool blocked; /* the present press did not complete the series */
	bool negative; /* the direction of the presses so far */
	size_t count;
	uint64_t times_us[TACT_MAX_TAPS];
};

/* Notes a press, and returns whether it is the last of enough within the window. */
static bool completes_series(const struct action_options *options, struct multi_tap *taps,
			     const struct signal *signal)
{
	uint64_t window_us = option_us(options, OPTION_TAP_WINDOW_MS);

	if (taps->negative != (signal->value < 0))
		taps->count = 0;
	taps->negative = signal->value < 0;
	while (taps->count && signal->input_us > taps->times_us[0] + window_us)
		array_remove(taps->times_us, &taps->count, 0, sizeof(*taps->times_us));
	assert(taps->count < TACT_MAX_TAPS);
	taps->times_us[taps->count++] = signal->input_us;
	if (taps->count < (size_t)option_value(options, OPTION_TAPS))
		return false;
	taps->count = 0;
	return true;
}

static void reset(void *state)
{
	struct multi_tap *taps = state;

	taps->count = 0;
}

static void apply(const struct action_options *options, void *state, struct signal *signal)
{
	struct multi_tap *taps = state;

	if (option_value(options, OPTION_TAPS) <= 1)
		return;
	if (signal->began)
		taps->blocked = signal->inherited || !completes_series(options, taps, signal);
	else if (!signal->down && signal->cause != CAUSE_PLAYER)
		reset(taps);
	if (!signal->down || taps->blocked)
		signal_block(signal);
}

const struct modifier multi_tap_modifier = {
	.option = OPTION_TAPS,
	.state_size = sizeof(struct multi_tap),
	.apply = apply,
	.reset = reset,
};
