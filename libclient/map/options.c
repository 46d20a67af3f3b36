/* The options of an action, by the table in protocol/option.c, and the settings of a whole map. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "common/suggest.h"
#include "libclient/map/binding.h"
#include "libclient/map/map.h"

/* Fails with the words that a choice has. */
static int refuse_choice(struct tact_map *map, const char *action, enum option_id id)
{
	const struct option_spec *spec = &option_table[id];
	char words[MESSAGE_SIZE], *end = words;

	for (size_t i = 0; i <= (size_t)spec->max; i++)
		end += sprintf(end, "%s\"%s\"",
			       i == 0		     ? "" :
			       i < (size_t)spec->max ? ", " :
						       " or ",
			       spec->words[i]);
	return map_fail(map, -ERANGE, "action \"%s\": %s must be %s", action, spec->key, words);
}

/* ---- Modes ----------------------------------------------------------------------------------- */

enum visit { UNSEEN, ON_PATH, CLEARED };

static int refuse_circle(struct tact_map *map, const uint16_t *path, size_t length, size_t first)
{
	size_t start = length - 1;

	while (start && path[start] != first)
		start--;
	map_fail(map, -EINVAL, "when and unless make a circle: \"%.100s\"", map->names.list[first]);
	for (size_t i = start + 1; i <= length; i++)
		map_fail(map, -EINVAL, "%s depends on \"%.100s\"%s", map->error,
			 map->names.list[i < length ? path[i] : first],
			 i < length ? ", which" : "");
	return -EINVAL;
}

/* A mode of this action that has yet to be cleared, or -1. */
static int next_mode(const struct tact_map *map, size_t action, const uint8_t *visits)
{
	const struct action_options *options = &map->actions[action].options;

	for (enum option_id id = OPTION_WHEN; id <= OPTION_UNLESS; id++)
		if (option_is_set(options, id) && visits[(size_t)options->values[id]] != CLEARED)
			return (int)options->values[id];
	return -1;
}

static int check_mode_has_presses(struct tact_map *map, size_t action)
{
	const struct action_options *options = &map->actions[action].options;

	for (enum option_id id = OPTION_WHEN; id <= OPTION_UNLESS; id++)
		if (option_is_set(options, id) &&
		    map_action_is_relative(&map->actions[(size_t)options->values[id]]))
			return map_fail(
				map, -EINVAL,
				"action \"%s\": %s names \"%s\", which sums deltas and is never down",
				map->names.list[action], option_table[id].key,
				map->names.list[(size_t)options->values[id]]);
	return 0;
}

int map_check_modes(struct tact_map *map)
{
	uint8_t visits[TACT_MAX_ACTIONS] = { UNSEEN };
	uint16_t path[TACT_MAX_ACTIONS];

	for (size_t start = 0; start < map->names.count; start++) {
		if (check_mode_has_presses(map, start) < 0)
			return -EINVAL;
		path[0] = (uint16_t)start;
		for (size_t length = 1; length;) {
			int mode = next_mode(map, path[length - 1], visits);

			visits[path[length - 1]] = mode < 0 ? CLEARED : ON_PATH;
			if (mode < 0)
				length--;
			else if (visits[mode] == ON_PATH)
				return refuse_circle(map, path, length, (size_t)mode);
			else
				path[length++] = (uint16_t)mode;
		}
	}
	return 0;
}

int map_find_mode(struct tact_map *map, const char *action, enum option_id id, const char *mode)
{
	struct suggestion suggestion = { .word = mode };
	int slot = tact_map_slot(map, mode);

	if (slot >= 0)
		return slot;
	for (size_t i = 0; i < map->names.count; i++)
		suggestion_offer(&suggestion, map->names.list[i]);
	return map_fail(
		map, -ENOENT,
		"action \"%s\": %s names \"%.200s\", which is no action; did you mean \"%s\"?",
		action, option_table[id].key, mode, suggestion.best);
}

/* ---- An action's options --------------------------------------------------------------------- */

/* Gives an action these options, if they go together. */
static int commit(struct tact_map *map, int slot, const struct action_options *options)
{
	struct action_options before = map->actions[slot].options;
	int result = map_check_together(map, map->names.list[slot], options,
					map_action_is_relative(&map->actions[slot]));

	if (result < 0 || options_equal(&before, options))
		return result;
	map->actions[slot].options = *options;
	if (options_have_mode(options) && map_check_modes(map) < 0) {
		map->actions[slot].options = before;
		return -EINVAL;
	}
	map_note_change(map);
	return 0;
}

int option_find_word(enum option_id id, const char *text)
{
	static const char blanks[] = " \t\r\n";
	const struct option_spec *spec = &option_table[id];

	text += strspn(text, blanks);
	for (int i = 0; i <= (int)spec->max; i++) {
		size_t length = strlen(spec->words[i]);

		if (strncasecmp(text, spec->words[i], length) == 0 &&
		    !text[length + strspn(text + length, blanks)])
			return i;
	}
	return -1;
}

int map_check_option(struct tact_map *map, const char *action, enum option_id id, double value)
{
	const struct option_spec *spec = &option_table[id];
	char min[NUMBER_SIZE], max[NUMBER_SIZE];

	if (spec->type == OPTION_ACTION &&
	    !(option_accepts(id, value) && value < (double)map->names.count))
		return map_fail(map, -ERANGE, "action \"%s\": %s must name another action", action,
				spec->key);
	if (option_accepts(id, value))
		return 0;
	number_format(spec->min, min);
	number_format(spec->max, max);
	if (spec->ends_only)
		return map_fail(map, -ERANGE, "action \"%s\": %s must be %s or %s", action,
				spec->key, min, max);
	if (spec->type == OPTION_CHOICE)
		return refuse_choice(map, action, id);
	if (spec->type == OPTION_SWITCH)
		return map_fail(map, -ERANGE, "action \"%s\": %s must be 0 or 1", action,
				spec->key);
	if (spec->type == OPTION_WHOLE && value > spec->max)
		return map_fail(map, -ERANGE, "action \"%s\": %s is limited to %s", action,
				spec->key, max);
	return map_fail(map, -ERANGE, "action \"%s\": %s must be %sfrom %s to %s", action,
			spec->key, spec->type == OPTION_WHOLE ? "a whole number " : "", min, max);
}

const char *option_nearest_key(const char *key, const char *also)
{
	struct suggestion suggestion = { .word = key };

	if (also)
		suggestion_offer(&suggestion, also);
	for (enum option_id id = 0; id < OPTION_COUNT; id++)
		suggestion_offer(&suggestion, option_table[id].key);
	return suggestion.best;
}

/* Finds the option of an action that is defined, or sets the map's error. */
static int find(struct tact_map *map, const char *action, const char *key, enum option_id *id)
{
	if (tact_map_slot(map, action) < 0)
		return map_fail_undefined(map, action);
	key = key ? key : "";
	*id = option_find(key);
	if (*id == OPTION_COUNT)
		return map_fail(map, -EINVAL,
				"action \"%s\": unknown option \"%.200s\"; did you mean \"%s\"?",
				action, key, option_nearest_key(key, NULL));
	return 0;
}

static int set(struct tact_map *map, const char *action, enum option_id id, double value)
{
	int result = map_check_option(map, action, id, value);

	if (result != 0)
		return result;

	int slot = tact_map_slot(map, action);
	struct action_options draft = map->actions[slot].options;

	option_set(&draft, id, (float)value);
	return commit(map, slot, &draft);
}

int tact_map_set_option(struct tact_map *map, const char *action, const char *key, double value)
{
	enum option_id id = OPTION_COUNT;
	int result = find(map, action, key, &id);

	if (result != 0)
		return result;
	if (option_table[id].type == OPTION_ACTION)
		return map_fail(map, -EINVAL,
				"action \"%s\": %s takes the name of an action, and no number",
				action, key);
	return set(map, action, id, value);
}

int tact_map_set_option_text(struct tact_map *map, const char *action, const char *key,
			     const char *text)
{
	enum option_id id = OPTION_COUNT;
	int result = find(map, action, key, &id);

	if (result != 0)
		return result;
	text = text ? text : "";
	if (option_table[id].type == OPTION_CHOICE)
		return set(map, action, id, option_find_word(id, text));
	if (option_table[id].type != OPTION_ACTION)
		return map_fail(map, -EINVAL, "action \"%s\": %s takes a number, and no text",
				action, key);
	result = map_find_mode(map, action, id, text);
	return result < 0 ? result : set(map, action, id, result);
}

const char *tact_map_option_text(const struct tact_map *map, const char *action, const char *key)
{
	double value = tact_map_option(map, action, key);

	if (isnan(value))
		return NULL;

	const struct option_spec *spec = &option_table[option_find(key)];

	if (spec->type == OPTION_ACTION)
		return map->names.list[(size_t)value];
	return spec->words ? spec->words[(size_t)value] : NULL;
}

int tact_map_clear_option(struct tact_map *map, const char *action, const char *key)
{
	enum option_id id = OPTION_COUNT;
	int result = find(map, action, key, &id);

	if (result == 0) {
		option_clear(&map->actions[tact_map_slot(map, action)].options, id);
		map_note_change(map);
	}
	return result;
}

double tact_map_option(const struct tact_map *map, const char *action, const char *key)
{
	const struct map_action *found = map_find(map, action);
	enum option_id id = key ? option_find(key) : OPTION_COUNT;

	return found && id != OPTION_COUNT ? option_value(&found->options, id) : NAN;
}

/* Changes a copy of the map, which the caller then commits. */
static int reset_action(struct tact_map *map, const char *action, const struct tact_map *defaults)
{
	const struct map_action *wanted = map_find(defaults, action);
	int slot = tact_map_slot(map, action);

	if (!wanted || slot < 0)
		return map_fail_undefined(map, action);

	struct action_options options = wanted->options;

	for (enum option_id id = OPTION_WHEN; id <= OPTION_UNLESS; id++) {
		if (!option_is_set(&options, id))
			continue;
		options.values[id] = (float)map_find_mode(
			map, action, id, defaults->names.list[(size_t)options.values[id]]);
		if (options.values[id] < 0)
			return -ENOENT;
	}
	map->actions[slot].options = (struct action_options){ 0 };

	int result = map_put(map, action, wanted->bindings, wanted->binding_count);

	return result < 0 ? result : commit(map, slot, &options);
}

int tact_map_reset_action(struct tact_map *map, const char *action, const struct tact_map *defaults)
{
	struct tact_map *draft = tact_map_copy(map);

	return draft ? map_commit(map, draft, reset_action(draft, action, defaults)) :
		       map_fail(map, -ENOMEM, "out of memory");
}

/* The struct has only the first five options, so the others stay as they are. */
int tact_map_set_options(struct tact_map *map, const char *action,
			 const struct tact_action_options *options)
{
	int slot = tact_map_slot(map, action);

	if (slot < 0)
		return map_fail_undefined(map, action);
	if (!options)
		return commit(map, slot, &(struct action_options){ 0 });
	if (options->flags & ~(uint32_t)(TACT_ACTION_AXIAL | TACT_ACTION_DEAD_ZONE) ||
	    options->reserved[0] || options->reserved[1] || options->reserved[2])
		return map_fail(
			map, -EINVAL,
			"action \"%s\": unknown flags or reserved fields; zero the options first",
			action);

	struct action_options draft = map->actions[slot].options;
	const struct {
		enum option_id id;
		double value;
	} fields[] = {
		{ OPTION_HOLD_MS, options->hold_ms },
		{ OPTION_TAP_WINDOW_MS, options->tap_window_ms },
		{ OPTION_TAPS, options->taps },
		{ OPTION_DEAD_ZONE, options->dead_zone },
		{ OPTION_AXIAL, options->flags & TACT_ACTION_AXIAL ? 1 : 0 },
	};

	for (size_t i = 0; i < LENGTH(fields); i++) {
		if (map_check_option(map, action, fields[i].id, fields[i].value) < 0)
			return -ERANGE;
		if (fields[i].id != OPTION_DEAD_ZONE || options->dead_zone != 0 ||
		    options->flags & TACT_ACTION_DEAD_ZONE)
			option_set(&draft, fields[i].id, (float)fields[i].value);
	}
	return commit(map, slot, &draft);
}

struct tact_action_options tact_map_options(const struct tact_map *map, const char *action)
{
	const struct map_action *found = map_find(map, action);
	struct action_options options = found ? found->options : (struct action_options){ 0 };

	return (struct tact_action_options){
		.flags = (option_is_set(&options, OPTION_AXIAL) ? TACT_ACTION_AXIAL : 0) |
			 (option_is_set(&options, OPTION_DEAD_ZONE) ? TACT_ACTION_DEAD_ZONE : 0),
		.hold_ms = (uint32_t)options.values[OPTION_HOLD_MS],
		.taps = (uint32_t)options.values[OPTION_TAPS],
		.tap_window_ms = (uint32_t)options.values[OPTION_TAP_WINDOW_MS],
		.dead_zone = options.values[OPTION_DEAD_ZONE],
	};
}

/* ---- Settings -------------------------------------------------------------------------------- */

const struct map_setting_spec map_setting_table[MAP_SETTING_COUNT] = {
	[MAP_STRETCH] = { "stretch", 1 },
	[MAP_PRESS_TIMES] = { "press_times", 1 },
	[MAP_AXIS_STEPS] = { "axis_steps", TACT_MAX_AXIS_STEPS },
	[MAP_OMIT_POINTER] = { "omit_pointer", 1 },
	[MAP_WIDE] = { "wide", 1 },
};

int map_set_setting(struct tact_map *map, enum map_setting id, uint32_t value)
{
	const struct map_setting_spec *spec = &map_setting_table[id];

	if (value > spec->max)
		return map_fail(map, -ERANGE, "%s is limited to %u", spec->key, spec->max);
	map->settings.values[id] = value;
	map_update_fingerprint(map);
	return 0;
}

void tact_map_set_stretch(struct tact_map *map, bool stretch)
{
	map_set_setting(map, MAP_STRETCH, stretch);
}

bool tact_map_stretch(const struct tact_map *map)
{
	return map->settings.values[MAP_STRETCH];
}

void tact_map_set_press_times(struct tact_map *map, bool on)
{
	map_set_setting(map, MAP_PRESS_TIMES, on);
}

bool tact_map_press_times(const struct tact_map *map)
{
	return map->settings.values[MAP_PRESS_TIMES];
}

int tact_map_set_axis_steps(struct tact_map *map, uint32_t steps)
{
	return map_set_setting(map, MAP_AXIS_STEPS, steps);
}

uint32_t tact_map_axis_steps(const struct tact_map *map)
{
	return map->settings.values[MAP_AXIS_STEPS];
}

void tact_map_set_omit_pointer(struct tact_map *map, bool omit)
{
	map_set_setting(map, MAP_OMIT_POINTER, omit);
}

bool tact_map_omit_pointer(const struct tact_map *map)
{
	return map->settings.values[MAP_OMIT_POINTER];
}

void tact_map_set_wide(struct tact_map *map, bool wide)
{
	map_set_setting(map, MAP_WIDE, wide);
}

bool tact_map_wide(const struct tact_map *map)
{
	return map->settings.values[MAP_WIDE];
}
