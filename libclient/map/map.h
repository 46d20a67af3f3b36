/* The inside of a map, for the code that attaches, loads and saves one. */
#pragma once

#include <stdatomic.h>
#include <stdio.h>
#include <tact.h>

#include "libclient/base/error.h"
#include "libclient/base/names.h"
#include "libclient/map/binding.h"
#include "protocol/option.h"

/* What a map says of all its actions at once, in the order in which files have them. */
enum map_setting {
	MAP_STRETCH,
	MAP_PRESS_TIMES,
	MAP_AXIS_STEPS,
	MAP_OMIT_POINTER,
	MAP_WIDE,
	MAP_SETTING_COUNT
};

struct map_setting_spec {
	const char *key;
	uint32_t max; /* 1 for a switch */
};

extern const struct map_setting_spec map_setting_table[MAP_SETTING_COUNT];

/* All zeros is the default. */
struct map_settings {
	uint32_t values[MAP_SETTING_COUNT];
};

struct map_action {
	struct binding *bindings; /* always has room for one, so that a reset cannot fail */
	char (*texts)[TACT_BINDING_SIZE]; /* the same, in canonical form */
	size_t binding_count;
	struct action_options options;
	char *script; /* that a profile of "tactctl run" plays when it is pressed, or NULL */
};

/*
 * What a map shares with the contexts that were made from it, and may outlive it. Reading a command
 * needs no connection, so this is how a mistake gets to a connection's warnings.
 */
struct map_link {
	atomic_uint references;
	atomic_bool is_ahead; /* the map has changed since any context was last given it */
	atomic_uint mistakes; /* a bit for each enum mistake */
};

/* NULL is allowed. */
void map_link_unref(struct map_link *link);

struct tact_map {
	struct names names; /* in definition order; number 0 is TACT_UI_CLICK */
	struct map_action *actions; /* in the same order */
	size_t action_capacity;
	uint16_t by_name[TACT_MAX_ACTIONS]; /* action numbers in name order */
	size_t binding_count; /* of all actions */
	uint32_t fingerprint; /* never 0 */
	struct map_settings settings;
	struct map_link *link;
	uint32_t earlier_fingerprints[TACT_WIDE_SLOTS]; /* of the slots up to and with each one */
	struct names warnings;
	char error[MESSAGE_SIZE];
};

/* Bindings on their way into a map. All zeros is empty. */
struct binding_list {
	struct binding *items;
	size_t count, capacity;
};

/* Sets the map's message and returns the code. The old message may be an argument. */
PRINTF(3, 4) int map_fail(struct tact_map *map, int code, const char *format, ...);
int map_fail_undefined(struct tact_map *map, const char *action);
PRINTF(2, 3) int map_warn(struct tact_map *map, const char *format, ...);

/* The first action whose "when" or "unless" is the one in this slot, or -1. */
int map_find_user_of_mode(const struct tact_map *map, int slot);

/* Call this when the slots may have changed. */
void map_update_fingerprint(struct tact_map *map);

static inline void map_note_change(struct tact_map *map)
{
	map->link->is_ahead = true;
}

/* Returns -ERANGE, with the map's error set, for a value past the setting's limit. */
int map_set_setting(struct tact_map *map, enum map_setting id, uint32_t value);

/* How many of a map's actions its commands can have. */
static inline size_t map_slot_limit(const struct tact_map *map)
{
	return map->settings.values[MAP_WIDE] ? TACT_WIDE_SLOTS : TACT_SLOTS;
}

static inline size_t map_slot_count(const struct tact_map *map)
{
	return MIN(map->names.count, map_slot_limit(map));
}

/* NULL if the action is not defined. */
const struct map_action *map_find(const struct tact_map *map, const char *name);

/* Sets the map's error if these options cannot go together, or cannot go with a relative action. */
int map_check_together(struct tact_map *map, const char *action,
		       const struct action_options *options, bool relative);

/* Checks the bindings and gives them to the action, which is defined if it is new. */
int map_put(struct tact_map *map, const char *name, const struct binding *bindings, size_t count);

/* Appends the bindings of a text such as "KEY_D, -KEY_A". The map only takes the error. */
int map_parse_list(struct tact_map *map, const char *name, const char *text,
		   struct binding_list *list);

/*
 * Ends a change of many steps, made on a copy: the map takes the draft's contents if result is not
 * negative, and otherwise only its message. Frees the draft and returns result.
 */
int map_commit(struct tact_map *map, struct tact_map *draft, int result);

static inline void binding_list_finish(struct binding_list *list)
{
	free(list->items);
}

static inline bool map_action_is_relative(const struct map_action *action)
{
	return action->binding_count && binding_is_relative(action->bindings);
}

/* Sets the map's error, which names the key and its range, unless the option takes this value. */
int map_check_option(struct tact_map *map, const char *action, enum option_id id, double value);

/* Sets the map's error if an action's "when" or "unless" leads back to it, or to a relative action. */
int map_check_modes(struct tact_map *map);

/* The place of the action that an option names. If there is none, -ENOENT, with the map's error set. */
int map_find_mode(struct tact_map *map, const char *action, enum option_id id, const char *mode);

/* The number of one of a choice's words, in any letter case, or -1. */
int option_find_word(enum option_id id, const char *text);

/* The key that is most like a misspelt one. "also" is another candidate, or NULL. */
const char *option_nearest_key(const char *key, const char *also);
