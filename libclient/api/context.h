/*
 * A context has a part in the desired state, a part in the frame and a part in the accumulator. Any
 * thread may attach one, and allocates all that it needs. The next update adds it to the frame and
 * the accumulator.
 */
#pragma once

#include "libclient/tick/accumulator.h"

struct context {
	struct frame_context frame;
	struct tick_context tick;
	struct desired_context desired;
	bool ended; /* the current frame is its last */
};

/* Returns NULL for an unknown or a detached context. Hold the connection's lock. */
static inline struct context *context_find(const struct desired_contexts *contexts, uint32_t id)
{
	struct desired_context *desired = desired_contexts_find(contexts, id);

	return desired ? CONTAINER_OF(desired, struct context, desired) : NULL;
}

/* Takes the context off all three lists and frees it. */
void context_unlink_and_free(struct context *context);
