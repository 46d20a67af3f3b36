#include "shared.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct tact_map *make_map(void)
{
	struct tact_map *map = tact_map_create();

	if (map) {
		tact_map_define(map, "Run", "KEY_D, -KEY_A");
		tact_map_define(map, "Jump", "KEY_SPACE");
	}
	return map;
}

void step_runner(struct runner *runner, const struct tact_command *command,
		 const struct tact_map *map)
{
	/* A peer may send any value or count, so only signs and a capped count matter. */
	float run = tact_command_axis(command, map, "Run");
	uint32_t jumps = tact_command_action(command, map, "Jump").presses;

	runner->x += 3 * ((run > 0) - (run < 0));
	runner->jumps += (int32_t)(jumps < TICKS ? jumps : TICKS);
	runner->lift = jumps ? 8 : runner->lift - 1;
	runner->height += runner->lift;
	if (runner->height <= 0)
		runner->height = runner->lift = 0;
	runner->next_tick = (int32_t)command->tick + 1;
}

void print_result(const struct snapshot *snapshot)
{
	printf("result:");
	for (const struct runner *runner = snapshot->runners;
	     runner < snapshot->runners + snapshot->count; runner++)
		printf(" [x %d, height %d, jumps %d]", runner->x, runner->height, runner->jumps);
	printf("\n");
}

struct snapshot swap_snapshot(struct snapshot snapshot)
{
	uint32_t words[sizeof(snapshot) / sizeof(uint32_t)];

	memcpy(words, &snapshot, sizeof(words));
	for (size_t i = 0; i < sizeof(words) / sizeof(*words); i++)
		words[i] = htonl(words[i]);
	memcpy(&snapshot, words, sizeof(words));
	return snapshot;
}

static void send_packet(struct link *link, ENetPacket *packet)
{
	if (packet && enet_peer_send(link->peer, 0, packet) < 0)
		enet_packet_destroy(packet);
}

void link_send(struct link *link, const void *bytes, size_t size)
{
	double luck = erand48(link->seed);

	if (luck < 0.2) {
		link->lost++;
		return;
	}

	ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_UNSEQUENCED);

	if (luck < 0.4 && !link->delayed) {
		link->delayed = packet;
		link->reordered++;
		return;
	}
	if (luck > 0.9) {
		send_packet(link, enet_packet_create(bytes, size, ENET_PACKET_FLAG_UNSEQUENCED));
		link->doubled++;
	}
	send_packet(link, packet);
	send_packet(link, link->delayed);
	link->delayed = NULL;
}

void link_finish(struct link *link)
{
	printf("packets: %u lost, %u doubled, %u reordered\n", link->lost, link->doubled,
	       link->reordered);
	enet_packet_destroy(link->delayed);
}

long parse_number(const char *text, long max)
{
	char *end;
	long number = strtol(text, &end, 10);

	return *text && !*end && number >= 0 && number <= max ? number : -1;
}
