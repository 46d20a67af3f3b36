/*
 * The action names of a context, numbered as the daemon numbers them, and the command slots of its
 * map. A name keeps its number when the map is replaced. A table never changes once it is made, so
 * frames on any thread can share one.
 */
#pragma once

#include <stdatomic.h>
#include <tact.h>

#include "libclient/base/names.h"

/*
 * A click over a blocker must show in frames but not in commands, so UI/Click is two actions: one
 * that frames read, and one for commands that ignores such clicks.
 */
enum { FRAME_CLICK, COMMAND_CLICK };

struct action_table {
	atomic_uint references;
	struct names names;
	uint16_t slots[TACT_WIDE_SLOTS]; /* the number of the action in each */
	size_t slot_count;
	uint32_t fingerprint;
	uint32_t axis_steps;
	bool stretch, press_times, omit_pointer;
};

/* Keeps the numbers of "previous", which may be NULL. Returns NULL if memory runs out. */
struct action_table *action_table_create(const struct tact_map *map,
					 const struct action_table *previous);
struct action_table *action_table_ref(struct action_table *table);
void action_table_unref(struct action_table *table);

/* The number of the action at this index of the map that the table was made from. */
uint16_t action_table_number(const struct action_table *table, const struct tact_map *map,
			     size_t index);

/* Whether the table has this action, but no command slot for it. */
bool action_table_is_slotless(const struct action_table *table, const char *name);
