/* SPDX-License-Identifier: MIT */
#ifndef TACT_MAP_H
#define TACT_MAP_H

/* Naming actions, binding controls to them, and keeping bindings in files. */

#include <tact/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Maps ------------------------------------------------------------------------------------ */

/*
 * A binding is a string: an optional sign, controls joined by "+", and an optional "*scale".
 * "KEY_D", "-KEY_A", "KEY_LEFTCTRL+KEY_S" and "REL_X*0.1" are bindings. So are a part of an axis,
 * "PAD_LEFT_Y.NEG", one model's control, "ABS_X@046d:c266", a rate, "PAD_RIGHT_X*180/s",
 * a modifier on either side, "CTRL+KEY_S", and a sequence, "PAD_DPAD_DOWN>PAD_WEST".
 *
 * An action's value is the sum of its bindings, clamped to -1..1. The action is down when its value
 * reaches 0.5 or -0.5. An action bound to REL_* controls or to rates is relative: it sums their
 * deltas, and can have a key or a stick only as a rate. Actions take command slots in the order in
 * which they are defined.
 */

/* The action in slot 0 of every map. It starts bound to BTN_LEFT. See tact_set_blockers(). */
#define TACT_UI_CLICK "UI/Click"

enum tact_action_flags {
	TACT_ACTION_AXIAL = 1 << 0, /* the dead zone applies to each axis, not to the whole stick */
	TACT_ACTION_DEAD_ZONE = 1 << 1 /* use dead_zone below even if it is 0 */
};

/* None of these affects a REL_* control. */
struct tact_action_options {
	uint32_t flags;
	uint32_t hold_ms; /* goes down only after this long; 60000 at most */
	uint32_t taps; /* goes down only on this many presses... */
	uint32_t tap_window_ms; /* ...within this time; 0 means 300, and 60000 is the most */
	float dead_zone; /* up to 0.95; 0 leaves it as it is, unless the flag is set */
	uint32_t reserved[3];
};

/* Returns a new map that holds only TACT_UI_CLICK, or NULL if memory runs out. */
struct tact_map *tact_map_create(void);

/* Returns an independent copy of a map, or NULL if memory runs out. */
struct tact_map *tact_map_copy(const struct tact_map *map);

/* Frees a map. Contexts made from it keep working. NULL is allowed. */
void tact_map_destroy(struct tact_map *map);

/*
 * Returns the message of the last call that failed on this map. The string is valid until the map
 * next changes.
 */
const char *tact_map_error(const struct tact_map *map);

/* Removes every action but TACT_UI_CLICK, so that the map is like a new one. */
void tact_map_reset(struct tact_map *map);

/*
 * Defines an action from a list of bindings, such as "KEY_D, -KEY_A". If the action exists, its
 * bindings are replaced, and it keeps its slot and its options. Returns 0, or -EINVAL for a bad
 * name or binding, or -ENAMETOOLONG or -E2BIG past a limit.
 */
int tact_map_define(struct tact_map *map, const char *action, const char *bindings);

/*
 * Adds one binding to an action, and defines the action if it is new. Returns 0, or -EINVAL for a
 * bad name or binding, or -ENAMETOOLONG or -E2BIG past a limit.
 */
int tact_map_add_binding(struct tact_map *map, const char *action, const char *binding);

/*
 * Replaces the binding at an index, or removes it if "binding" is NULL. An index one past the last
 * adds a binding. Returns 0, or -ENOENT for an undefined action, -ERANGE for a bad index, or
 * -EINVAL for a bad binding.
 */
int tact_map_set_binding(struct tact_map *map, const char *action, size_t index,
			 const char *binding);

/*
 * Removes all of an action's bindings. The action stays defined. Returns 0, or -ENOENT for an
 * undefined action.
 */
int tact_map_clear_bindings(struct tact_map *map, const char *action);

/*
 * Gives an action the bindings and options that it has in "defaults". Returns 0, or -ENOENT if either
 * map lacks it or one of its modes.
 */
int tact_map_reset_action(struct tact_map *map, const char *action,
			  const struct tact_map *defaults);

/*
 * Sets an action's hold time, multi-tap and dead zone. NULL restores the default of every option,
 * also of those set by key. Returns 0, or -ENOENT for an undefined action, -ERANGE for a value past
 * its limit, or -EINVAL for unknown flags.
 */
int tact_map_set_options(struct tact_map *map, const char *action,
			 const struct tact_action_options *options);

/* Returns an action's options, or all zeros for an undefined action. */
struct tact_action_options tact_map_options(const struct tact_map *map, const char *action);

/* What an action reads while bindings of both signs are held. */
enum tact_opposed {
	TACT_OPPOSED_SUM, /* they add up, as they do unless the option is set */
	TACT_OPPOSED_NEUTRAL,
	TACT_OPPOSED_LAST,
	TACT_OPPOSED_FIRST,
	TACT_OPPOSED_POSITIVE,
	TACT_OPPOSED_NEGATIVE
};

/*
 * Sets one option of an action by its key in bindings files, such as "hold_ms". A switch takes 0 or
 * 1, and "opposed" an enum tact_opposed. Returns 0, or -ENOENT for an undefined action, -ERANGE, or
 * -EINVAL for an unknown key or for options that cannot go together.
 */
int tact_map_set_option(struct tact_map *map, const char *action, const char *key, double value);

/*
 * Sets an option that takes text: the name of another action for "when" or "unless", or a word for
 * "opposed". Returns as tact_map_set_option() does. -ENOENT is also for a name that is no action, and
 * -EINVAL for one that leads back to this action.
 */
int tact_map_set_option_text(struct tact_map *map, const char *action, const char *key,
			     const char *text);

/*
 * Returns the text of such an option, or NULL if it has none. The string is valid until the map next
 * changes.
 */
const char *tact_map_option_text(const struct tact_map *map, const char *action, const char *key);

/*
 * Puts one option back to its default. Returns 0, or -ENOENT for an undefined action, or
 * -EINVAL for an unknown key.
 */
int tact_map_clear_option(struct tact_map *map, const char *action, const char *key);

/*
 * Returns the value of one option, or its default if it is not set. Returns NaN for an undefined
 * action, an unknown key, or a default that depends on the device, as that of "dead_zone" does.
 */
double tact_map_option(const struct tact_map *map, const char *action, const char *key);

/*
 * Turns the stretching of taps on or off. A tap that begins and ends within one frame or tick
 * normally reads as pressed and released, but never as held. A stretched tap reads as pressed and
 * held, and then as released in the next frame or tick.
 */
void tact_map_set_stretch(struct tact_map *map, bool stretch);

/* Returns whether the map stretches taps. */
bool tact_map_stretch(const struct tact_map *map);

/*
 * Makes the map's commands say when in their tick each action was first pressed. It costs a byte a
 * press.
 */
void tact_map_set_press_times(struct tact_map *map, bool on);

/* Returns whether the map's commands have press times. */
bool tact_map_press_times(const struct tact_map *map);

/*
 * Rounds the values in the map's commands to multiples of 1/steps, so that a stick's jitter does not
 * spoil predictions. A value changes only once the stick is three quarters of a step away from it.
 * Deltas and frames are not rounded, and 0 steps turns rounding off. Returns 0, or -ERANGE past
 * TACT_MAX_AXIS_STEPS.
 */
int tact_map_set_axis_steps(struct tact_map *map, uint32_t steps);

/* Returns the number of steps to which the map's commands are rounded, or 0. */
uint32_t tact_map_axis_steps(const struct tact_map *map);

/*
 * Leaves the pointer out of the map's commands, where it then reads as zeros, so that a nudged mouse
 * does not spoil predictions. Actions that are bound to the mouse still work.
 */
void tact_map_set_omit_pointer(struct tact_map *map, bool omit);

/* Returns whether the map's commands leave the pointer out. */
bool tact_map_omit_pointer(const struct tact_map *map);

/*
 * Gives the map TACT_WIDE_SLOTS slots in place of TACT_SLOTS, all of which count for its
 * fingerprint. Use a struct tact_wide_command for its commands.
 */
void tact_map_set_wide(struct tact_map *map, bool wide);

/* Returns whether the map has TACT_WIDE_SLOTS slots. */
bool tact_map_wide(const struct tact_map *map);

/*
 * Returns the name of the action at an index, in name order, or NULL past the last. The string is
 * valid until the map next changes.
 */
const char *tact_map_action(const struct tact_map *map, size_t index);

/*
 * Returns an action's binding at an index, in canonical form, or NULL past the last. The string is
 * valid until the map next changes.
 */
const char *tact_map_binding(const struct tact_map *map, const char *action, size_t index);

/*
 * Returns an action's place in the order of definition, or -ENOENT for an undefined action. Only
 * the first TACT_SLOTS actions are in commands, or TACT_WIDE_SLOTS in wide ones. The place is the
 * action's index in a command's slots, so a hot loop can look it up once.
 */
int tact_map_slot(const struct tact_map *map, const char *action);

/* Returns whether an action has REL_* controls or rates, so that its value is a sum of deltas. */
bool tact_map_relative(const struct tact_map *map, const char *action);

/*
 * Returns a hash of the names of the map's slots, which is never 0. Bindings do not affect it, so
 * two peers with the same fingerprint can read each other's commands however they bind.
 */
uint32_t tact_map_fingerprint(const struct tact_map *map);

/*
 * Finds the actions that a binding would also fire. Returns the first of them in name order that
 * comes after the name "after", or NULL if there is none. Pass NULL as "after" to start.
 */
const char *tact_map_conflict(const struct tact_map *map, const char *binding, const char *after);

/*
 * Defines every action of a bindings file in the map. Returns 0, or a negative errno and leaves the
 * map unchanged: -ENOENT for a missing file, -EINVAL for bad contents, or -EPROTONOSUPPORT for a
 * newer version.
 */
int tact_map_load(struct tact_map *map, const char *path);

/*
 * Saves, atomically, what differs between a player's map and the game's defaults. If "where"
 * contains a slash it is a path. Otherwise it is the game's name, and the file is
 * $XDG_CONFIG_HOME/tact/NAME/bindings.json.
 *
 * Saved actions that the map lacks stay in the file. A damaged file is renamed, with a warning.
 * Returns 0 or a negative errno, which is -EPROTONOSUPPORT if the file is of a newer version.
 */
int tact_map_save_changes(struct tact_map *map, const struct tact_map *defaults, const char *where);

/*
 * Applies a player's saved changes to the map, and moves no slot. "where" is a path or the game's
 * name, as for tact_map_save_changes(). A saved action that the map lacks becomes a warning.
 * Returns 0, also if there is no file, or a negative errno.
 */
int tact_map_load_changes(struct tact_map *map, const char *where);

/*
 * Saves as tact_map_save_changes() does, to a file of one player's own: bindings-PLAYER.json. If
 * "where" has a slash, it is the folder for that file. Returns 0 or a negative errno.
 */
int tact_map_save_player_changes(struct tact_map *map, const struct tact_map *defaults,
				 const char *where, uint32_t player);

/* Loads what tact_map_save_player_changes() saved. Returns 0 or a negative errno. */
int tact_map_load_player_changes(struct tact_map *map, const char *where, uint32_t player);

/*
 * Returns a warning from the map's last load or save, or NULL past the last. The string is valid
 * until the map next changes.
 */
const char *tact_map_warning(const struct tact_map *map, size_t index);

#ifdef __cplusplus
}
#endif

#endif
