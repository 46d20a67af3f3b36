/* Finds the keys that type a character in the daemon's layout. */
#pragma once

#include "engine/layout.h"
#include "protocol/control.h"
#include "tactctl/base/cli.h"

#define EVDEV_OFFSET 8 /* from an evdev code to an XKB one */
#define MODIFIER_SETS 4
#define TYPING_KEYS 128

struct key_finder {
	struct layout layout;
	struct xkb_compose_state *compose;
	struct xkb_state *state; /* of whoever gets the keys */
	xkb_keysym_t keysyms[MODIFIER_SETS * TYPING_KEYS]; /* by stroke: a set and a key */
};

/* The main layout in the daemon's status. */
struct layout_names layout_names_in(json_object *status);

/* Returns an exit status, and prints the cause of a failure. */
int key_finder_init(struct key_finder *finder, const struct layout_names *names);
void key_finder_finish(struct key_finder *finder);

/* Follows a key that goes to the same reader, so that its locks and its choice of layout count. */
void key_finder_follow(struct key_finder *finder, uint16_t key, bool down);

/* How many chords it takes: 1, or 2 with a dead key, or 0 if the layout cannot type it. */
size_t key_finder_find(struct key_finder *finder, uint32_t character, struct chord chords[2]);
