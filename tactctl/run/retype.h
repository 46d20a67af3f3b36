/*
 * A program knows one layout. So what a device with its own layout types is typed again, with the
 * keys that give the same characters in the main one.
 */
#pragma once

#include "tactctl/base/key-finder.h"
#include "tactctl/run/output.h"

/* All zeros but the keyboard is ready for use. */
struct retyper {
	struct output *keyboard;
	struct key_finder *finder; /* NULL until it is first needed, since a keymap is large */
	bool shift_is_down, altgr_is_down;
	bool has_warned;
};

/* Compiles the layout, unless it has already. Prints the cause of a failure. */
bool retyper_use_layout(struct retyper *retyper, const struct layout_names *names);
void retyper_finish(struct retyper *retyper);

/* Types all but the last key of a character, and returns that key to be held, or 0. */
uint16_t retype_character(struct retyper *retyper, uint32_t character);

/* Types a scan as a scanner would: control characters with Ctrl, and Enter at the end. */
void retype_scan(struct retyper *retyper, const char *text);

/* The key to hold for a press, or 0 if it makes text or only helps to. */
uint16_t retype_key(struct retyper *retyper, const struct tact_record *press);

/* Lets go of the modifiers. */
void retyper_rest(struct retyper *retyper);
