#include "protocol/option.h"

#include <assert.h>
#include <math.h>
#include <string.h>
#include <tact.h>

#define MAX_MS 60000

#define PRESSES true

static const char *const opposed_words[] = { "sum",   "neutral",  "last",
					     "first", "positive", "negative" };

const struct option_spec option_table[OPTION_COUNT] = {
	[OPTION_HOLD_MS] = { "hold_ms", OPTION_WHOLE, 0, MAX_MS, 0 },
	[OPTION_TAPS] = { "taps", OPTION_WHOLE, 0, TACT_MAX_TAPS, 1 },
	[OPTION_TAP_WINDOW_MS] = { "tap_window_ms", OPTION_WHOLE, 0, MAX_MS, 300 },
	[OPTION_DEAD_ZONE] = { "dead_zone", OPTION_NUMBER, 0, 0.95F, NAN },
	[OPTION_AXIAL] = { "axial", OPTION_SWITCH, 0, 1, 0 },
	[OPTION_OUTER_ZONE] = { "outer_zone", OPTION_NUMBER, 0, 0.5F, 0 },
	[OPTION_CURVE] = { "curve", OPTION_NUMBER, 0.1F, 10, 1 },
	[OPTION_THRESHOLD] = { "threshold", OPTION_NUMBER, 0.01F, 1, 0.5F, PRESSES },
	[OPTION_OPPOSED] = { "opposed", OPTION_CHOICE, 0, TACT_OPPOSED_NEGATIVE, 0,
			     .words = opposed_words },
	[OPTION_CHORD_MS] = { "chord_ms", OPTION_WHOLE, 0, MAX_MS, 0, PRESSES },
	[OPTION_EACH_PRESS] = { "each_press", OPTION_SWITCH, 0, 1, 0, PRESSES },
	[OPTION_TAP_MS] = { "tap_ms", OPTION_WHOLE, 0, MAX_MS, 0, PRESSES, 1 << OPTION_HOLD_MS },
	[OPTION_TOGGLE] = { "toggle", OPTION_SWITCH, 0, 1, 0, PRESSES },
	[OPTION_TURBO_HZ] = { "turbo_hz", OPTION_RATE, 0.1F, 500, 0, PRESSES,
			      1 << OPTION_REPEAT_HZ },
	[OPTION_REPEAT_DELAY_MS] = { "repeat_delay_ms", OPTION_NUMBER, 0, MAX_MS, 400, PRESSES },
	[OPTION_REPEAT_HZ] = { "repeat_hz", OPTION_RATE, 0.1F, 500, 0, PRESSES },
	[OPTION_WHEN] = { "when", OPTION_ACTION, 0, UINT16_MAX, NAN },
	[OPTION_UNLESS] = { "unless", OPTION_ACTION, 0, UINT16_MAX, NAN },
	[OPTION_SEQUENCE_MS] = { "sequence_ms", OPTION_WHOLE, 0, MAX_MS, 500, PRESSES },
	[OPTION_WAYS] = { "ways", OPTION_WHOLE, 4, 8, 0, .ends_only = true },
	[OPTION_SCALE] = { "scale", OPTION_NUMBER, -1000, 1000, 1 },
};

static_assert(OPTION_COUNT <= 32, "struct action_options has one bit for each option");

enum option_id option_find(const char *key)
{
	enum option_id id = 0;

	while (id < OPTION_COUNT && strcmp(option_table[id].key, key) != 0)
		id++;
	return id;
}

bool option_accepts(enum option_id id, double value)
{
	const struct option_spec *spec = &option_table[id];
	bool is_fractional = spec->type == OPTION_NUMBER || spec->type == OPTION_RATE;

	if (spec->type == OPTION_RATE && value == 0)
		return true;
	if (spec->ends_only)
		return value == 0 || value == spec->min || value == spec->max;

	/* Options are kept as floats, so 0.95 must not be refused for exceeding 0.95F. */
	if (is_fractional && fabs(value) < 1e30)
		value = (float)value;
	return value >= spec->min && value <= spec->max && (is_fractional || value == floor(value));
}

void option_set(struct action_options *options, enum option_id id, float value)
{
	option_clear(options, id);
	if (value == 0 && option_table[id].type != OPTION_NUMBER &&
	    option_table[id].type != OPTION_ACTION)
		return;
	options->set |= 1U << id;
	options->values[id] = value;
}

void option_clear(struct action_options *options, enum option_id id)
{
	options->set &= ~(1U << id);
	options->values[id] = 0;
}

bool options_find_clash(const struct action_options *options, enum option_id pair[2])
{
	for (pair[0] = 0; pair[0] < OPTION_COUNT; pair[0]++) {
		uint32_t clashing = option_table[pair[0]].excludes & options->set;

		if (option_is_set(options, pair[0]) && clashing) {
			pair[1] = (enum option_id)__builtin_ctz(clashing);
			return true;
		}
	}
	return false;
}

bool option_equal(const struct action_options *a, const struct action_options *b, enum option_id id)
{
	return option_is_set(a, id) == option_is_set(b, id) &&
	       (!option_is_set(a, id) || a->values[id] == b->values[id]);
}

bool options_equal(const struct action_options *a, const struct action_options *b)
{
	for (enum option_id id = 0; id < OPTION_COUNT; id++)
		if (!option_equal(a, b, id))
			return false;
	return true;
}
