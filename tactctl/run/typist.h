/*
 * Types text on the virtual keyboard, as the program's layout and locks need it. It goes out in
 * batches, each of which leaves the keys as it found them, so that it can wait between any two.
 */
#pragma once

#include "tactctl/base/key-finder.h"
#include "tactctl/run/shapes.h"

/* All zeros but the layout is ready for use. */
struct typist {
	const struct layout_names *layout;
	struct key_finder *finder; /* NULL until it is first needed, since a keymap is large */
	bool caps_lock_was_pressed; /* an odd number of times, before there was a finder */
	bool has_warned;
	char *text; /* that is being typed, or NULL */
	const char *rest;
};

void typist_finish(struct typist *typist);

/* Compiles the layout, unless it has already. Prints the cause of a failure, and returns NULL. */
struct key_finder *typist_finder(struct typist *typist);

/* Call it for each key that the program is given, since that may change its locks. */
void typist_note_key(struct typist *typist, uint16_t key, bool down);

/* Warns, once, that the layout lacks a character. */
void typist_warn(struct typist *typist, const char *consequence);

/* Takes the text. It is dropped, with a warning, unless the layout can type all of it. */
void typist_begin(struct typist *typist, char *text);

/*
 * Puts the next characters in the writer, with no more than this many events unless one alone needs
 * more. Returns what would then be left, for typist_advance() once they are written.
 */
const char *typist_fill(struct typist *typist, struct writer *writer, size_t most_events);
void typist_advance(struct typist *typist, const char *rest);
