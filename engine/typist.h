/* What tact needs from xkbcommon. A typist without a layout has no modifiers and types nothing. */
#pragma once

#include "engine/layout.h"

#define MAX_KEY_TEXT 32

struct typist {
	struct xkb_state *state;
	struct xkb_compose_state *compose;
	uint16_t modifiers; /* enum tact_modifier */
};

void typist_init(struct typist *typist, const struct layout *layout);
void typist_finish(struct typist *typist);

/* Returns whether the lock LEDs changed. */
bool typist_update(struct typist *typist, uint32_t key, bool down);

/* As for EFFECT_LEDS. */
uint32_t typist_leds(const struct typist *typist);

uint32_t typist_keysym(const struct typist *typist, uint32_t key);
bool typist_repeats(const struct typist *typist, uint32_t key);

/* What a key types now, as UTF-8. A repeat is no part of a Compose sequence. */
void typist_type(struct typist *typist, uint32_t key, bool repeat, char text[MAX_KEY_TEXT]);
void typist_forget_dead_keys(struct typist *typist);

/* By key code, the character printed on each key, or 0. */
void typist_labels(const struct typist *typist, uint32_t printed[256]);
