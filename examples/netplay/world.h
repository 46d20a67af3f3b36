/* Two runners who jump and shove each other. Whole numbers, so that every machine computes the same. */
#pragma once

#include <tact.h>

#define PLAYERS 2

struct world {
	struct runner {
		int32_t x, height, lift, jumps;
	} runners[PLAYERS];
	uint32_t checksum; /* of every state so far, so that any tick run differently shows */
};

/* Returns the game's map, or NULL if memory runs out. */
struct tact_map *world_map(void);

void world_step(struct world *world, const struct tact_command commands[PLAYERS],
		const struct tact_map *map);
