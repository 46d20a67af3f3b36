/* Runs the table of modifiers for one action. */
#pragma once

#include "engine/action/modifier.h"

struct modifiers {
	struct action_options options;
	uint32_t used; /* a bit for each row of the table */
	unsigned char *state; /* modifiers_state_size() bytes */
};

size_t modifiers_state_size(void);

/* Call this once the options are filled in. The state is zeroed memory of the caller's. */
void modifiers_init(struct modifiers *modifiers, unsigned char *state);

/* For a new map. An action that is down ends that press under the old map's modifiers as well. */
void modifiers_carry_over(struct modifiers *next, const struct modifiers *previous, bool down);

float modifiers_shape(const struct modifiers *modifiers, struct active_binding active, float value);
void modifiers_apply(struct modifiers *modifiers, struct signal *signal);
