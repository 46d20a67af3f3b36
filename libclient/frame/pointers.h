/*
 * The pointers of a frame or of a tick. Number 0 is that of the game as a whole, and it stands for
 * every player's until the daemon first sends one of those.
 */
#pragma once

#include "protocol/entry.h"

/* Each pointer is kept twice, because the game does not see its deltas while a host holds it. */
enum pointer_side { SIDE_GAME, SIDE_HOST, SIDE_COUNT };

struct pointer_set {
	bool split;
	struct pointer_change items[PLAYER_COUNT][SIDE_COUNT];
};

/* Gives a pointer's two sides, to fold a change into. */
static inline struct pointer_change *pointer_set_sides(struct pointer_set *set, uint32_t player)
{
	if (player && !set->split) {
		for (size_t other = 1; other < LENGTH(set->items); other++)
			memcpy(set->items[other], set->items[0], sizeof(set->items[0]));
		set->split = true;
	}
	return set->items[player];
}

static inline const struct pointer_change *pointer_set_get(const struct pointer_set *set,
							   uint32_t player, enum pointer_side side)
{
	return &set->items[set->split ? player : 0][side];
}

/* Keeps the positions and clears the deltas. */
static inline void pointer_set_restart(struct pointer_set *set)
{
	for (size_t player = 0; player < (set->split ? LENGTH(set->items) : 1); player++)
		for (size_t side = 0; side < SIDE_COUNT; side++)
			fold_restart_pointer(&set->items[player][side]);
}

/* Puts every pointer at one place. */
static inline void pointer_set_place(struct pointer_set *set, float x, float y)
{
	set->split = false;
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		set->items[0][side].x = x;
		set->items[0][side].y = y;
	}
}
