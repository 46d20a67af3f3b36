/*
 * What the code that makes, reads and combines commands shares. Here a command is an array of
 * parts: one for a struct tact_command, and more for a wide one.
 */
#pragma once

#include <math.h>
#include <string.h>
#include <tact.h>

/* A packet's first byte is this plus its version, which tells it from an encoded command. */
#define PACKET_MARK 0x80

/* A slot's press_time is 1 plus this many steps of its tick. */
#define PRESS_TIME_STEPS 254

/* Whether only delta_slots or level_slots can tell what this slot's value is. */
static inline bool slot_is_ambiguous(const struct tact_slot *slot)
{
	return slot->value != 0 && !slot->held && !slot->presses && !slot->releases &&
	       !slot->cancels;
}

/* Whether it was pressed and has come up again, so that its value does not show the direction. */
static inline bool slot_is_tap(const struct tact_slot *slot)
{
	return slot->presses && !slot->held;
}

static inline bool command_is_negative_tap(const struct tact_command *part, size_t slot)
{
	return slot_is_tap(&part->slots[slot]) && part->negative_taps >> slot & 1;
}

/* As in struct tact_action_state. */
static inline bool command_is_negative(const struct tact_command *part, size_t index)
{
	const struct tact_slot *slot = &part->slots[index];

	return slot->held ? slot->presses && slot->value < 0 : command_is_negative_tap(part, index);
}

static inline void command_mark_direction(struct tact_command *part, size_t slot, bool is_negative)
{
	part->negative_taps &= ~(UINT32_C(1) << slot);
	part->negative_taps |= (uint32_t)(is_negative && slot_is_tap(&part->slots[slot])) << slot;
}

/* Records what the value of a slot is, and the direction of its press, if only that can tell. */
static inline void command_mark_slot(struct tact_command *part, size_t slot, bool is_delta,
				     bool is_negative)
{
	uint32_t bit = UINT32_C(1) << slot;

	command_mark_direction(part, slot, is_negative);
	part->delta_slots &= ~bit;
	part->level_slots &= ~bit;
	if (slot_is_ambiguous(&part->slots[slot]))
		*(is_delta ? &part->delta_slots : &part->level_slots) |= bit;
}

/* What a map says of its commands. */
struct command_shape {
	uint32_t fingerprint;
	size_t part_count;

	/*
	 * A bit for each slot that counts as a delta if the command does not say. That is so for a
	 * command filled in field by field, or decoded from bytes that have no marks.
	 */
	uint32_t presumed_deltas[TACT_WIDE_PARTS];
	uint32_t two_way
		[TACT_WIDE_PARTS]; /* the slots that can be pressed in a negative direction */
};

struct command_shape command_shape_of(const struct tact_map *map);

/* Returns -EINVAL, with a message, for a command of another map. */
int command_check_fingerprint(const struct tact_command *command, uint32_t fingerprint);

/* Copies the parts that both have, and makes the rest of "to" idle. */
void command_copy(struct tact_command *to, size_t to_count, const struct tact_command *from,
		  size_t from_count);

/* Adds a command's presses, releases, cancels and deltas to another. */
void command_add_edges(struct tact_command *sum, const struct tact_command *command,
		       const struct command_shape *shape);

/* Makes a command for this tick that holds what the given one held, with no edges or deltas. */
void command_repeat(struct tact_command *repeat, const struct tact_command *command, uint64_t tick,
		    const struct command_shape *shape);

/* The same for a later tick, as a prediction of the command that its player will send. */
void command_predict(struct tact_command *prediction, const struct tact_command *command,
		     uint64_t tick, const struct command_shape *shape);

/* As tact_command_equal(), for commands of this many parts. */
bool command_equal(const struct tact_command *a, const struct tact_command *b, size_t part_count);

/* ---- Rounding -------------------------------------------------------------------------------- */

/*
 * Plain rounding would flicker for a thumb that rests between two steps. So the last value stays
 * until the stick is this many steps away from it.
 */
#define STEP_HYSTERESIS 0.75F

/*
 * Rounds a stick's level in commands, so that a steady thumb gives the same value every tick. "last"
 * is the slot's value in the command before. An action that is held never reads 0.
 */
static inline float round_level(float level, float last, bool held, uint32_t steps)
{
	float exact = level * (float)steps, step = roundf(last * (float)steps);

	if (!(fabsf(exact - step) <= STEP_HYSTERESIS))
		step = roundf(exact);
	if (step == 0)
		return held && level != 0 ? copysignf(1 / (float)steps, level) : 0;
	return step / (float)steps;
}

/* The same direction, shortened to length 1 if it is longer. */
static inline struct tact_vector vector_limit(float x, float y)
{
	double length = sqrt((double)x * x + (double)y * y);

	if (length <= 1)
		return (struct tact_vector){ x, y };
	/* The margin keeps rounding from pushing a diagonal past 1. */
	length *= x != 0 && y != 0 ? 1.0000001 : 1;
	return (struct tact_vector){ (float)(x / length), (float)(y / length) };
}

static inline uint32_t float_bits(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits;
}
