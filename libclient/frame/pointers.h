/*
 * The pointers of a frame or of a tick. Number 0 is that of the game as a whole, and it stands for
 * every player's until the daemon first sends one of those.
 */
#pragma once

#include "protocol/entry.h"

struct pointer_set {
	bool split;
	struct {
		struct pointer_change game;
		struct pointer_change host_only; /* deltas that the game does not see */
	} items[PLAYER_COUNT];
};

/* These two are out of line, since few games have more than one pointer. */
void pointer_set_split(struct pointer_set *set);
void pointer_set_restart_players(struct pointer_set *set);

static inline void pointer_set_restart_one(struct pointer_set *set, size_t player)
{
	fold_restart_pointer(&set->items[player].game);
	set->items[player].host_only = (struct pointer_change){ 0 };
}

/* While the host holds a pointer, the game's only moves. */
static inline void pointer_set_add(struct pointer_set *set, uint32_t player,
				   const struct pointer_change *change, bool host_only)
{
	if (UNLIKELY(player && !set->split))
		pointer_set_split(set);
	fold_pointer(host_only ? &set->items[player].host_only : &set->items[player].game, change);
	set->items[player].game.x = change->x;
	set->items[player].game.y = change->y;
}

/* A player's pointer as a context of the game has it, or one of the host. */
static inline struct pointer_change pointer_set_get(const struct pointer_set *set, uint32_t player,
						    bool for_host)
{
	size_t index = set->split ? player : 0;

	if (LIKELY(!for_host))
		return set->items[index].game;

	struct pointer_change sum = set->items[index].host_only;

	fold_pointer(&sum, &set->items[index].game);
	return sum;
}

/*
 * For a context that is hidden or shown partway through a frame or a tick. It has the pointer's
 * deltas, or none while it is hidden, plus a balance. This moves the deltas so far into the balance
 * as it is hidden, and out as it is shown.
 */
static inline void pointer_balance(struct pointer_change *balance, struct pointer_change so_far,
				   bool hides)
{
	int sign = hides ? 1 : -1;

	add_saturating(&balance->dx, sign * MAX(so_far.dx, -INT32_MAX));
	add_saturating(&balance->dy, sign * MAX(so_far.dy, -INT32_MAX));
	add_saturating(&balance->wheel_v120, sign * MAX(so_far.wheel_v120, -INT32_MAX));
	add_saturating(&balance->hwheel_v120, sign * MAX(so_far.hwheel_v120, -INT32_MAX));
}

static inline void pointer_add_balance(struct pointer_change *change, struct pointer_change balance)
{
	balance.x = change->x;
	balance.y = change->y;
	fold_pointer(change, &balance);
}

/* Keeps the positions and clears the deltas. */
static inline void pointer_set_restart(struct pointer_set *set)
{
	pointer_set_restart_one(set, 0);
	if (UNLIKELY(set->split))
		pointer_set_restart_players(set);
}

/* Puts every pointer at one place. */
static inline void pointer_set_place(struct pointer_set *set, float x, float y)
{
	set->split = false;
	set->items[0].game.x = x;
	set->items[0].game.y = y;
}
