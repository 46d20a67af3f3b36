/* A bindings file whose actions are named for the controls that they output. */
#pragma once

#include <stdbool.h>

#include "protocol/control.h"
#include "tactctl/run/machine.h"

#define MAX_QUIT_KEYS 8

/* What an action's name says: "P2/PAD_SOUTH/turbo" is player 2's PAD_SOUTH. */
struct action_target {
	uint32_t player; /* 0: each player */
	uint16_t control; /* 0: the name is not that of a control */
};

/* All zeros is a profile that binds nothing. */
struct profile {
	struct tact_map *map;
	struct control_set sources; /* every control that it binds */
	uint32_t players; /* a bit for each that it names, and bit 0 for actions of each player */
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

/* A new map of the actions that name this player, or for 0 those that name none. NULL is ENOMEM. */
struct tact_map *profile_map_for(const struct profile *profile, uint32_t player);

/* ---- Noticing when the file is saved ---- */

/* Returns a descriptor to poll, or -1 after a warning. */
int file_watch_open(const char *path);

/* Reads what is waiting, and returns whether the file was among it. */
bool file_watch_read(int watch, const char *path);

/* ---- The pass-through ---- */

/* The map that gives each control of a player to the program unchanged, unless a profile took it. */

/* A new map, or NULL if memory runs out. */
struct tact_map *pass_through_map(const struct profile *profile, const struct machine *machine,
				  uint32_t player);

/*
 * Whether that map has a key, or a control of a mouse. It has only those that the profile might
 * take. The others come from records, which also say what was typed and where.
 */
bool pass_through_has(const struct profile *profile, uint32_t control);
