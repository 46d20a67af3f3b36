#include "libclient/frame/presence.h"

static const struct tact_device *find(const struct tact_device *list, size_t count, uint32_t id)
{
	for (size_t i = 0; i < count; i++)
		if (list[i].id == id)
			return &list[i];
	return NULL;
}

static bool is_player(uint32_t player)
{
	return player >= 1 && player <= TACT_MAX_PLAYERS;
}

/* A device that only goes to another player is no loss: the game or the operator meant that. */
void presence_compare(struct presence *presence, const struct tact_device *before,
		      size_t before_count, const struct tact_device *now, size_t count)
{
	for (const struct tact_device *old = before; old < before + before_count; old++) {
		if (is_player(old->player) && !find(now, count, old->id)) {
			presence->lost |= 1U << old->player;
			presence->missing[old->player]++;
		}
	}

	presence->has_device = 0;
	for (size_t i = 0; i < count; i++) {
		const struct tact_device *old = find(before, before_count, now[i].id);
		uint32_t player = now[i].player;

		if (!is_player(player))
			continue;
		presence->has_device |= 1U << player;
		if (presence->missing[player] && (!old || old->player != player)) {
			presence->regained |= 1U << player;
			presence->missing[player]--;
		}
	}
}

uint32_t presence_read(const struct presence *presence, uint32_t player)
{
	if (!is_player(player))
		return 0;
	return (presence->has_device >> player & 1 ? TACT_PLAYER_HAS_DEVICE : 0U) |
	       (presence->lost >> player & 1 ? TACT_PLAYER_LOST_DEVICE : 0U) |
	       (presence->regained >> player & 1 ? TACT_PLAYER_REGAINED_DEVICE : 0U) |
	       (presence->missing[player] ? TACT_PLAYER_MISSING_DEVICE : 0U);
}
