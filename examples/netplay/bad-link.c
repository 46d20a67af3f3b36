#include "bad-link.h"

#include <stdlib.h>

#define MIN_DELAY 2
#define MAX_DELAY 9

static void launch(struct bad_link *link, struct packet packet)
{
	packet.steps_left = MIN_DELAY + (unsigned)nrand48(link->seed) % (MAX_DELAY - MIN_DELAY + 1);
	if (link->count < MAX_IN_FLIGHT)
		link->in_flight[link->count++] = packet;
}

void bad_link_send(struct bad_link *link, struct packet packet)
{
	double luck = erand48(link->seed);

	for (size_t i = 0; i < link->count; i++)
		link->in_flight[i].steps_left -= link->in_flight[i].steps_left > 0;
	packet.number = ++link->sent;
	if (luck < 0.2) {
		link->lost++;
		return;
	}
	launch(link, packet);
	if (luck > 0.9) {
		link->doubled++;
		launch(link, packet);
	}
}

bool bad_link_receive(struct bad_link *link, struct packet *packet)
{
	for (size_t i = 0; i < link->count; i++) {
		if (link->in_flight[i].steps_left)
			continue;
		*packet = link->in_flight[i];
		link->in_flight[i] = link->in_flight[--link->count];
		if (packet->number < link->newest)
			link->reordered++;
		else
			link->newest = packet->number;
		return true;
	}
	return false;
}
