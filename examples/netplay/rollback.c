/*
 * A packet is the first tick that its sender lacks, in four bytes, and then all of its commands that
 * have not been acknowledged, each after a byte with its size. So a lost packet costs only time.
 */
#include "rollback.h"

#include <endian.h>
#include <string.h>

bool rollback_init(struct rollback *game, const struct tact_map *map, size_t me)
{
	*game = (struct rollback){ .map = map, .me = me };
	for (size_t i = 0; i < PLAYERS; i++)
		game->histories[i] = tact_history_create(map, 0);
	return game->histories[0] && game->histories[1];
}

void rollback_finish(struct rollback *game)
{
	for (size_t i = 0; i < PLAYERS; i++)
		tact_history_destroy(game->histories[i]);
}

static struct tact_history *theirs(const struct rollback *game)
{
	return game->histories[1 - game->me];
}

bool rollback_can_advance(const struct rollback *game)
{
	return game->tick < tact_history_first_missing(theirs(game)) + MAX_AHEAD &&
	       game->tick < game->acknowledged + TACT_HISTORY_WINDOW;
}

bool rollback_agreed(const struct rollback *game, uint64_t tick)
{
	return tact_history_first_missing(theirs(game)) >= tick && game->acknowledged >= tick;
}

static void run_tick(struct rollback *game, uint64_t tick)
{
	struct tact_command commands[PLAYERS];

	for (size_t i = 0; i < PLAYERS; i++)
		tact_history_get(game->histories[i], tick, &commands[i]);
	game->saved[tick % MAX_AHEAD] = game->world;
	world_step(&game->world, commands, game->map);
}

void rollback_advance(struct rollback *game, const struct tact_command *command)
{
	tact_history_add(game->histories[game->me], command);
	run_tick(game, game->tick++);
}

size_t rollback_write_packet(struct rollback *game, unsigned char packet[PACKET_BYTES])
{
	uint32_t missing = htole32((uint32_t)tact_history_first_missing(theirs(game)));
	size_t used = sizeof(missing);

	memcpy(packet, &missing, sizeof(missing));
	for (uint64_t tick = game->acknowledged;
	     tick < game->tick && used + 1 + UINT8_MAX <= PACKET_BYTES; tick++) {
		struct tact_command command;

		tact_history_get(game->histories[game->me], tick, &command);

		int size = tact_command_encode(&command, packet + used + 1, UINT8_MAX);

		if (size < 0)
			break;
		packet[used] = (unsigned char)size;
		used += 1 + (size_t)size;
	}
	return used;
}

void rollback_read_packet(struct rollback *game, const unsigned char *packet, size_t size)
{
	struct tact_command command;
	uint32_t missing;
	uint64_t wrong;

	if (size < sizeof(missing))
		return;
	memcpy(&missing, packet, sizeof(missing));
	missing = le32toh(missing);
	if (missing > game->acknowledged && missing <= game->tick)
		game->acknowledged = missing;
	for (size_t at = sizeof(missing); at < size && packet[at] < size - at;
	     at += 1U + packet[at])
		if (tact_command_decode(&command, packet + at + 1, packet[at]) == 0)
			tact_history_add(theirs(game), &command);

	if (!tact_history_rollback(theirs(game), &wrong))
		return;
	game->rollbacks++;
	game->world = game->saved[wrong % MAX_AHEAD];
	for (uint64_t tick = wrong; tick < game->tick; tick++)
		run_tick(game, tick);
}
