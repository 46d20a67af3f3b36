/*
 * turbo_hz: a held action presses and releases by itself. One that was inherited is only held.
 *
 *   input    __|-------------|__
 *   action   __|-|_|-|_|-|_|-|__
 */
#include <math.h>

#include "engine/action/modifier.h"

struct turbo {
	bool running;
	uint64_t start_us;
};

/* Each edge is reckoned from the start, so that the rate does not drift. */
static uint64_t edge_us(const struct turbo *turbo, double half_period_us, uint64_t number)
{
	return turbo->start_us + (uint64_t)ceil((double)number * half_period_us);
}

static uint64_t last_edge_by(const struct turbo *turbo, double half_period_us, uint64_t time_us)
{
	uint64_t number = (uint64_t)((double)(time_us - turbo->start_us) / half_period_us) + 1;

	while (edge_us(turbo, half_period_us, number) > time_us)
		number--;
	return number;
}

static void apply(const struct action_options *options, void *state, struct signal *signal)
{
	struct turbo *turbo = state;
	double half_period_us = US_PER_S / (2.0 * option_value(options, OPTION_TURBO_HZ));

	if (signal->began)
		*turbo = (struct turbo){ !signal->inherited, signal->now_us };
	if (!signal->down || !turbo->running)
		return;
	if (last_edge_by(turbo, half_period_us, signal->now_us) % 2)
		signal_block(signal);
	signal_wake_by(signal, edge_us(turbo, half_period_us,
				       last_edge_by(turbo, half_period_us, signal->resume_us) + 1));
}

const struct modifier turbo_modifier = {
	.option = OPTION_TURBO_HZ,
	.state_size = sizeof(struct turbo),
	.apply = apply,
};
