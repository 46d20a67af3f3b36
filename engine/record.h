/* The seat holder's ordered observations. Each is stamped once and never re-addressed. */
#pragma once

#include "engine/state.h"

/* A record of now, with the device, modifiers, focus and pointer position filled in. */
struct tact_record record_stamp(const struct engine *engine, const struct device *device,
				enum tact_record_type type, enum control_class class);

/* Keeps the record if its channel is captured. */
void record_add(struct engine *engine, struct tact_record record);

/* A release, a cancel or a repeat goes where the press went, or nowhere. */
void record_press(struct engine *engine, struct press *press);
void record_repeat(struct engine *engine, const struct press *press);
void record_release(struct engine *engine, struct press *press, enum tact_phase phase);

/* Cancels a press whose focus has moved on. */
void record_reconsider(struct engine *engine, struct press *press);

void record_axis(struct engine *engine, const struct press *press);
