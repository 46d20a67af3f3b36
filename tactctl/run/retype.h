/*
 * A program knows one layout. So what is typed on a keyboard with a layout of its own is typed again,
 * with the keys that give the same characters in the main one.
 */
#pragma once

#include "tactctl/run/output.h"

/* All zeros but the keyboard is ready for use. */
struct retyper {
	struct output *keyboard;
	uint32_t device; /* for which the modifiers are down */
	bool shift_is_down, altgr_is_down;
};

/* Types all but the last key of a press's character, and returns that key to be held, or 0. */
uint16_t retype_character(struct retyper *retyper, const struct tact_record *press,
			  uint32_t character);

/* The key to hold for a press, or 0 if it makes text or only helps to. */
uint16_t retype_key(struct retyper *retyper, const struct tact_record *press);

/* Lets go of the modifiers, at the time of this record. */
void retyper_rest(struct retyper *retyper, const struct tact_record *record);
