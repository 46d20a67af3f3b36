/*
 * Moves the engine's time, and publishes each poll when it is due: all of it or, for want of room,
 * none.
 */
#pragma once

#include "engine/model/state.h"

/* The callbacks of the poll grid's two timers. "data" is the engine. */
void publish_due(void *data);
void publish_end_of_tick(void *data);

/* Call after each event. Unless its report continues, actions are evaluated. */
void report_end_event(struct engine *engine, bool report_continues);
