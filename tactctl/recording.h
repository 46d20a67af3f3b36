/* Recordings: the event stream as one JSON object a line. See docs/formats/recordings.md. */
#pragma once

#include <json.h>
#include <stdio.h>

#include "engine/engine.h"
#include "engine/layout.h"

#define RECORDING_FORMAT "tact-recording"
#define RECORDING_VERSION 1
#define MAX_RECORDING_LINE (1 << 20)

/* Limits the gap between lines, so that a damaged time cannot make a replay run for ever. */
#define MAX_SILENCE_US (3600 * US_PER_S)

/* Lines that are not events of the stream. */
enum { LINE_WAIT = 100, LINE_END };

/* What one line can hold. */
struct line {
	struct event event;
	struct device_info info;
	struct layout layout; /* its names and locks */
	bool compose;
	const char *keymap;
};

struct recording_writer {
	FILE *file;
	uint64_t start_us, last_us;
};

void recording_start(struct recording_writer *writer, const struct engine_options *options,
		     uint64_t start_us);
void recording_write(struct recording_writer *writer, const struct line *line);

/* Set the file and zero the rest. */
struct recording_reader {
	FILE *file;
	struct engine_options options;
	uint64_t start_us, last_us;
	size_t line_number;
	struct line line;
	char error[256];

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

void recording_close(struct recording_reader *reader);
