/* The message behind tact_error(), and the warnings that wait for the game. */
#pragma once

#include <stdbool.h>

#include "common/util.h"

#define MESSAGE_SIZE 512

/* Sets this thread's message and returns the code, a negative errno. */
PRINTF(2, 3) int fail(int code, const char *format, ...);

/* When the list is full, new ones are dropped. */
struct warnings {
	char *texts; /* one after another, each terminated */
	size_t size, capacity;
	uint32_t mistakes; /* a bit for each enum mistake that has had its warning */
	char taken[MESSAGE_SIZE];
};

bool warnings_init(struct warnings *warnings);
void warnings_finish(struct warnings *warnings);

/*
 * warnings_add() never allocates, because tact_update() calls it. Code that may allocate calls
 * warnings_make_room() first.
 */
void warnings_make_room(struct warnings *warnings);
PRINTF(2, 3) void warnings_add(struct warnings *warnings, const char *format, ...);

const char *warnings_take(struct warnings *warnings);

/* Mistakes that the call which makes them cannot refuse. Each gets one warning. */
enum mistake {
	MISTAKE_OTHER_MAP,
	MISTAKE_NARROW_COMMAND,
	MISTAKE_NO_TICK_RATE,
	MISTAKE_NO_TICK,
	MISTAKE_NO_EDGES,
	MISTAKE_OTHER_PROMPT,
	MISTAKE_OTHER_PLAYBACK,
	MISTAKE_COUNT
};

/* "mistakes" has a bit for each. */
void warnings_add_mistakes(struct warnings *warnings, uint32_t mistakes);
