/* Stands in for a player, with a pad whose stick jitters. A real game has tact_connect() or tact-sdl. */
#pragma once

#include <tact-local.h>

#define TICK_MS 16

struct thumbs {
	struct tact *input;
	tact_context context;
	int pad;
	unsigned short seed[3];
	float stick;
	int32_t jumps;
};

bool thumbs_init(struct thumbs *thumbs, const struct tact_map *map, unsigned short seed);
void thumbs_finish(struct thumbs *thumbs);

/* Plays for one tick. The game clock numbers its commands from 0, and never skips one. */
struct tact_command thumbs_play(struct thumbs *thumbs);
