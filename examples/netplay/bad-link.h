/* One way of a bad network. From its seed, it loses, doubles and delays packets, and so reorders them. */
#pragma once

#include "rollback.h"

#define MAX_IN_FLIGHT 64

struct packet {
	unsigned number, steps_left;
	size_t size;
	unsigned char bytes[PACKET_BYTES];
};

struct bad_link {
	unsigned short seed[3];
	unsigned sent, newest, lost, doubled, reordered;
	size_t count;
	struct packet in_flight[MAX_IN_FLIGHT];
};

/* Call this once a tick: it also counts down the delays. */
void bad_link_send(struct bad_link *link, struct packet packet);

/* Takes a packet whose delay is over. Returns false if there is none. */
bool bad_link_receive(struct bad_link *link, struct packet *packet);
