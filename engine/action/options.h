/*
 * What each action option does. Evaluating an action has three steps:
 *
 *   1. options_shape() changes the value of each axis that drives a binding.
 *   2. The bindings are summed.
 *   3. options_apply() changes the resulting signal: it decides whether that is down, and then
 *      delays it, blocks it or repeats it.
 */
#pragma once

#include "engine/model/device.h"
#include "protocol/fold.h"
#include "protocol/option.h"

/* Why an action is evaluated, which decides how its edges read. */
enum cause {
	CAUSE_PLAYER, /* a press, or a release */
	CAUSE_UNPLUG, /* a press, or a release that is also a cancel */
	CAUSE_ROUTING, /* held with no press, or a release that is also a cancel */
};

/* A press that drives a binding, under one of its two names. */
struct active_binding {
	struct press *press;
	uint16_t binding, action;
	uint16_t control;
	bool broken; /* another control of its chord has come up, so it reads 0 */
	float value; /* shaped and scaled, as of the action's last evaluation */
};

struct signal {
	uint64_t now_us;
	uint64_t input_us; /* when the input really came: earlier, if a chord window held it back */
	uint64_t resume_us; /* the present, or the end of a stall that turbo and repeat skip */
	enum cause cause;
	bool interrupted; /* the control that last pressed the action could no longer reach it */

	/* Active bindings of the context. Those of this action are all here, and have its number. */
	const struct active_binding *inputs;
	size_t input_count;
	uint16_t action;
	float positive, negative; /* the sums of the bindings that read above and below zero */
	float limit; /* of the value either way */
	bool analogue; /* an axis is among them */

	/* How "down" has changed since this option last saw it. */
	bool began, ended;

	/* The options change the rest. */
	float value;
	bool down;
	bool inherited; /* it is down by a control that was already held, so it counts no press */
	bool latched; /* it stays down with no control held */
	bool again; /* evaluate once more at this same moment, to make a second edge */
	uint32_t repeats;
	uint64_t wake_us; /* when to evaluate again even without input, or NEVER */
	struct window hold; /* that is running, or zeros */
};

struct threshold {
	bool down;
	bool inherited;
};

/* An action's options, and what they remember from one evaluation to the next. */
struct action_rules {
	struct action_options options;
	struct threshold threshold;
	uint32_t seen_down; /* a bit for each option whose input was down when it last ran */
	struct option_memory *memory; /* NULL if no option that is set needs any */
};

/* Call this once the options are filled in. False if memory runs out. */
bool options_prepare(struct action_rules *rules);
void options_finish(struct action_rules *rules);

/* For a new map. An option that is new does not take a press that is under way for a new one. */
void options_carry_over(struct action_rules *next, const struct action_rules *previous, bool down);

/*
 * With four ways, only the newest button of a cross counts. Returns a number for the cross that a
 * control belongs to, or 0 if it is no direction of one.
 */
uint32_t options_cross_of(uint32_t control);

float options_shape(const struct action_options *options, struct active_binding active,
		    float value);
void options_apply(struct action_rules *rules, struct signal *signal);

static inline uint64_t option_us(const struct action_options *options, enum option_id id)
{
	return (uint64_t)((double)option_value(options, id) * US_PER_MS);
}

static inline void signal_block(struct signal *signal)
{
	signal->down = false;
	signal->value = 0;
}
