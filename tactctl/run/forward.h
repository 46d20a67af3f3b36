/* Turns each frame into changes of the outputs: its records here, and its actions in wiring.c. */
#pragma once

#include "tactctl/run/retype.h"
#include "tactctl/run/wiring.h"

#define MAX_HELD_BUTTONS 256

/* A real key or button that is down, and what it holds for the program. */
struct held_button {
	uint32_t device, control;
	struct output *output;
	uint16_t output_control;
	bool is_retyped;
};

struct forwarder {
	struct wiring wiring;
	struct retyper retyper;
	const struct tact_frame *frame; /* while it is being forwarded */
	struct held_button held[MAX_HELD_BUTTONS];
	size_t held_count;
	uint32_t fingers[TACT_MAX_CONTACTS]; /* the contact in each slot, or 0 */
	struct tact_record last_key; /* which made the text that follows it */
	bool retypes_last_key;
	uint8_t cancelled_modifiers; /* a bit for each of modifier_keys[] that may still be down */
	bool warned_of_touch, warned_of_pointer;
};

void forward_frame(struct forwarder *forwarder, const struct tact_frame *frame);

/* Puts everything up and centred at once. */
void forward_reset(struct forwarder *forwarder, uint64_t now_us);
