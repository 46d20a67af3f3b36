/*
 * Within one context, which bindings a press drives: those of the longest chord that it completes.
 * It keeps them until it comes up, whatever the other parts do meanwhile, with exceptions: a hold
 * needs every part until it fires, and a chord with an axis at its end, a rate or a window needs
 * them throughout.
 */
#pragma once

#include "engine/action/context.h"

/*
 * Each takes a press that is in the context's "bound" set, and returns whether the context acts on
 * it. The time is when it really went down.
 */
bool chord_take(struct context *context, struct press *press, uint64_t time_us);
bool chord_take_delta(struct context *context, const struct press *press, double delta);

/* The length of the longest chord without a window that a press completes, or 0. */
size_t chord_longest_match(const struct context *context, const struct press *press);

/* For a press that has had to wait: a modifier that came meanwhile makes no longer chord. */
void chord_take_at_most(struct context *context, struct press *press, size_t length,
			uint64_t time_us);

/* For an axis that begins to wait: it goes on driving the actions that are already down. */
void chord_resume(struct context *context, struct press *press);

/* For a press that is already down. If it is inherited, it completes no chord. */
bool chord_keep(struct context *context, struct press *press, bool inherit);

void chord_let_go(struct context *context, const struct press *press);

/* Lets a press drive one binding, whatever else is held. */
void chord_activate(struct context *context, struct active_binding active, uint64_t time_us);

/* Breaks or mends the chords that need all their parts. Call it when a part has come or gone. */
void chords_review(struct client *client);

/* Keeps the bindings active that a context and its replacement both have. */
void chords_carry_over(struct context *next, const struct context *previous);
