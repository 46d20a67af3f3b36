/* Hears one device's controls by the kernel's codes, even if a mapping already names them. */
#pragma once

#include <linux/input-event-codes.h>

#include "tactctl/cli.h"

/* A press and its release, or an axis's trip and its return. */
struct movement {
	uint16_t control;
	int direction; /* 1, or -1 for an axis that went down from its rest */
	float rest;
};

struct raw_controls {
	struct tact *tact;
	tact_context context;
	uint32_t device; /* 0 until one has been used */
	/* If the device is an encoder, the pads that it is split into. They are heard too. */
	uint32_t pads[TACT_MAX_PLAYERS];
	size_t pad_count;
	const struct tact_frame *frame;
	struct tact_edge edge; /* the last of that frame that was read */
	float rests[ABS_CNT];
};

/* Takes the seat. A device of 0 means the first one that is used. Prints the cause of a failure. */
bool raw_controls_start(struct raw_controls *controls, struct tact *tact, uint32_t device);

/* Returns false, having said why, on Escape, a signal, or the loss of the device. */
bool raw_controls_wait(struct raw_controls *controls, struct movement *movement);
