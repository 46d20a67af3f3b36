/* Makes commands out of other commands, for a queue whose commands are missing, late or piled up. */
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

/*
 * In both of these, "presumed_deltas" has a bit for each slot that counts as a delta if the command
 * does not say. That is so for a command made by hand, or sent by tact 0.1.
 */

/* Adds a command's presses, releases, cancels and deltas to another. */
void command_add_edges(struct tact_command *sum, const struct tact_command *command,
		       uint32_t presumed_deltas);

/* A command for this tick that holds what the given one held, with no edges or deltas. */
struct tact_command command_repeat(const struct tact_command *command, uint64_t tick,
				   uint32_t presumed_deltas);
