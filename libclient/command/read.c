/* Reading a command by action name, with nothing but a map. */
#include "libclient/command/combine.h"
#include "libclient/command/vector.h"
#include "libclient/map/map.h"

static ALWAYS_INLINE const struct tact_slot *find_in_parts(const struct tact_command *parts,
							   size_t part_count,
							   const struct tact_map *map,
							   const char *action)
{
	static const struct tact_slot idle;

	if (!parts || !map || parts->fingerprint != map->fingerprint)
		return &idle;

	int slot = names_find(&map->names, action);

	if (slot < 0 || (size_t)slot >= MIN(part_count * TACT_SLOTS, map_slot_limit(map)))
		return &idle;
	return &parts[slot / TACT_SLOTS].slots[slot % TACT_SLOTS];
}

static const struct tact_slot *find_slot(const struct tact_command *command,
					 const struct tact_map *map, const char *action)
{
	return find_in_parts(command, 1, map, action);
}

static const struct tact_slot *find_wide_slot(const struct tact_wide_command *command,
					      const struct tact_map *map, const char *action)
{
	return find_in_parts(command ? command->parts : NULL, TACT_WIDE_PARTS, map, action);
}

bool tact_command_held(const struct tact_command *command, const struct tact_map *map,
		       const char *action)
{
	return find_slot(command, map, action)->held;
}

bool tact_command_pressed(const struct tact_command *command, const struct tact_map *map,
			  const char *action)
{
	return find_slot(command, map, action)->presses;
}

bool tact_command_released(const struct tact_command *command, const struct tact_map *map,
			   const char *action)
{
	return find_slot(command, map, action)->releases;
}

bool tact_command_cancelled(const struct tact_command *command, const struct tact_map *map,
			    const char *action)
{
	return find_slot(command, map, action)->cancels;
}

float tact_command_axis(const struct tact_command *command, const struct tact_map *map,
			const char *action)
{
	return find_slot(command, map, action)->value;
}

struct tact_vector tact_command_vector(const struct tact_command *command,
				       const struct tact_map *map, const char *x_action,
				       const char *y_action)
{
	return vector_limit(tact_command_axis(command, map, x_action),
			    tact_command_axis(command, map, y_action));
}

static struct tact_action_state state_of(const struct tact_slot *slot)
{
	return (struct tact_action_state){
		.value = slot->value,
		.down_fraction = (float)slot->down / UINT16_MAX,
		.presses = slot->presses,
		.releases = slot->releases,
		.cancels = slot->cancels,
		.held = slot->held,
	};
}

struct tact_action_state tact_command_action(const struct tact_command *command,
					     const struct tact_map *map, const char *action)
{
	return state_of(find_slot(command, map, action));
}

struct tact_action_state tact_wide_action(const struct tact_wide_command *command,
					  const struct tact_map *map, const char *action)
{
	return state_of(find_wide_slot(command, map, action));
}

static float press_time_of(const struct tact_slot *slot)
{
	if (!slot->presses || !slot->press_time)
		return -1;
	return (float)(slot->press_time - 1) / PRESS_TIME_STEPS;
}

float tact_command_press_time(const struct tact_command *command, const struct tact_map *map,
			      const char *action)
{
	return press_time_of(find_slot(command, map, action));
}

float tact_wide_press_time(const struct tact_wide_command *command, const struct tact_map *map,
			   const char *action)
{
	return press_time_of(find_wide_slot(command, map, action));
}
