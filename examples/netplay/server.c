/* The authority. It needs no daemon: only a map, and a queue for each player. */
#include <errno.h>
#include <stdio.h>

#include "shared.h"

/* A player's ticks start once this many are waiting, which hides most loss and jitter. */
#define BUFFER_TICKS 3

static struct tact_map *map;
static struct snapshot state;
static struct player {
	struct link link;
	struct tact_queue *queue;
	bool gone;
} players[MAX_RUNNERS];
static int32_t joined, left;

static void take_commands(size_t index, const ENetPacket *packet)
{
	struct tact_queue *queue = players[index].queue;
	struct runner *runner = &state.runners[index];
	struct tact_command command;

	for (size_t at = 0, size; at + 2 <= packet->dataLength; at += 2 + size) {
		size = (size_t)packet->data[at] << 8 | packet->data[at + 1];
		if (at + 2 + size > packet->dataLength ||
		    tact_command_decode(&command, packet->data + at + 2, size) < 0 ||
		    command.tick >= TICKS)
			return;
		if (tact_queue_push(queue, &command) == -ERANGE)
			tact_queue_resync(queue, &command);
		runner->received += command.tick == (uint64_t)runner->received;
	}
}

static void handle(const ENetEvent *event)
{
	struct player *player = event->peer->data;

	if (event->type == ENET_EVENT_TYPE_CONNECT) {
		if (event->data != tact_map_fingerprint(map) || joined == state.count) {
			enet_peer_disconnect(event->peer, 0);
			return;
		}
		event->peer->data = &players[joined];
		players[joined++].link.peer = event->peer;
	} else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
		if (player)
			take_commands((size_t)(player - players), event->packet);
		enet_packet_destroy(event->packet);
	} else if (player) {
		event->peer->data = NULL;
		player->gone = true;
		left++;
	}
}

/* The server never waits. A queue fills in for a missing command, and delivers its jumps later. */
static void tick(void)
{
	state.over = true;
	for (int32_t i = 0; i < state.count; i++) {
		struct runner *runner = &state.runners[i];

		if (runner->received >= BUFFER_TICKS && !players[i].gone) {
			struct tact_command command = tact_queue_pop(players[i].queue);

			step_runner(runner, &command, map);
		}
		state.over &= players[i].gone ||
			      (runner->received == TICKS && runner->next_tick >= TICKS);
	}
}

/* The last snapshot is repeated until its client has it and leaves. */
static void send_snapshots(void)
{
	state.tick++;
	for (state.you = 0; state.you < joined; state.you++) {
		struct snapshot packet = swap_snapshot(state);

		if (!players[state.you].gone)
			link_send(&players[state.you].link, &packet, sizeof(packet));
	}
}

int main(int argc, char **argv)
{
	ENetAddress address = { .host = htonl(INADDR_LOOPBACK) };
	long seed = argc == 3 ? parse_number(argv[2], UINT16_MAX) : -1;

	if (seed < 0 || (state.count = (int32_t)parse_number(argv[1], MAX_RUNNERS)) < 1) {
		fprintf(stderr, "usage: netplay-server PLAYERS SEED, for 1 to 4 players\n");
		return 2;
	}

	ENetHost *host =
		enet_initialize() ? NULL : enet_host_create(&address, MAX_RUNNERS, 1, 0, 0);

	if (!host || !(map = make_map())) {
		perror("netplay-server");
		return 1;
	}
	for (int32_t i = 0; i < state.count; i++)
		players[i] = (struct player){
			.link.seed = { 1, (unsigned short)i, (unsigned short)seed },
			.queue = tact_queue_create(map, 0),
		};
	setlinebuf(stdout);
	printf("port %u\n", host->address.port);
	for (uint32_t due_ms = enet_time_get(); left < state.count;) {
		ENetEvent event;

		while (enet_host_service(host, &event, 1) > 0)
			handle(&event);
		if ((int32_t)(enet_time_get() - due_ms) < 0)
			continue;
		due_ms = enet_time_get() / TICK_MS * TICK_MS + TICK_MS;
		if (joined == state.count && !state.over)
			tick();
		if (joined == state.count)
			send_snapshots();
	}
	for (int32_t i = 0; i < state.count; i++) {
		link_finish(&players[i].link);
		tact_queue_destroy(players[i].queue);
	}
	print_result(&state);
	enet_host_destroy(host);
	tact_map_destroy(map);
	return 0;
}
