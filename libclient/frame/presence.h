/* Which players have lost or regained a device, found by comparing each list with the one before. */
#pragma once

#include <tact.h>

/* All zeros has seen no device. Each set has a bit for each player. */
struct presence {
	uint32_t has_device, lost, regained;
	uint16_t missing[TACT_MAX_PLAYERS +
			 1]; /* how many devices each player has yet to get back */
};

void presence_compare(struct presence *presence, const struct tact_device *before,
		      size_t before_count, const struct tact_device *now, size_t count);

static inline void presence_restart(struct presence *presence)
{
	presence->lost = presence->regained = 0;
}

/* As tact_player_state(). */
uint32_t presence_read(const struct presence *presence, uint32_t player);
