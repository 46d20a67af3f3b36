/* The keyboard layouts in use, by number, each with the modifiers that its keyboards share. */
#pragma once

#include "engine/model/xkb-keyboard.h"

/* All zeros has no layouts. */
struct keymaps {
	struct layout layouts[MAX_LAYOUTS];
	struct xkb_keyboard shared[MAX_LAYOUTS];
};

/* Takes its own references, and starts the shared modifiers afresh. */
void keymaps_set(struct keymaps *keymaps, uint32_t number, const struct layout *layout);
void keymaps_finish(struct keymaps *keymaps);
