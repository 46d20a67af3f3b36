#include "engine/model/lobby.h"

#include "engine/model/root.h"

bool lobby_set_claims(struct lobby *lobby, const struct wire_claim *claims, size_t count)
{
	struct wire_claim *copy = reallocarray(lobby->claims, count + 1, sizeof(*claims));

	if (!copy)
		return false;
	lobby->claims = memcpy(copy, claims, count * sizeof(*claims));
	lobby->count = count;
	return true;
}

void lobby_finish(struct lobby *lobby)
{
	free(lobby->claims);
}

/* A claim keeps its player while its device is away, so that no bystander's pad takes over. */
static uint32_t player_in(const struct lobby *lobby, const struct device *device)
{
	uint32_t player = device->usual_player;

	for (size_t i = 0; i < lobby->count; i++) {
		if (lobby->claims[i].key == device->info.public.key)
			return lobby->claims[i].player;
		if (lobby->claims[i].player == player)
			player = 0;
	}
	return player;
}

void lobby_review(struct engine *engine)
{
	const struct client *holder = engine->focus.holder;

	for (size_t i = 0; i < engine->devices.count; i++) {
		struct device *device = engine->devices.items[i];

		device->info.public.player =
			holder ? player_in(&holder->lobby, device) : device->usual_player;
	}
}
