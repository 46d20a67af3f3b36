/* The seat holder's records. Each is stamped with the focus of its moment, and keeps that stamp. */
#pragma once

#include "engine/model/state.h"

/* A record of now, with the device, modifiers, focus and pointer position filled in. */
struct tact_record record_stamp(const struct engine *engine, const struct device *device,
				enum tact_record_type type, enum control_class class);

/* Keeps the record if its channel is captured. */
void record_add(struct engine *engine, struct tact_record record);

/* A release, a cancel or a repeat goes where the press went, or nowhere. */
void record_press(struct engine *engine, struct press *press);
void record_repeat(struct engine *engine, const struct press *press);
void record_release(struct engine *engine, struct press *press, enum tact_phase phase);

/* Cancels a press if the focus under which it began has gone. */
void record_cancel_if_focus_moved(struct engine *engine, struct press *press);

void record_axis(struct engine *engine, struct press *press);

/* TACT_RECORD_POINTER or TACT_RECORD_SCROLL. */
void record_pointer(struct engine *engine, const struct device *device, enum tact_record_type type,
		    float dx, float dy);

/* Adds a scan whole, or else counts it as one dropped record. */
void record_scan(struct engine *engine, const struct device *device, const char *text,
		 size_t length);

/* Keeps an action's edge, if edges are captured. */
void record_edge(struct client *client, struct wire_edge edge);

/* Notes that a key went down or repeated, which needs no capture. */
void record_typed(struct client *client, struct typed_key typed);

/* Writes all of the above that the open poll has, in order. */
void records_publish(struct client *client);
