/* Recordings: the event stream as one JSON object a line. See docs/game/recording-format.md. */
#pragma once

#include <json.h>
#include <stdio.h>

#include "engine/engine.h"
#include "engine/layout.h"
#include "protocol/event.h"

#define RECORDING_FORMAT "tact-recording"
#define RECORDING_VERSION 3
#define MAX_RECORDING_LINE (1 << 20)

/* Limits the gap between lines, so that a damaged time cannot make a replay run for ever. */
#define MAX_SILENCE_US (3600 * US_PER_S)

/* Lines that are not events of the stream. */
enum { LINE_WAIT = 100, LINE_END };

struct recording_writer {
	FILE *file;
	uint64_t start_us, last_us;
};

void recording_start(struct recording_writer *writer, const struct engine_options *options,
		     uint64_t start_us);
void recording_write(struct recording_writer *writer, const struct whole_event *line);

/* Set the file and zero the rest. */
struct recording_reader {
	FILE *file;
	uint64_t version;
	struct engine_options options;
	uint64_t start_us, last_us;
	size_t line_number;
	struct whole_event line;
	char error[256];

	uint32_t devices[TACT_MAX_DEVICES]; /* that are plugged in */
	size_t device_count;

	char *text;
	json_tokener *tokener;
	json_object *object;
};

enum recording_result {
	RECORDING_OK,
	RECORDING_ENDED,
	RECORDING_CUT, /* it stops without its last line */
	RECORDING_BAD, /* error says why */
};

enum recording_result recording_open(struct recording_reader *reader);

/* Fills in reader->line, which lasts until the next call. A layout is not yet compiled. */
enum recording_result recording_read(struct recording_reader *reader);

/*
 * Compiles the layout of the line just read, for layout_finish(). If it gives false, reader->error
 * says why. A missing Compose table is only a warning, and then "warning" is not empty.
 */
bool recording_load_layout(struct recording_reader *reader, struct layout *layout, char *warning,
			   size_t size);

void recording_close(struct recording_reader *reader);
