/* A bindings file whose actions are named for the controls that they output. */
#pragma once

#include <stdbool.h>

#include "protocol/control.h"
#define MAX_QUIT_KEYS 8

/* A frame and a half at 60 Hz, for a program whose input has a thread. It allows a turbo of 18 Hz. */
#define DEFAULT_TAP_MS 25

/* What an action's name says: "P2/PAD_SOUTH/turbo" is player 2's PAD_SOUTH. */
struct action_target {
	uint32_t player; /* 0: each player */
	uint16_t control; /* 0: the name is not that of a control */
};

/* All zeros is a profile that binds nothing. */
struct profile {
	struct tact_map *map;
	struct control_set sources; /* every control that it binds, or bound before a reload */
	uint32_t players; /* a bit for each that it names, and bit 0 for actions of each player */
	bool needs_mouse;
	struct chord quit[MAX_QUIT_KEYS]; /* what makes the program quit, in order */
	size_t quit_count;
};

/*
 * "name" is a path, or the name of an installed profile. The path is put in "path". On a failure,
 * which it prints, the profile stays as it was.
 */
bool profile_locate(const char *name, char *path, size_t size);
bool profile_load(struct profile *profile, const char *path, uint32_t tap_ms);
void profile_finish(struct profile *profile);

struct action_target profile_target(const char *action);

/* Whether most of a map's actions are named as a profile's are, rightly or not. */
bool profile_resembles(const struct tact_map *map);

/*
 * Whether the profile might take some of a mouse's motion or of its wheels. Such a control passes through
 * as an action. The others come from records, which keep their order among the clicks.
 */
bool profile_may_take_motion(const struct profile *profile, uint32_t control);

/* A new map of the actions that name this player, or for 0 those that name none. NULL is ENOMEM. */
struct tact_map *profile_map_for(const struct profile *profile, uint32_t player);

/* ---- Noticing when the file is saved ---- */

/* Returns a descriptor to poll, or -1 after a warning. */
int file_watch_open(const char *path);

/* Reads what is waiting, and returns whether the file was among it. */
bool file_watch_read(int watch, const char *path);
