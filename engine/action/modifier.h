/*
 * A modifier is what an action option does. Evaluation has three steps:
 *
 *   1. Each modifier may shape the value of each axis that drives a binding.
 *   2. The bindings are summed.
 *   3. Each modifier may change the resulting signal: decide that it is down, and then delay it,
 *      block it or repeat it.
 *
 * In steps 1 and 3 the modifiers run in the order of the table in modifiers.c.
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
	bool broken; /* another part of its chord has come up, so it reads 0 */
	float value; /* shaped and scaled, as of the action's last evaluation */
};

/* One axis while it is being shaped. */
struct axis_value {
	float value;
	float length; /* of the whole stick, or of this axis if it stands alone */
	float dead_zone; /* that has been cut out of both */
};

/* Gives the stick a new length and keeps its direction. */
static inline void axis_set_length(struct axis_value *axis, float length)
{
	axis->value = axis->length > 0 ? axis->value * length / axis->length : 0;
	axis->length = length;
}

struct signal {
	uint64_t now_us;
	uint64_t input_us; /* when the input really came: earlier, if a chord window held it back */
	uint64_t resume_us; /* the present, or the end of a stall that periodic modifiers skip */
	enum cause cause;
	bool interrupted; /* the control that last pressed the action could no longer reach it */

	/* Active bindings of the context. Those of this action are all here, and have its number. */
	const struct active_binding *inputs;
	size_t input_count;
	uint16_t action;
	float positive, negative; /* the sums of the bindings that read above and below zero */
	float limit; /* of the value either way */
	bool analogue; /* an axis is among them */

	/* How "down" has changed since this modifier last saw it. */
	bool began, ended;

	/* A modifier changes the rest. */
	float value;
	bool down;
	bool inherited; /* it is down by a control that was already held, so it reports no press */
	bool latched; /* it stays down with no control held */
	bool again; /* evaluate once more at this same moment, to make a second edge */
	uint32_t repeats;
	uint64_t wake_us; /* when to evaluate again even without input, or NEVER */
	struct window hold; /* that is running, or zeros */
};

/* Any function may be NULL. State starts as zeros. */
struct modifier {
	enum option_id option; /* that turns it on, or OPTION_COUNT for one that is always on */
	size_t state_size;
	void (*shape)(const struct action_options *options, struct active_binding active,
		      struct axis_value *axis);
	void (*apply)(const struct action_options *options, void *state, struct signal *signal);
	void (*reset)(void *state); /* the action's context has got a new map */
};

static inline uint64_t option_us(const struct action_options *options, enum option_id id)
{
	return (uint64_t)((double)option_value(options, id) * US_PER_MS);
}

static inline void signal_block(struct signal *signal)
{
	signal->down = false;
	signal->value = 0;
}

static inline void signal_wake_by(struct signal *signal, uint64_t time_us)
{
	signal->wake_us = MIN(signal->wake_us, time_us);
}
