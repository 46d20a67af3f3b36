/* Turns each frame into changes of the outputs: its records here, and its actions in wiring.c. */
#pragma once

#include "tactctl/run/retype.h"
#include "tactctl/run/wiring.h"

#define MAX_HELD_BUTTONS 1024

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
	struct {
		uint32_t contact, device;
	} fingers[TACT_MAX_CONTACTS]; /* by slot; a free one has no contact */
	struct tact_record last_key; /* which made the text that follows it */
	bool retypes_last_key;
	uint8_t cancelled_modifiers; /* a bit for each of modifier_keys[] that may still be down */
	uint16_t locks; /* the daemon's, as far as run has seen them change */
	uint16_t checked_locks; /* that have been compared with the daemon's since the seat came */
	bool has_input; /* a person has done something */
};

void forward_frame(struct forwarder *forwarder, const struct tact_frame *frame);

/* Lets go of everything, behind what is already waiting. */
void forward_let_go(struct forwarder *forwarder);
