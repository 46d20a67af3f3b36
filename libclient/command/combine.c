/*
 * Makes commands out of other commands, for those that are missing, late or piled up, and compares
 * two.
 */
#include <float.h>

#include "libclient/command/command.h"
#include "libclient/map/replace.h"

static bool can_be_negative(const struct map_action *action)
{
	for (size_t i = 0; i < action->binding_count; i++)
		if (binding_drives(&action->bindings[i],
				   option_value(&action->options, OPTION_SCALE) >= 0))
			return true;
	return false;
}

struct command_shape command_shape_of(const struct tact_map *map)
{
	struct command_shape shape = {
		.fingerprint = map->fingerprint,
		.part_count = (map_slot_count(map) + TACT_SLOTS - 1) / TACT_SLOTS,
	};

	for (size_t i = 0; i < map_slot_count(map); i++)
		if (map_action_is_relative(&map->actions[i]))
			shape.presumed_deltas[i / TACT_SLOTS] |= UINT32_C(1) << i % TACT_SLOTS;
		else if (can_be_negative(&map->actions[i]))
			shape.two_way[i / TACT_SLOTS] |= UINT32_C(1) << i % TACT_SLOTS;
	return shape;
}

int command_check_fingerprint(const struct tact_command *command, uint32_t fingerprint)
{
	if (command->fingerprint != fingerprint)
		return fail(-EINVAL, "the command's map has the fingerprint %08x, not %08x",
			    command->fingerprint, fingerprint);
	return 0;
}

void command_copy(struct tact_command *to, size_t to_count, const struct tact_command *from,
		  size_t from_count)
{
	for (size_t i = 0; i < to_count; i++)
		to[i] = i < from_count ? from[i] : (struct tact_command){ 0 };
}

static bool is_delta(const struct tact_command *command, size_t slot, uint32_t presumed_deltas)
{
	uint32_t deltas = command->delta_slots | (presumed_deltas & ~command->level_slots);

	return slot_is_ambiguous(&command->slots[slot]) && deltas >> slot & 1;
}

/* The sums saturate, because a peer chooses their terms. */
static void add_count(uint32_t *sum, uint32_t count)
{
	*sum += MIN(count, UINT32_MAX - *sum);
}

static void add_delta(float *sum, float delta)
{
	if (delta != 0)
		*sum = (float)CLAMP((double)*sum + delta, -FLT_MAX, FLT_MAX);
}

static void add_part(struct tact_command *sum, const struct tact_command *command,
		     uint32_t presumed_deltas)
{
	add_saturating(&sum->pointer.dx, command->pointer.dx);
	add_saturating(&sum->pointer.dy, command->pointer.dy);
	add_delta(&sum->pointer.wheel, command->pointer.wheel);
	add_delta(&sum->pointer.hwheel, command->pointer.hwheel);
	for (size_t i = 0; i < TACT_SLOTS; i++) {
		struct tact_slot *slot = &sum->slots[i];
		uint32_t bit = UINT32_C(1) << i;
		bool is_negative = command_is_negative(slot->presses ? sum : command, i);

		/* After a rebinding the sum may hold a level, and a delta must not be added to that. */
		if (is_delta(command, i, presumed_deltas) &&
		    (slot->value == 0 || is_delta(sum, i, presumed_deltas))) {
			add_delta(&slot->value, command->slots[i].value);
			sum->delta_slots |= bit;
		}
		/* A press from another tick counts as at the start of this one. */
		if (command->slots[i].presses && command->slots[i].press_time)
			slot->press_time = 1;
		add_count(&slot->presses, command->slots[i].presses);
		add_count(&slot->releases, command->slots[i].releases);
		add_count(&slot->cancels, command->slots[i].cancels);
		command_mark_direction(sum, i, is_negative);
	}
}

void command_add_edges(struct tact_command *sum, const struct tact_command *command,
		       const struct command_shape *shape)
{
	for (size_t i = 0; i < shape->part_count; i++)
		add_part(&sum[i], &command[i], shape->presumed_deltas[i]);
}

static struct tact_command repeat_part(const struct tact_command *command, uint32_t presumed_deltas)
{
	struct tact_command repeat = *command;

	repeat.pointer = (struct tact_pointer){ .x = command->pointer.x, .y = command->pointer.y };
	repeat.delta_slots = repeat.level_slots = repeat.negative_taps = 0;
	for (size_t i = 0; i < TACT_SLOTS; i++) {
		const struct tact_slot *old = &command->slots[i];

		repeat.slots[i] = (struct tact_slot){
			.value = is_delta(command, i, presumed_deltas) ? 0 : old->value,
			.held = old->held,
			.down = old->held ? UINT16_MAX : 0,
		};
		if (slot_is_ambiguous(&repeat.slots[i]))
			repeat.level_slots |= UINT32_C(1) << i;
	}
	return repeat;
}

void command_repeat(struct tact_command *repeat, const struct tact_command *command, uint64_t tick,
		    const struct command_shape *shape)
{
	for (size_t i = 0; i < shape->part_count; i++)
		repeat[i] = repeat_part(&command[i], shape->presumed_deltas[i]);
	repeat->tick = tick;
	repeat->flags = TACT_COMMAND_REPEATED;
}

void command_predict(struct tact_command *prediction, const struct tact_command *command,
		     uint64_t tick, const struct command_shape *shape)
{
	uint32_t sequence = command->sequence + (uint32_t)(tick - command->tick);

	command_repeat(prediction, command, tick, shape);
	prediction->sequence = sequence;
	prediction->flags = TACT_COMMAND_PREDICTED;
}

/* ---- Comparing ------------------------------------------------------------------------------- */

/* Floats are compared by their bits, because a simulation can tell 0 from -0. */
static bool same_float(float a, float b)
{
	return float_bits(a) == float_bits(b);
}

static bool same_slot(const struct tact_slot *a, const struct tact_slot *b)
{
	return same_float(a->value, b->value) && a->presses == b->presses &&
	       a->releases == b->releases && a->cancels == b->cancels && a->down == b->down &&
	       !a->held == !b->held && (!a->presses || a->press_time == b->press_time);
}

static bool same_pointer(const struct tact_pointer *a, const struct tact_pointer *b)
{
	return same_float(a->x, b->x) && same_float(a->y, b->y) && a->dx == b->dx &&
	       a->dy == b->dy && same_float(a->wheel, b->wheel) && same_float(a->hwheel, b->hwheel);
}

bool command_equal(const struct tact_command *a, const struct tact_command *b, size_t part_count)
{
	for (size_t i = 0; i < LENGTH(a->view); i++)
		if (!same_float(a->view[i], b->view[i]))
			return false;
	for (size_t part = 0; part < part_count; part++)
		for (size_t i = 0; i < TACT_SLOTS; i++)
			if (!same_slot(&a[part].slots[i], &b[part].slots[i]) ||
			    command_is_negative(&a[part], i) != command_is_negative(&b[part], i))
				return false;
	return a->fingerprint == b->fingerprint && same_pointer(&a->pointer, &b->pointer);
}

bool tact_command_equal(const struct tact_command *a, const struct tact_command *b)
{
	return command_equal(a, b, 1);
}

bool tact_wide_equal(const struct tact_wide_command *a, const struct tact_wide_command *b)
{
	return command_equal(a->parts, b->parts, TACT_WIDE_PARTS);
}
