/* An action's id is its context's id, above the action's number in that context's table. */
#pragma once

#include <stdint.h>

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
