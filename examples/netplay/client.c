/* A player that presses keys at random, sends its commands, and predicts where they lead. */
#include <linux/input-event-codes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tact-local.h>

#include "shared.h"

#define PACKET_BYTES 1200

static struct tact_map *map;
static struct link uplink;
static struct tact_command history[TICKS];
static int32_t ticks, jumps, corrections;
static struct snapshot state; /* the server's newest, with this player's runner predicted */

/* A real game has a player here, and tact_connect() in place of tact_local_create(). */
static void play_tick(struct tact *input, tact_context player, int keyboard, unsigned short *seed)
{
	if (erand48(seed) < 0.1) {
		uint32_t key = erand48(seed) < 0.5 ? KEY_D : KEY_A;

		tact_virtual_control(input, keyboard, key, erand48(seed) < 0.6);
	}
	if (erand48(seed) < 0.1) {
		tact_virtual_control(input, keyboard, KEY_SPACE, 1);
		tact_virtual_control(input, keyboard, KEY_SPACE, 0);
		jumps++;
	}
	tact_local_advance(input, TICK_MS * 1000);
	tact_update(input);
	tact_begin_tick(input);
	history[ticks] = tact_command(input, player);
	if (state.runners[state.you].next_tick <= ticks)
		step_runner(&state.runners[state.you], &history[ticks], map);
	ticks++;
}

/* Each packet has all that the server has not confirmed, so a lost one costs only time. */
static void send_commands(void)
{
	unsigned char packet[PACKET_BYTES];
	size_t used = 0;

	for (int32_t i = state.runners[state.you].received; i < ticks && used + 2 < sizeof(packet);
	     i++) {
		int size = tact_command_encode(&history[i], packet + used + 2,
					       sizeof(packet) - used - 2);

		if (size < 0)
			break;
		packet[used] = (unsigned char)(size >> 8);
		packet[used + 1] = (unsigned char)size;
		used += 2 + (size_t)size;
	}
	if (used)
		link_send(&uplink, packet, used);
}

/* Starts again from the server's state, and replays the commands that it has yet to run. */
static void reconcile(const ENetPacket *packet)
{
	struct snapshot next;

	if (packet->dataLength != sizeof(next))
		return;
	memcpy(&next, packet->data, sizeof(next));
	next = swap_snapshot(next);
	if (next.tick <= state.tick || next.you < 0 || next.you >= next.count ||
	    next.count > MAX_RUNNERS)
		return;

	struct runner *own = &next.runners[next.you];
	const struct runner *predicted = &state.runners[next.you];

	if (own->next_tick < 0 || own->received < 0)
		return;
	while (own->next_tick < ticks)
		step_runner(own, &history[own->next_tick], map);
	corrections += own->next_tick == predicted->next_tick &&
		       (own->x != predicted->x || own->height != predicted->height);
	state = next;
}

/* False once the server has gone. */
static bool receive_for(ENetHost *host, uint32_t ms)
{
	uint32_t until_ms = enet_time_get() / ms * ms + ms;
	ENetEvent event;

	do {
		while (enet_host_service(host, &event, 1) > 0) {
			if (event.type == ENET_EVENT_TYPE_DISCONNECT)
				return false;
			if (event.type == ENET_EVENT_TYPE_RECEIVE) {
				reconcile(event.packet);
				enet_packet_destroy(event.packet);
			}
		}
	} while ((int32_t)(enet_time_get() - until_ms) < 0);
	return true;
}

int main(int argc, char **argv)
{
	long port = argc == 3 ? parse_number(argv[1], UINT16_MAX) : -1;
	long seed = argc == 3 ? parse_number(argv[2], UINT16_MAX) : -1;

	if (port < 1 || seed < 0) {
		fprintf(stderr, "usage: netplay-client PORT SEED\n");
		return 2;
	}

	ENetAddress address = { htonl(INADDR_LOOPBACK), (uint16_t)port };
	ENetHost *host = enet_initialize() ? NULL : enet_host_create(NULL, 1, 1, 0, 0);
	struct tact *input = tact_local_create(NULL);
	unsigned short whim[3] = { 2, 0, (unsigned short)seed };

	if (!host || !input || !(map = make_map())) {
		perror("netplay-client");
		return 1;
	}

	int keyboard = tact_virtual_add(input, TACT_DEVICE_KEYBOARD, NULL);
	tact_context player = tact_attach(input, map, NULL);

	tact_update(input);
	uplink = (struct link){
		.peer = enet_host_connect(host, &address, 1, tact_map_fingerprint(map)),
		.seed = { 3, 0, (unsigned short)seed },
	};
	while (receive_for(host, TICK_MS)) {
		if (state.over)
			enet_peer_disconnect(uplink.peer, 0);
		else if (state.tick && ticks < TICKS)
			play_tick(input, player, keyboard, whim);
		send_commands();
	}
	link_finish(&uplink);
	if (state.over) {
		printf("player %d pressed Jump %d times; the server counted %d\n", state.you + 1,
		       jumps, state.runners[state.you].jumps);
		printf("predictions corrected: %d\n", corrections);
		print_result(&state);
	} else {
		fprintf(stderr, "netplay-client: no server on port %ld has a place for it\n", port);
	}
	enet_host_destroy(host);
	tact_disconnect(input);
	tact_map_destroy(map);
	return !state.over;
}
