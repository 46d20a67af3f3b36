/* Reading a command by action name, with nothing but a map, and making one that no player did. */
#include "libclient/command/command.h"

#include "libclient/map/map.h"

/* ---- Reading --------------------------------------------------------------------------------- */

/* How many of a map's slots a command has that was made before the map gained the others. */
static COLD size_t count_earlier_slots(const struct tact_command *command,
				       const struct tact_map *map)
{
	for (size_t count = map_slot_count(map); count > 0; count--)
		if (map->earlier_fingerprints[count - 1] == command->fingerprint)
			return count;
	if (command->fingerprint)
		map->link->mistakes |= 1U << MISTAKE_OTHER_MAP;
	return 0;
}

/* Where a slot is. */
struct place {
	const struct tact_command *part;
	size_t index;
};

static ALWAYS_INLINE struct place find_in_parts(const struct tact_command *parts, size_t part_count,
						const struct tact_map *map, const char *action)
{
	static const struct tact_command idle;

	if (!parts || !map)
		return (struct place){ &idle };

	size_t count = LIKELY(parts->fingerprint == map->fingerprint) ?
			       map_slot_limit(map) :
			       count_earlier_slots(parts, map);
	size_t slot = (size_t)names_find(&map->names, action);

	if (slot >= count)
		return (struct place){ &idle };
	if (UNLIKELY(slot >= part_count * TACT_SLOTS)) {
		map->link->mistakes |= 1U << MISTAKE_NARROW_COMMAND;
		return (struct place){ &idle };
	}
	return (struct place){ &parts[slot / TACT_SLOTS], slot % TACT_SLOTS };
}

static const struct tact_slot *slot_at(struct place place)
{
	return &place.part->slots[place.index];
}

static const struct tact_slot *find_slot(const struct tact_command *command,
					 const struct tact_map *map, const char *action)
{
	return slot_at(find_in_parts(command, 1, map, action));
}

static struct place find_wide(const struct tact_wide_command *command, const struct tact_map *map,
			      const char *action)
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

static struct tact_vector vector_in_parts(const struct tact_command *parts, size_t part_count,
					  const struct tact_map *map, const char *x_action,
					  const char *y_action)
{
	float x = slot_at(find_in_parts(parts, part_count, map, x_action))->value,
	      y = slot_at(find_in_parts(parts, part_count, map, y_action))->value;

	if (map && (tact_map_relative(map, x_action) || tact_map_relative(map, y_action)))
		return (struct tact_vector){ x, y };
	return vector_limit(x, y);
}

struct tact_vector tact_command_vector(const struct tact_command *command,
				       const struct tact_map *map, const char *x_action,
				       const char *y_action)
{
	return vector_in_parts(command, 1, map, x_action, y_action);
}

struct tact_vector tact_wide_vector(const struct tact_wide_command *command,
				    const struct tact_map *map, const char *x_action,
				    const char *y_action)
{
	return vector_in_parts(command ? command->parts : NULL, TACT_WIDE_PARTS, map, x_action,
			       y_action);
}

static struct tact_action_state state_of(struct place place)
{
	const struct tact_slot *slot = slot_at(place);

	return (struct tact_action_state){
		.value = slot->value,
		.down_fraction = (float)slot->down / UINT16_MAX,
		.presses = slot->presses,
		.releases = slot->releases,
		.cancels = slot->cancels,
		.held = slot->held,
		.negative = command_is_negative(place.part, place.index),
	};
}

struct tact_action_state tact_command_action(const struct tact_command *command,
					     const struct tact_map *map, const char *action)
{
	return state_of(find_in_parts(command, 1, map, action));
}

struct tact_action_state tact_wide_action(const struct tact_wide_command *command,
					  const struct tact_map *map, const char *action)
{
	return state_of(find_wide(command, map, action));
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
	return press_time_of(slot_at(find_wide(command, map, action)));
}

/* ---- Making ---------------------------------------------------------------------------------- */

struct tact_command tact_command_make(const struct tact_map *map, uint64_t tick)
{
	return (struct tact_command){
		.tick = tick,
		.sequence = (uint32_t)tick + 1,
		.fingerprint = map->fingerprint,
		.view[3] = 1,
	};
}

struct tact_command tact_command_predict(const struct tact_command *last,
					 const struct tact_map *map)
{
	struct command_shape shape = command_shape_of(map);
	struct tact_command next;

	shape.part_count = 1;
	command_predict(&next, last, last->tick + 1, &shape);
	return next;
}

void tact_wide_predict(const struct tact_wide_command *last, const struct tact_map *map,
		       struct tact_wide_command *next)
{
	struct command_shape shape = command_shape_of(map);

	shape.part_count = TACT_WIDE_PARTS;
	command_predict(next->parts, last->parts, last->parts[0].tick + 1, &shape);
}

/* Returns the action's slot, if these parts have it and it can take this value. */
static int find_slot_to_set(const struct tact_command *parts, size_t part_count,
			    const struct tact_map *map, const char *action, float value)
{
	int slot = tact_map_slot(map, action);
	size_t limit = MIN(part_count * TACT_SLOTS, map_slot_limit(map));

	if (slot < 0)
		return fail(-ENOENT, "the action \"%s\" is not defined", action ? action : "");
	if ((size_t)slot >= limit)
		return fail(-ERANGE, "the action \"%s\" is past the %zu slots of this command%s",
			    action, limit,
			    limit == TACT_SLOTS ? "; use a wide map and a wide command" : "");
	if (!isfinite(value))
		return fail(-EINVAL, "action \"%s\": a value must be finite", action);
	return command_check_fingerprint(parts, map->fingerprint) < 0 ? -EINVAL : slot;
}

static void put_slot(struct tact_command *parts, const struct tact_map *map, int slot,
		     struct tact_slot contents, bool is_negative)
{
	struct tact_command *part = &parts[slot / TACT_SLOTS];

	part->slots[slot % TACT_SLOTS] = contents;
	command_mark_slot(part, (size_t)slot % TACT_SLOTS,
			  map_action_is_relative(&map->actions[slot]), is_negative);
}

static int set_action(struct tact_command *parts, size_t part_count, const struct tact_map *map,
		      const char *action, const struct tact_action_state *state)
{
	int slot = find_slot_to_set(parts, part_count, map, action, state->value);

	if (slot < 0)
		return slot;
	if (!(state->down_fraction >= 0 && state->down_fraction <= 1))
		return fail(-EINVAL, "action \"%s\": down_fraction must be from 0 to 1", action);
	put_slot(parts, map, slot,
		 (struct tact_slot){ .value = state->value,
				     .presses = state->presses,
				     .releases = state->releases,
				     .cancels = state->cancels,
				     .down = (uint16_t)lrintf(state->down_fraction * UINT16_MAX),
				     .held = state->held },
		 state->negative);
	return 0;
}

static struct tact_slot move_slot(struct tact_slot slot, const struct tact_map *map, int index,
				  float value)
{
	float threshold = (float)option_value(&map->actions[index].options, OPTION_THRESHOLD);
	uint32_t steps = tact_map_axis_steps(map);
	bool held = fabsf(value) >= threshold;

	if (held && !slot.held) {
		slot.presses += slot.presses < UINT32_MAX;
		slot.press_time = tact_map_press_times(map);
	}
	slot.releases += !held && slot.held && slot.releases < UINT32_MAX;
	slot.held = held;
	slot.down = held ? UINT16_MAX : 0;
	slot.value = CLAMP(value, -1, 1);
	if (steps)
		slot.value = round_level(slot.value, slot.value, held, steps);
	return slot;
}

static int set_axis(struct tact_command *parts, size_t part_count, const struct tact_map *map,
		    const char *action, float value)
{
	int slot = find_slot_to_set(parts, part_count, map, action, value);

	if (slot < 0)
		return slot;

	struct place old = { &parts[slot / TACT_SLOTS], (size_t)slot % TACT_SLOTS };

	value = value == 0 ? 0 : value; /* a player never sends -0 */
	put_slot(parts, map, slot,
		 map_action_is_relative(&map->actions[slot]) ?
			 (struct tact_slot){ .value = value } :
			 move_slot(*slot_at(old), map, slot, value),
		 command_is_negative(old.part, old.index));
	return 0;
}

int tact_command_set_action(struct tact_command *command, const struct tact_map *map,
			    const char *action, const struct tact_action_state *state)
{
	return set_action(command, 1, map, action, state);
}

int tact_wide_set_action(struct tact_wide_command *command, const struct tact_map *map,
			 const char *action, const struct tact_action_state *state)
{
	return set_action(command->parts, TACT_WIDE_PARTS, map, action, state);
}

int tact_command_set_axis(struct tact_command *command, const struct tact_map *map,
			  const char *action, float value)
{
	return set_axis(command, 1, map, action, value);
}

int tact_wide_set_axis(struct tact_wide_command *command, const struct tact_map *map,
		       const char *action, float value)
{
	return set_axis(command->parts, TACT_WIDE_PARTS, map, action, value);
}
