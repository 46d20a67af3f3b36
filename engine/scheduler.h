/* Moves the engine's time: runs timers, ends reports and ticks, and publishes polls when due. */
#pragma once

#include "engine/model/root.h"

/* The callbacks of the poll grid's two timers. "data" is the engine. */
void scheduler_publish_due(void *data);
void scheduler_end_tick(void *data);

/* Call after each event. Unless its report continues, actions are evaluated. */
void scheduler_end_event(struct engine *engine, bool report_continues);
