/* Runs the table of modifiers for one action. */
#pragma once

#include "engine/action/modifier.h"

struct modifiers {
	struct action_options options;
	uint32_t used; /* a bit for each row of the table */
	uint32_t seen_down; /* a bit for each row whose input was down when it last ran */
	unsigned char *state; /* a block for each row that is used */
};

/* The size of the state of an action with these options. */
size_t modifiers_state_size(const struct action_options *options);

/* Call this once the options are filled in. The state is zeroed memory of the caller's. */
void modifiers_init(struct modifiers *modifiers, unsigned char *state);

/* For a new map. A modifier that is new does not take a press that is under way for a new one. */
void modifiers_carry_over(struct modifiers *next, const struct modifiers *previous, bool down);

float modifiers_shape(const struct modifiers *modifiers, struct active_binding active, float value);
void modifiers_apply(struct modifiers *modifiers, struct signal *signal);
