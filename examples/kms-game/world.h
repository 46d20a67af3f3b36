/* The simulation. It reads commands and nothing else, so it could run on a server. */
#pragma once

#include <tact.h>

#define PLAYERS 2
#define BOLTS 12
#define TRAIL 24
#define DAZE_TICKS 45

struct body {
	struct tact_vector at, before; /* at the last two ticks, for interpolation */
	struct tact_vector speed;
};

struct ship {
	struct body body;
	struct tact_vector heading, trail[TRAIL];
	struct body bolts[BOLTS]; /* one with no speed is spent */
	uint32_t shots, score;
	uint32_t dazed; /* ticks until it can steer again */
};

struct world {
	struct ship ships[PLAYERS];
	struct tact_vector star;
	unsigned short seed[3];
	uint32_t ticks;
};

enum event { EVENT_FIRED = 1 << 0, EVENT_SCORED = 1 << 1, EVENT_HIT = 1 << 2 };

void world_init(struct world *world);

/* One tick for one ship, whose pointer is in the stage's units. Returns what happened to it. */
uint32_t world_step(struct world *world, size_t player, const struct tact_command *command,
		    const struct tact_map *map);
