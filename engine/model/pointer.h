/*
 * Where a client's pointers are, and the rectangles of its blocking UI. Pointer 0 is that of the
 * game as a whole, and every device moves it. Each player has another, which that player's devices
 * move, as do the devices that have no player.
 */
#pragma once

#include <tact.h>

#include "protocol/event.h"

#define POINTER_COUNT PLAYER_COUNT

struct position {
	double x, y;
};

struct pointers {
	struct position positions[POINTER_COUNT];
	bool split; /* until a player's pointer first moves by itself, pointer 0 stands for all */
	uint32_t width, height; /* of the viewport */
	struct tact_rect *blockers;
	size_t blocker_count;
	bool captured; /* by the game, so that they are unseen and no blocker counts */
};

void pointers_init(struct pointers *pointers);
void pointers_finish(struct pointers *pointers);

/* Gives each player a pointer of their own, at the place of pointer 0. */
void pointers_split(struct pointers *pointers);

/* Each pointer keeps its relative place. */
void pointers_resize(struct pointers *pointers, uint32_t width, uint32_t height);

/* The nearest position that is inside the viewport. */
struct position pointers_confine(const struct pointers *pointers, double x, double y);
void pointers_move_to(struct pointers *pointers, uint32_t player, double x, double y);

/* False if memory runs out, and then the old blockers stay. */
bool pointers_set_blockers(struct pointers *pointers, const struct tact_rect *rects, size_t count);
bool pointers_blocked_at(const struct pointers *pointers, struct position position);

static inline struct position pointers_position(const struct pointers *pointers, uint32_t player)
{
	return pointers->positions[pointers->split ? player : 0];
}

static inline bool pointers_blocked(const struct pointers *pointers, uint32_t player)
{
	return pointers->blocker_count &&
	       pointers_blocked_at(pointers, pointers_position(pointers, player));
}
