/*
 * What happened while there was no daemon goes to the client that had the seat. So a daemon that has
 * inherited nodes starts its engine in the past, and holds it there until that client is back:
 *
 *   death        start        the holder returns
 *     |------------|-----------------|------------------>
 *     backlog grows; grabs stay      it is read at its true times, and the engine catches up
 */
#pragma once

#include "daemon/devices/resume.h"
#include "engine/engine.h"

/* All zeros waits for nobody. */
struct catch_up {
	bool is_waiting;
	struct last_clients last;
	bool holder_is_gone;
	struct loop_watch holder_exit;
	struct loop_timer timer;
	uint64_t since_us;
};

/* Zero or a negative errno. */
int catch_up_begin(struct catch_up *catch_up, struct loop *loop, struct engine *engine,
		   struct last_clients last);

/* Whether all who are waited for are back, are gone, or have had their time. */
bool catch_up_is_due(struct catch_up *catch_up, const struct engine *engine, uint64_t now_us);

void catch_up_finish(struct catch_up *catch_up);
