/* One line of SDL's mapping format, which says where a pad's controls are. No I/O. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAPPING_MAX_ENTRIES 64

enum mapping_source {
	SOURCE_BUTTON, /* b3: numbered as SDL numbers them */
	SOURCE_AXIS, /* a2 */
	SOURCE_HAT, /* h0.4, with index twice the hat, plus one for up and down */
	SOURCE_KEY_CODE, /* BTN_THUMB: tact's own addition, for lines written by people */
	SOURCE_ABS_CODE, /* ABS_X */
};

struct mapping_entry {
	uint16_t control; /* TACT_PAD_* */
	int8_t control_half; /* -1 or 1 for one half of a stick's axis, else 0 */
	uint8_t source;
	uint16_t index;
	int8_t source_half;
	bool inverted;
};

struct mapping {
	char guid[33]; /* lower-case hex, a word such as "xinput", or "" */
	char name[128];
	bool not_for_us; /* it is for another platform, or its hint rules it out */
	bool has_crc;
	uint16_t crc; /* of the name of the only device that it is for */
	size_t count;
	struct mapping_entry entries[MAPPING_MAX_ENTRIES];
};

/* Reads up to the end of the line. The GUID and the name may be left out together. */
bool mapping_parse(struct mapping *mapping, const char *line, char *error, size_t size);

/* Whether it takes the right stick from ABS_Z and ABS_RZ, by their codes. */
bool mapping_has_stick_on_z(const struct mapping *mapping);

bool mapping_gives(const struct mapping *mapping, uint32_t control);

/* Whether they put the same controls in the same places. */
bool mapping_equal(const struct mapping *a, const struct mapping *b);

/*
 * Replaces "mame", or "mame1" to "mame4", at the start of a pad's mapping with MAME's keys for that
 * player; plain "mame" is for the pad's own. Returns the mapping to free(), or NULL with the cause.
 */
char *preset_expand(const char *text, uint32_t player, const char **cause);
