/*
 * Makes commands out of other commands, for those that are missing, late or piled up. Here a command
 * is an array of parts: one for a struct tact_command, and more for a wide one.
 */
#pragma once

#include <tact.h>

/* A slot's press_time is 1 plus this many steps of its tick. */
#define PRESS_TIME_STEPS 254

/* Whether only delta_slots or level_slots can tell what this slot's value is. */
static inline bool slot_is_ambiguous(const struct tact_slot *slot)
{
	return slot->value != 0 && !slot->held && !slot->presses && !slot->releases &&
	       !slot->cancels;
}

/* Records what the value of a slot is, if only that can tell. */
static inline void command_mark_slot(struct tact_command *part, size_t slot, bool is_delta)
{
	uint32_t bit = UINT32_C(1) << slot;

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
	 * command filled in field by field, or sent by tact 0.1.
	 */
	uint32_t presumed_deltas[TACT_WIDE_PARTS];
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
