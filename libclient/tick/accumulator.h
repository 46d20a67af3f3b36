/*
 * Collects the input for the next command. Every change that goes into a frame also comes here, so
 * reading frames and reading commands do not disturb each other.
 *
 * While the daemon clock runs, a change waits in a queue until the tick that contains its time is
 * taken. The daemon splits changes at the ends of ticks, so each belongs to exactly one. On the
 * game clock a change is accumulated at once.
 */
#pragma once

#include "libclient/frame/frame.h"
#include "libclient/state/contexts.h"

/* What the accumulator has of one context. */
struct tick_context {
	struct list link;
	const struct desired_context *desired; /* its table has the slots; read it under the lock */
	const struct frame_context *frame; /* its table says how many actions there are here */
	struct action_change *actions;
	uint64_t changed; /* as in struct frame_context, for the next tick */
	struct tact_command command; /* of the current tick */
	size_t later_part_count; /* that it has in desired->later_parts */
	bool is_read_wide; /* by tact_wide_get() */
	bool has_new_view; /* since the recorded tick began, so it replaces the recorded one */
	bool is_hidden, has_balance;
	float view[4];
	struct pointer_change balance; /* see pointer_balance() */
};

struct queued_change;

struct accumulator {
	struct list contexts;
	uint64_t start_us; /* of the next tick */
	uint64_t last_start_us; /* of the current tick */
	bool queueing; /* the daemon clock runs */
	bool overflowed; /* the queue was full, so some changes were accumulated before their tick */
	struct queued_change *queue; /* circular */
	size_t first, count;
	struct pointer_set pointers;
};

void accumulator_init(struct accumulator *accumulator, uint64_t now_us);
void accumulator_finish(struct accumulator *accumulator);

/* This must succeed before accumulator_restart() turns queueing on. */
bool accumulator_allocate_queue(struct accumulator *accumulator);

void tick_context_init(struct tick_context *context, const struct desired_context *desired,
		       const struct frame_context *frame);

/* Also takes the context out of the accumulator. */
void tick_context_finish(struct tick_context *context);

/*
 * The counterpart of frame_set_table(), to be called just before it. The context takes over
 * "actions", and is added to the accumulator if it had none.
 */
void accumulator_set_storage(struct accumulator *accumulator, struct tick_context *context,
			     struct action_change *actions);

/* A change that happened during a pause updates values, but leaves no edges or deltas. */
void accumulator_add_action(struct accumulator *accumulator, struct tick_context *context,
			    uint32_t action, const struct action_change *change, bool during_pause);

/* What one pointer did up to a time. */
struct pointer_step {
	uint64_t last_us;
	struct pointer_change change;
	bool host_only;
};

void accumulator_add_pointer(struct accumulator *accumulator, uint32_t player,
			     const struct pointer_step *step, bool during_pause);

/* Hides the pointers' further motion from a context, or shows it again. */
void accumulator_set_hidden(struct accumulator *accumulator, struct tick_context *context,
			    bool is_hidden);

/* Accumulates the queued changes from before this time, or all of them for NEVER. */
void accumulator_drain(struct accumulator *accumulator, uint64_t end_us);

/* Empties the queue and starts the next tick at this time, for a clock that starts or stops. */
void accumulator_restart(struct accumulator *accumulator, uint64_t start_us, bool queueing);

/* For a pause: drops presses and deltas, and starts the next tick no earlier than this time. */
void accumulator_drop_edges(struct accumulator *accumulator, uint64_t start_us);

/* What all the commands of one tick have in common. */
struct tick {
	uint64_t number;
	uint64_t end_us;
	uint32_t sequence;
	uint32_t flags; /* enum tact_command_flags */
};

/* Turns what has been accumulated into each context's command. Hold the connection's lock. */
void accumulator_end_tick(struct accumulator *accumulator, const struct tick *tick);
