/*
 * One side of a rollback game. It runs each tick at once, with a guess for the other player, and runs
 * ticks again when the real command differs. It has no sockets and no clock.
 */
#pragma once

#include "world.h"

#define PACKET_BYTES 1200
#define MAX_AHEAD 32 /* ticks past the other side, after which this one waits */

struct rollback {
	const struct tact_map *map;
	size_t me;
	struct tact_history *histories[PLAYERS];
	uint64_t tick; /* the next to run */
	uint64_t acknowledged; /* the other side has all of this one's commands before this tick */
	struct world world;
	struct world saved[MAX_AHEAD]; /* as it was before each of the last ticks */
	unsigned rollbacks;
};

bool rollback_init(struct rollback *game, const struct tact_map *map, size_t me);
void rollback_finish(struct rollback *game);

bool rollback_can_advance(const struct rollback *game);

/* Runs the next tick with this player's command for it. */
void rollback_advance(struct rollback *game, const struct tact_command *command);

/* Whether both sides have all commands before this tick. */
bool rollback_agreed(const struct rollback *game, uint64_t tick);

/* Returns the packet's size. */
size_t rollback_write_packet(struct rollback *game, unsigned char packet[PACKET_BYTES]);
void rollback_read_packet(struct rollback *game, const unsigned char *packet, size_t size);
