/* Tells the clients that trace where each press has gone, and why no further. */
#pragma once

#include "engine/model/state.h"

/* The rest are only for when this holds. */
static inline bool trace_is_on(const struct engine *engine)
{
	return !list_is_empty(&engine->tracers);
}

/* Call these once it has been routed. "is_taken" says whether some context acts on it. */
void trace_press(struct engine *engine, const struct press *press, bool was_intercepted,
		 bool is_taken);
void trace_delta(struct engine *engine, const struct press *press, bool is_taken);

/* For a button that ends before it is routed. */
void trace_end(struct engine *engine, struct device *device, const struct event *event,
	       const char *reason);

/* Passes on what the seat holder says that it has got. */
void trace_tell(struct client *client, const struct request_tell *tell);
