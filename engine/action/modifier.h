/*
 * A modifier is what an action option does. Evaluation has three steps:
 *
 *   1. Each modifier may shape the value of each axis that drives a binding.
 *   2. The bindings are summed, and the sum is compared with the threshold.
 *   3. Each modifier may change the resulting signal: delay it, block it or repeat it.
 *
 * In steps 1 and 3 the modifiers run in the order of the table in modifiers.c.
 */
#pragma once

#include "engine/model/device.h"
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
	uint16_t binding;
	uint16_t control;
	bool broken; /* another part of its chord has come up, so it reads 0 */
};

struct signal {
	uint64_t now_us;
	enum cause cause;
	bool began; /* the bindings' sum has just gone down */
	bool inherited; /* it went down because a control that was already held arrived */

	/* A modifier changes these. */
	float value;
	bool down;
	uint64_t wake_us; /* when to evaluate again even without input, or NEVER */
};

/* Any function may be NULL. State starts as zeros, which must let a held action stay held. */
struct modifier {
	size_t state_size;
	bool (*is_used)(const struct action_options *options); /* NULL: by every action */
	float (*shape)(const struct action_options *options, struct active_binding active,
		       float value);
	void (*apply)(const struct action_options *options, void *state, struct signal *signal);
	void (*reset)(void *state); /* the action's context has got a new map */
};
