#include "engine/model/keymaps.h"

#include <assert.h>

static void drop(struct keymaps *keymaps, uint32_t number)
{
	xkb_keyboard_finish(&keymaps->shared[number]);
	xkb_keymap_unref(keymaps->layouts[number].keymap);
	xkb_compose_table_unref(keymaps->layouts[number].compose);
}

void keymaps_set(struct keymaps *keymaps, uint32_t number, const struct layout *layout)
{
	assert(number < MAX_LAYOUTS && layout->keymap);
	drop(keymaps, number);
	keymaps->layouts[number] = *layout;
	xkb_keymap_ref(layout->keymap);
	if (layout->compose)
		xkb_compose_table_ref(layout->compose);

	struct layout shared = *layout;

	shared.locks ^= layout->toggled_locks;
	xkb_keyboard_init(&keymaps->shared[number], &shared);
}

void keymaps_finish(struct keymaps *keymaps)
{
	for (uint32_t number = 0; number < MAX_LAYOUTS; number++)
		drop(keymaps, number);
}
