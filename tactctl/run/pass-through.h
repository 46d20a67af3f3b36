/* The map that gives each control of a player to the program unchanged, unless a profile took it. */
#pragma once

#include "tactctl/run/machine.h"
#include "tactctl/run/profile.h"

/* A new map, or NULL if memory runs out. */
struct tact_map *pass_through_map(const struct profile *profile, const struct machine *machine,
				  uint32_t player);

/*
 * Whether that map has a key, or a control of a mouse. It has only those that the profile might
 * take. The others come from records, which also say what was typed and where.
 */
bool pass_through_has(const struct profile *profile, uint32_t control);
