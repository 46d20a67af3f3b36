/*
 * Who hears a press. It gets one owner when it begins, from the first of these that wants it:
 *
 *   the seat, a reserved chord or the end of idleness, a listener, the host's hold, the keyboard
 *   lease, a UI blocker, a consuming context, the longest chord.
 */
#pragma once

#include "engine/model/state.h"

void route_press(struct engine *engine, struct press *press);

/* Routes a press that a reservation had borrowed, as if it began now. */
void route_give_back(struct engine *engine, struct press *press);

/* A press has gone down or come up, so the chords that have it may start or stop. */
void route_follow_chords(struct engine *engine, const struct press *press);

/* For a control that was already down when its device was opened. */
void route_inherited(struct engine *engine, struct press *press);

/* A relative control has no press to keep, so each delta is routed by itself. */
void route_delta(struct engine *engine, struct device *device, uint16_t control, double delta);

/*
 * After a change of focus, contexts or players: takes what is held away from those who no longer
 * hear it, and lets those who now do inherit it.
 */
void route_again(struct engine *engine);

/* Cancels each toggle whose control has been unplugged or taken away. */
void route_end_latches(struct engine *engine);

/* Takes everything away from the seat holder, before the seat moves. */
void route_withdraw(struct engine *engine);
