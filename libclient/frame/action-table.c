#include "libclient/frame/action-table.h"

#include "libclient/map/map.h"

#define COMMAND_CLICK_NAME "\xff" /* not UTF-8, so no action can have this name */

static bool add_missing(struct names *names, const char *name)
{
	return names_find(names, name) >= 0 || names_add(names, name) >= 0;
}

static bool add_all(struct names *names, const struct names *more)
{
	for (size_t i = 0; i < more->count; i++)
		if (!add_missing(names, more->list[i]))
			return false;
	return true;
}

uint16_t action_table_number(const struct action_table *table, const struct tact_map *map,
			     size_t index)
{
	return (uint16_t)names_find(&table->names, map->names.list[index]);
}

struct action_table *action_table_create(const struct tact_map *map,
					 const struct action_table *previous)
{
	struct action_table *table = malloc(sizeof(*table));

	if (!table)
		return NULL;
	*table = (struct action_table){
		.references = 1,
		.slots = { COMMAND_CLICK },
		.slot_count = map_slot_count(map),
		.fingerprint = map->fingerprint,
		.axis_steps = tact_map_axis_steps(map),
		.stretch = tact_map_stretch(map),
		.press_times = tact_map_press_times(map),
		.omit_pointer = tact_map_omit_pointer(map),
	};
	if (!add_missing(&table->names, TACT_UI_CLICK) ||
	    !add_missing(&table->names, COMMAND_CLICK_NAME) ||
	    (previous && !add_all(&table->names, &previous->names)) ||
	    !add_all(&table->names, &map->names)) {
		action_table_unref(table);
		return NULL;
	}
	for (size_t slot = 1; slot < table->slot_count; slot++)
		table->slots[slot] = action_table_number(table, map, slot);
	for (size_t i = 0; i < map->names.count; i++) {
		uint16_t number = action_table_number(table, map, i);

		if (number < MAX_CONTEXT_ACTIONS && map_action_is_relative(&map->actions[i]))
			table->relative[number / 64] |= UINT64_C(1) << number % 64;
	}
	return table;
}

struct action_table *action_table_ref(struct action_table *table)
{
	table->references++;
	return table;
}

void action_table_unref(struct action_table *table)
{
	if (!table || --table->references)
		return;
	names_finish(&table->names);
	free(table);
}

bool action_table_is_relative(const struct action_table *table, const char *name)
{
	int number = names_find(&table->names, name);

	return number >= 0 && number < MAX_CONTEXT_ACTIONS &&
	       table->relative[number / 64] >> number % 64 & 1;
}

bool action_table_is_slotless(const struct action_table *table, const char *name)
{
	int number = names_find(&table->names, name);

	for (size_t slot = 0; slot < table->slot_count; slot++)
		if (table->slots[slot] == number)
			return false;
	return number > COMMAND_CLICK;
}
