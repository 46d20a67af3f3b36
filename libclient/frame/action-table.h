/*
 * The action names of a context, numbered as the daemon numbers them, and the command slots of its
 * map. A name keeps its number when the map is replaced. A table never changes once it is made, so
 * frames on any thread can share one.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>
#include <tact.h>

#include "libclient/base/names.h"
#include "protocol/request.h"

struct action_table {
	atomic_uint references;
	struct names names;
	uint16_t slots[TACT_WIDE_SLOTS]; /* the number of the action in each */
	size_t slot_count;
	uint64_t relative[MAX_CONTEXT_ACTIONS / 64]; /* a bit for each action that sums deltas */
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

bool action_table_is_relative(const struct action_table *table, const char *name);

/* Whether the table has this action, but no command slot for it. */
bool action_table_is_slotless(const struct action_table *table, const char *name);

/* An action's id is its context's id, above the action's number in that context's table. */
#define ACTION_ID_SHIFT 16

static inline uint64_t action_id_make(uint32_t context, uint16_t number)
{
	return (uint64_t)context << ACTION_ID_SHIFT | number;
}

/* For a number that is no id, this is wider than any context's id, and so matches none. */
static inline uint64_t action_id_context(uint64_t id)
{
	return id >> ACTION_ID_SHIFT;
}

static inline uint16_t action_id_number(uint64_t id)
{
	return (uint16_t)id;
}
