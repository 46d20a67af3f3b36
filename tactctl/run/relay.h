/* run's side of the daemon: it holds the seat, and keeps the virtual devices in step with it. */
#pragma once

#include "tactctl/run/forward.h"

struct relay {
	struct tact *tact;
	struct console console;
	struct machine machine;
	struct profile profile;
	struct outputs outputs;
	struct forwarder forwarder;
	tact_lease sensors; /* held only while the program has a motion device open */
	bool has_seat;
	uint32_t warned_players; /* a bit for each who has a pad but no virtual one */
};

/*
 * Makes the devices and takes the seat. The connection, the console and the profile are already
 * there. Prints the cause of a failure.
 */
bool relay_start(struct relay *relay, struct outputs_plan plan);
void relay_finish(struct relay *relay);

/* Passes a frame on to the program. Returns when this must next be called, or NEVER. */
uint64_t relay_frame(struct relay *relay, const struct tact_frame *frame);

/* Call it when the profile has changed. What it has bound anew comes up. */
void relay_use_profile(struct relay *relay);

/* Types the profile's quit keys. Returns false if there are none, or the seat is another's. */
bool relay_ask_to_quit(struct relay *relay);
