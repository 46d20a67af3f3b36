/*
 * Within one context, which bindings a press drives: those of the longest chord that it completes.
 * It keeps them until it comes up, whatever the other parts do meanwhile, with two exceptions: a
 * hold needs every part until it fires, and a chord that ends in an axis needs them throughout.
 */
#pragma once

#include "engine/action/context.h"

/* Each returns whether the context acts on the press. */
bool chord_take(struct context *context, struct press *press);
bool chord_take_delta(struct context *context, const struct press *press, double delta);

/* For a press that is already down. If it is inherited, it completes no chord. */
bool chord_keep(struct context *context, struct press *press, bool inherit);

void chord_let_go(struct context *context, const struct press *press);

/* The same in all of a client's contexts. The client may be NULL. */
void chords_let_go(struct client *client, const struct press *press);

/* Applies those two exceptions. Call it when a part of a chord may have come or gone. */
void chords_review(struct client *client);

/* Keeps the bindings active that a context and its replacement both have. */
void chords_carry_over(struct context *next, const struct context *previous);
