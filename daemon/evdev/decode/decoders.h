/* The decoders of one node. */
#pragma once

#include "daemon/evdev/decode/decoder.h"

struct decoders;

/* Probes each decoder of the table. NULL if memory runs out. */
struct decoders *decoders_create(const struct decoder_source *source);
void decoders_destroy(struct decoders *decoders);

/* Decodes the events of one whole report, and ends the report. */
void decoders_run(struct decoders *decoders, const struct input_event *events, size_t count,
		  struct report *report);
