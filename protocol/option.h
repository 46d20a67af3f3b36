/*
 * An action's options. One table describes them for the API, for bindings files, for comparing
 * two actions and for the wire. What each option does is in engine/action/options.c.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* In the order in which files print them. These numbers are private: only the keys are stored. */
enum option_id {
	OPTION_HOLD_MS,
	OPTION_TAPS,
	OPTION_TAP_WINDOW_MS,
	OPTION_DEAD_ZONE,
	OPTION_AXIAL,
	OPTION_OUTER_ZONE,
	OPTION_CURVE,
	OPTION_THRESHOLD,
	OPTION_OPPOSED,
	OPTION_CHORD_MS,
	OPTION_EACH_PRESS,
	OPTION_TAP_MS,
	OPTION_TOGGLE,
	OPTION_TURBO_HZ,
	OPTION_REPEAT_DELAY_MS,
	OPTION_REPEAT_HZ,
	OPTION_WHEN,
	OPTION_UNLESS,
	OPTION_SEQUENCE_MS,
	OPTION_WAYS,
	OPTION_SCALE,
	OPTION_COUNT,
};

enum option_type {
	OPTION_WHOLE, /* 0 means that it is not set */
	OPTION_SWITCH, /* 0 or 1; 0 means that it is not set */
	OPTION_NUMBER, /* 0 is a value like any other */
	OPTION_RATE, /* a number within the range, or 0, which means that it is not set */
	OPTION_CHOICE, /* the number of a word, from 1; 0 means that it is not set */
	OPTION_ACTION, /* another action: its place in a map, or its number in a context */
};

#define OPTION_KEY_SIZE 24

struct option_spec {
	char key[OPTION_KEY_SIZE];
	enum option_type type;
	float min, max;
	float fallback; /* what it reads while it is not set; NaN if that depends on the device */
	bool needs_presses; /* so a relative action cannot have it */
	uint32_t excludes; /* a bit for each option that it cannot go with */
	const char *const *words; /* of a choice; word 0 is for "not set" */
	bool ends_only; /* no whole number between min and max will do */
};

extern const struct option_spec option_table[OPTION_COUNT];

/* All zeros has nothing set. */
struct action_options {
	uint32_t set; /* a bit for each enum option_id */
	float values[OPTION_COUNT];
};

static inline bool option_is_set(const struct action_options *options, enum option_id id)
{
	return options->set >> id & 1;
}

static inline float option_value(const struct action_options *options, enum option_id id)
{
	return option_is_set(options, id) ? options->values[id] : option_table[id].fallback;
}

/* Whether the action depends on another, its mode. */
static inline bool options_have_mode(const struct action_options *options)
{
	return options->set & (1U << OPTION_WHEN | 1U << OPTION_UNLESS);
}

/* The option with this key, or OPTION_COUNT. */
enum option_id option_find(const char *key);

/* Whether the value is of the option's type and within its range. */
bool option_accepts(enum option_id id, double value);

/* Takes a value that option_accepts() has passed. */
void option_set(struct action_options *options, enum option_id id, float value);
void option_clear(struct action_options *options, enum option_id id);

/* Finds two options that are set and cannot go together. */
bool options_find_clash(const struct action_options *options, enum option_id pair[2]);

bool option_equal(const struct action_options *a, const struct action_options *b,
		  enum option_id id);
bool options_equal(const struct action_options *a, const struct action_options *b);
