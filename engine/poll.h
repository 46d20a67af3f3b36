/*
 * A client's open poll, and its publication on the grid. When the ring is full the poll stays open
 * and goes on folding, which is why a stall loses nothing.
 */
#pragma once

#include "engine/state.h"

/* Makes sure that a poll will be published. Touching it also notes that it holds input. */
struct poll *poll_open(struct client *client);
struct poll *poll_touch(struct client *client);

/* The number of the slot that holds the present. */
uint64_t poll_slot(const struct engine *engine);

/* Publishes the open poll as soon as its slot has begun. */
void poll_hasten(struct client *client);

void poll_publish_due(struct engine *engine);
void poll_publish_all(struct engine *engine);

/* At the end of each of the seat holder's ticks, what has changed so far is set apart. */
void poll_schedule_tick(struct engine *engine);
void poll_end_tick(struct engine *engine);

void poll_finish(struct client *client);
