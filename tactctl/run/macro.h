/* A profile's script, in the language of "tactctl inject", played on one player's virtual devices. */
#pragma once

#include "tactctl/input/inject-script.h"
#include "tactctl/run/outputs.h"

struct macro {
	struct script script;
	struct outputs *outputs;
	uint32_t player;
	uint32_t source; /* it counts as a device of its own */
	uint32_t runs; /* that are asked for, with the present one */
	size_t next;
	uint64_t resume_us;
	struct control_set down;
	int32_t levels[TACT_PAD_RIGHT_TRIGGER + 1 - TACT_PAD_LEFT_X];
};

/* Fills in an empty script. Returns false, with the cause in its error, unless run can play it. */
bool macro_parse(struct script *script, const char *text);

/*
 * Takes the next step, once the last has gone out. Returns false if it cannot yet, and then lowers
 * wake_us if it waits for a time. What the script leaves down comes up at its end.
 */
bool macro_advance(struct macro *macro, uint64_t now_us, uint64_t *wake_us);

/* Ends it, with everything up. */
void macro_stop(struct macro *macro);
