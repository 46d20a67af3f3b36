/*
 * Compiled keyboard layouts. Loading one reads XKB's files, so the engine never does that itself:
 * its owner loads a layout and hands it over in an EVENT_LAYOUT.
 */
#pragma once

#include <xkbcommon/xkbcommon-compose.h>
#include <xkbcommon/xkbcommon.h>

#include "protocol/event.h"

/* The engine takes its own references to what it keeps. */
struct layout {
	struct layout_names names;
	struct xkb_keymap *keymap;
	struct xkb_compose_table *compose; /* or NULL */
	uint32_t locks; /* TACT_MOD_CAPS_LOCK and TACT_MOD_NUM_LOCK, to start with */
	/* The locks that start the other way on keyboards that share modifiers. */
	uint32_t toggled_locks;
};

/*
 * Compiles the keymap of layout->names, or the keymap in "text" if that is not NULL. On failure
 * it returns a negative errno and puts the cause in error.
 */
int layout_load_keymap(struct layout *layout, const char *text, char *error, size_t size);

/* Loads the Compose table of layout->names.locale, else that of "C". Failure is as above. */
int layout_load_compose(struct layout *layout, char *error, size_t size);

void layout_finish(struct layout *layout);
