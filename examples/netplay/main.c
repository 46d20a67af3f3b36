/* Two copies of this program play each other over ENet, on this machine. */
#include <enet/enet.h>
#include <stdio.h>
#include <stdlib.h>

#include "bad-link.h"
#include "thumbs.h"

#define TICKS 200

static struct rollback game;
static struct thumbs thumbs;
static struct bad_link uplink;
static ENetPeer *peer;

/* Takes what arrives until the next tick is due. False once the other side has gone. */
static bool receive_until_tick(ENetHost *host)
{
	uint32_t until_ms = enet_time_get() / TICK_MS * TICK_MS + TICK_MS;
	ENetEvent event;

	while ((int32_t)(enet_time_get() - until_ms) < 0) {
		if (enet_host_service(host, &event, 1) <= 0)
			continue;
		if (event.type == ENET_EVENT_TYPE_DISCONNECT)
			return false;
		if (event.type == ENET_EVENT_TYPE_RECEIVE) {
			rollback_read_packet(&game, event.packet->data, event.packet->dataLength);
			enet_packet_destroy(event.packet);
		} else if (game.me == 0 && event.data != tact_map_fingerprint(game.map)) {
			enet_peer_disconnect(event.peer, 0);
		} else {
			peer = event.peer;
		}
	}
	return true;
}

static void send_commands(void)
{
	struct packet packet = { 0 };

	packet.size = rollback_write_packet(&game, packet.bytes);
	bad_link_send(&uplink, packet);
	while (bad_link_receive(&uplink, &packet)) {
		ENetPacket *datagram =
			enet_packet_create(packet.bytes, packet.size, ENET_PACKET_FLAG_UNSEQUENCED);

		if (datagram && enet_peer_send(peer, 0, datagram) < 0)
			enet_packet_destroy(datagram);
	}
}

/* Returns whether the game was played to its end. */
static bool play(ENetHost *host)
{
	while (receive_until_tick(host)) {
		if (!peer)
			continue;
		if (game.tick < TICKS && rollback_can_advance(&game)) {
			struct tact_command command = thumbs_play(&thumbs);

			rollback_advance(&game, &command);
		}
		if (rollback_agreed(&game, TICKS))
			enet_peer_disconnect(peer, 0);
		else
			send_commands();
	}
	return tact_history_first_missing(game.histories[1 - game.me]) == TICKS;
}

static void print_result(void)
{
	const struct runner *runners = game.world.runners;

	printf("packets: %u lost, %u doubled, %u reordered\n", uplink.lost, uplink.doubled,
	       uplink.reordered);
	printf("rollbacks: %u in %d ticks\n", game.rollbacks, TICKS);
	printf("result: x %d and %d, jumps %d and %d, checksum %08x\n", runners[0].x, runners[1].x,
	       runners[0].jumps, runners[1].jumps, game.world.checksum);
}

/* Returns -1 for anything but a number of 16 bits. */
static long parse_number(const char *text)
{
	char *end;
	long number = strtol(text, &end, 10);

	return *text && !*end && number >= 0 && number <= UINT16_MAX ? number : -1;
}

int main(int argc, char **argv)
{
	long seed = argc > 1 ? parse_number(argv[1]) : -1,
	     port = argc > 2 ? parse_number(argv[2]) : 0;

	if (argc > 3 || seed < 0 || port < 0) {
		fprintf(stderr,
			"usage: netplay SEED [PORT]; without a port it waits, and prints its own\n");
		return 2;
	}

	ENetAddress address = { htonl(INADDR_LOOPBACK), (uint16_t)port };
	ENetHost *host =
		enet_initialize() ? NULL : enet_host_create(port ? NULL : &address, 1, 1, 0, 0);
	struct tact_map *map = world_map();

	if (!host || !map || !rollback_init(&game, map, port ? 1 : 0) ||
	    !thumbs_init(&thumbs, map, (unsigned short)seed)) {
		perror("netplay");
		return 1;
	}
	uplink.seed[2] = (unsigned short)seed;
	setlinebuf(stdout);
	if (port)
		enet_host_connect(host, &address, 1, tact_map_fingerprint(map));
	else
		printf("port %u\n", host->address.port);

	bool finished = play(host);

	if (finished)
		print_result();
	else
		fprintf(stderr,
			"netplay: the other side has gone, is not there, or has another map\n");
	enet_host_destroy(host);
	thumbs_finish(&thumbs);
	rollback_finish(&game);
	tact_map_destroy(map);
	return !finished;
}
