/* Reading a command by action name, with nothing but a map. */
#include "libclient/command/combine.h"
#include "libclient/command/vector.h"
#include "libclient/map/map.h"

static const struct tact_slot *find_slot(const struct tact_command *command,
					 const struct tact_map *map, const char *action)
{
	static const struct tact_slot idle;

	if (!command || !map || command->fingerprint != map->fingerprint)
		return &idle;

	int slot = names_find(&map->names, action);

	return slot >= 0 && slot < TACT_SLOTS ? &command->slots[slot] : &idle;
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

struct tact_action_state tact_command_action(const struct tact_command *command,
					     const struct tact_map *map, const char *action)
{
	const struct tact_slot *slot = find_slot(command, map, action);

	return (struct tact_action_state){
		.value = slot->value,
		.down_fraction = (float)slot->down / UINT16_MAX,
		.presses = slot->presses,
		.releases = slot->releases,
		.cancels = slot->cancels,
		.held = slot->held,
	};
}

float tact_command_press_time(const struct tact_command *command, const struct tact_map *map,
			      const char *action)
{
	if (!tact_command_pressed(command, map, action))
		return -1;

	uint8_t place = command->slots[tact_map_slot(map, action)].press_time;

	return place ? (float)(place - 1) / PRESS_TIME_STEPS : -1;
}
