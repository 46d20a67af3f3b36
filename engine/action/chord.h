/*
 * Within one context, which bindings a press drives: those of the longest chord that it completes.
 * It keeps them until it comes up, whatever the chord's other controls do meanwhile, with exceptions:
 * a hold needs them all until it fires, and a chord with an axis at its end, a rate or a window needs
 * them throughout.
 *
 * A chord with chord_ms has a window. A press that could belong to one waits until the chord is
 * complete, the press comes up, or the window ends. If it stayed alone, it then goes to its own
 * bindings.
 *
 * A binding whose action has a mode counts only if that allows it as the press begins. A sequence
 * stands apart from all this: it sees every press, and takes none from another binding.
 */
#pragma once

#include "engine/action/context.h"

/* Breaks or mends the chords that need all their controls. Call it when one has come or gone. */
void chords_review(struct client *client);

/* Keeps the bindings active that a context and its replacement both have. */
void chords_carry_over(struct context *next, const struct context *previous);

/* Each takes a press in the context's "bound" set, and returns whether the context acts on it. */
bool chord_take(struct context *context, struct press *press);
bool chord_take_delta(struct context *context, const struct press *press, double delta);
bool chord_keep(struct context *context, struct press *press, bool inherit);

/* Asks the modes about a press, unless that is done. Until then, chord_keep() leaves their actions out. */
void chord_judge(struct context *context, const struct press *press);

void chord_let_go(struct context *context, const struct press *press);

/* The same in all of a client's contexts. The client may be NULL. */
void chords_let_go(struct client *client, const struct press *press);

/* The same for an axis that is to be offered again. If it holds an action down, it keeps its modes. */
void chords_loosen(struct client *client, const struct press *press);

/* Forgets the steps that a client's sequences have made. */
void sequences_restart(struct client *client);

/* Decides the presses whose window ends by this time. */
void chords_expire(struct context *context, uint64_t time_us);
