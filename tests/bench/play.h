/* The game that the benchmarks play. */
#pragma once

#include <linux/input-event-codes.h>
#include <stdio.h>
#include <tact.h>

#include "tests/bench/row.h"

#define USUAL_ACTIONS 32

/* Jump, Look/Right, and spare actions on keys that no benchmark presses. */
static inline struct tact_map *play_map(unsigned actions)
{
	struct tact_map *map = tact_map_create();

	require(tact_map_define(map, "Jump", "KEY_SPACE, PAD_SOUTH") >= 0);
	require(tact_map_define(map, "Look/Right", "REL_X") >= 0);
	for (unsigned i = 3; i < actions; i++) {
		char name[32];

		snprintf(name, sizeof(name), "Spare/%u", i);
		require(tact_map_define(map, name, tact_control_name(KEY_1 + i % 48)) >= 0);
	}
	return map;
}

/* Returns once the game's actions are live. */
static inline tact_context play_attach(struct tact *tact, unsigned actions, uint32_t player)
{
	struct tact_map *map = play_map(actions);
	tact_context context =
		tact_attach(tact, map, &(struct tact_context_options){ .player = player });

	tact_map_destroy(map);
	require(tact_sync(tact, 20000) == 0);
	tact_update(tact);
	require(tact_context_state(tact, context) == TACT_CONTEXT_LIVE);
	return context;
}
