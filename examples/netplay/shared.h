/* What the server and its clients agree on: the game, the packets, and a bad network. */
#pragma once

#include <enet/enet.h>
#include <tact.h>

#define MAX_RUNNERS 4
#define TICK_MS 16
#define TICKS 200 /* commands from each client */

/* Whole numbers, so that every machine computes the same. */
struct runner {
	int32_t x, height, lift, jumps;
	int32_t next_tick; /* of its player's commands, the first that is not in this state */
	int32_t received; /* all of its player's commands before this tick have arrived */
};

/* The server's packet. A client's is commands, each after a 16-bit length. */
struct snapshot {
	int32_t tick, you, count, over;
	struct runner runners[MAX_RUNNERS];
};

/* Drops a fifth of what it is given, sends a tenth twice, and lets a fifth be overtaken. */
struct link {
	ENetPeer *peer;
	unsigned short seed[3];
	ENetPacket *delayed;
	unsigned lost, doubled, reordered;
};

struct tact_map *make_map(void);
void step_runner(struct runner *runner, const struct tact_command *command,
		 const struct tact_map *map);
void print_result(const struct snapshot *snapshot);

/* To network byte order, or back. */
struct snapshot swap_snapshot(struct snapshot snapshot);

void link_send(struct link *link, const void *bytes, size_t size);
void link_finish(struct link *link);

/* A number from the command line, or -1. */
long parse_number(const char *text, long max);
