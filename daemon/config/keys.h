/* The keys of the settings file: where each may stand, and how its value is read and printed. */
#pragma once

#include "daemon/config/settings.h"

enum key_scope {
	SCOPE_DAEMON, /* in [tactd]; its offset is into struct settings */
	SCOPE_MATCH, /* in [device], to say which */
	SCOPE_DEVICE, /* in [device] */
	SCOPE_MODEL, /* in [device], also in the files of known devices */
	SCOPE_BOTH, /* in [device], or in [tactd] for every device */
};

enum key_type {
	TYPE_SWITCH,
	TYPE_WHOLE,
	TYPE_NUMBERS,
	TYPE_TEXT,
	TYPE_IDS,
	TYPE_KIND,
	TYPE_CONTROLS,
	TYPE_AXES,
	TYPE_MAPPING,
	TYPE_LOCK,
	TYPE_CHORD,
	TYPE_KEY,
	TYPE_PAD,
	TYPE_METERS,
	TYPE_ZONES,
};

struct key {
	const char *name;
	enum key_scope scope;
	enum key_type type;
	size_t offset;
	size_t size;
	float low, high;
	const char *unit; /* may follow a whole number */
};

/* Ends with a NULL name. */
extern const struct key settings_keys[];

/* In any letter case, and with "_" or " " for "-". NULL if there is none. */
const struct key *key_find(const char *name);
const char *key_nearest(const char *name);

static inline bool section_gives(const struct device_settings *section, const struct key *key)
{
	return section->given[(key - settings_keys) / 64] >> (key - settings_keys) % 64 & 1;
}

static inline void section_mark(struct device_settings *section, const struct key *key,
				bool is_given)
{
	uint64_t *word = &section->given[(key - settings_keys) / 64];
	uint64_t bit = UINT64_C(1) << (key - settings_keys) % 64;

	*word = is_given ? *word | bit : *word & ~bit;
}

/* Whether its value is a string that lies in the struct itself. */
bool key_is_text(const struct key *key);

/* Whether it gives any key of this scope. */
bool section_gives_any(const struct device_settings *section, enum key_scope scope);

/* "name" must be spelt as in the table. */
bool key_is_given(const struct device_settings *section, const char *name);
bool section_names_layout(const struct device_settings *section);

/* A bit for each player to whom it gives a device or a pad. */
uint32_t section_players(const struct device_settings *section);
bool section_makes_pads(const struct device_settings *section);

/* Frees what a section's keys have allocated. */
void section_finish(struct device_settings *section);

const char *lock_mode_name(uint32_t mode);

/* "base" is the struct that the key's offset is into. A failure changes nothing. */
bool key_parse(const struct key *key, void *base, const char *text, char *error, size_t size);
void key_print(const struct key *key, const void *base, FILE *out);

/* Lays the given keys of a section, other than those that match, over a device's settings. */
void section_apply(const struct device_settings *section, struct device_settings *device);

/* Whether a meter's name has only lower-case letters, digits, "-" and "_", and fits. */
bool meter_name_is_valid(const char *name);

/* Takes the next control of a value of "has". 0 for an unknown name. */
uint32_t settings_take_control(const char **list, bool *is_negated);

/* Reads a value of "sensor-axes". */
bool settings_parse_axes(const char *text, struct sensor_axis axes[3]);
