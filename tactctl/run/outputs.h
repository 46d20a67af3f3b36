/* All the virtual devices of one run. They last from its start to its end. */
#pragma once

#include "tactctl/run/machine.h"
#include "tactctl/run/output.h"

#define MAX_OUTPUTS (2 * TACT_MAX_PLAYERS + 3)

struct outputs_plan {
	uint32_t players;
	uint32_t tap_ms;
	bool touchscreen; /* even if the machine has none yet */
};

/* All zeros is empty. */
struct outputs {
	struct output *all[MAX_OUTPUTS]; /* the pads come first, in order */
	size_t count;
	uint32_t players;
	struct output *keyboard, *mouse;
	struct output *touchscreen; /* or NULL */
};

/* Returns once programs can find and open them. Prints the cause of a failure. */
bool outputs_create(struct outputs *outputs, struct outputs_plan plan,
		    const struct machine *machine, const struct console *console);
void outputs_destroy(struct outputs *outputs);

/* One of a numbered shape, or NULL. */
struct output *outputs_find(const struct outputs *outputs, const struct shape *shape,
			    uint32_t player);

/* The shape on which a control comes out, or NULL if there is none. */
const struct shape *outputs_shape_of(uint32_t control);

/* Where a player's control goes, or NULL. */
struct output *outputs_for(const struct outputs *outputs, uint32_t control, uint32_t player);

/* Returns when there will be more to write, or NEVER. */
uint64_t outputs_flush(struct outputs *outputs, uint64_t now_us);
void outputs_reset(struct outputs *outputs, uint64_t now_us);
