/* What actions have done since the last poll, and how that is published. */
#pragma once

#include "engine/action/context.h"

/* Notes what an evaluation found: a new value, an edge, repeats, or a hold that runs. */
void change_apply(struct context *context, size_t index, const struct signal *signal);

void change_add_delta(struct context *context, size_t index, double delta);

/* Sets how fast a relative action gathers deltas, in units a second. */
void change_set_rate(struct context *context, size_t index, float rate);

/* Adds what rates have gathered up to now. Call it before the next two. */
void changes_accrue(struct client *client);

/* Writes an entry for each action that has changed. The first call gives the room that needs. */
size_t changes_publish_size(const struct client *client);
void changes_publish(struct client *client);

/* Writes the list of the holds that are running, if it has changed. */
void changes_publish_holds(struct client *client);

#define HOLDS_PUBLISH_SIZE LIST_ENTRY_SIZE(MAX_RUNNING_HOLDS, struct running_hold)
