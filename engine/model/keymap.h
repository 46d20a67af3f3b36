/*
 * Keyboard layouts in use, and the modifiers, locks and dead keys that xkbcommon keeps for each
 * keyboard. A keyboard without a layout has no modifiers and types nothing.
 */
#pragma once

#include "engine/layout.h"

#define MAX_KEY_TEXT 32

struct xkb_keyboard {
	struct xkb_state *state;
	struct xkb_compose_state *compose;
	uint16_t modifiers; /* enum tact_modifier */
};

void xkb_keyboard_init(struct xkb_keyboard *keyboard, const struct layout *layout);
void xkb_keyboard_finish(struct xkb_keyboard *keyboard);

/* Returns whether the lock LEDs changed. */
bool xkb_keyboard_update(struct xkb_keyboard *keyboard, uint32_t key, bool down);

/* As for EFFECT_LEDS. */
uint32_t xkb_keyboard_leds(const struct xkb_keyboard *keyboard);

uint32_t xkb_keyboard_keysym(const struct xkb_keyboard *keyboard, uint32_t key);
bool xkb_keyboard_repeats(const struct xkb_keyboard *keyboard, uint32_t key);

/* What a key types now, as UTF-8. A repeat does not count in a Compose sequence. */
void xkb_keyboard_type(struct xkb_keyboard *keyboard, uint32_t key, bool repeat,
		       char text[MAX_KEY_TEXT]);
/* What a key gives while Ctrl is held, such as 0x1e for "^", or 0. */
uint32_t xkb_keyboard_control_character(const struct xkb_keyboard *keyboard, uint32_t key);

void xkb_keyboard_forget_dead_keys(struct xkb_keyboard *keyboard);

/* By key code, the character printed on each key, or 0. */
void xkb_keyboard_labels(const struct xkb_keyboard *keyboard, uint32_t printed[256]);

/*
 * By number, each with the modifiers that the keyboards of no player share, and those of each
 * player. All zeros has no layouts.
 */
struct keymaps {
	struct layout layouts[MAX_LAYOUTS];
	struct xkb_keyboard shared[MAX_LAYOUTS];
	struct xkb_keyboard of_players[MAX_LAYOUTS][TACT_MAX_PLAYERS];
};

/* Takes its own references, and starts the shared modifiers afresh. */
void keymaps_set(struct keymaps *keymaps, uint32_t number, const struct layout *layout);
void keymaps_finish(struct keymaps *keymaps);
