/*
 * chord_ms. A press that could be a part of such a chord waits until the chord is complete, the
 * press comes up, or the window ends. If it stayed alone, it then goes to its own bindings.
 *
 * These calls stand in front of those of chord.h, and pass on every other press at once.
 */
#pragma once

#include "engine/action/context.h"

/* Each returns whether the context acts on the press. */
bool window_take(struct context *context, struct press *press);
bool window_keep(struct context *context, struct press *press, bool inherit);

void window_let_go(struct context *context, const struct press *press);

/* The same in all of a client's contexts. The client may be NULL. */
void windows_let_go(struct client *client, const struct press *press);

/* Decides the presses whose window ends by this time. */
void window_expire(struct context *context, uint64_t time_us);
