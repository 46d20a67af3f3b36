#include "engine/model/lights.h"

#define ANY_LIGHTS (TACT_DEVICE_HAS_LIGHT | TACT_DEVICE_HAS_PLAYER_LIGHTS)

/* They are dim, to spare the battery. The first four are those that consoles use. */
static uint32_t player_colour(uint32_t player)
{
	static const uint32_t colours[] = {
		0x000040, 0x400000, 0x004000, 0x200020, 0x402000, 0x002020, 0x303000, 0x202020,
	};

	return player ? colours[(player - 1) % LENGTH(colours)] : 0x040404;
}

static uint32_t colour_of(const struct client *holder, uint32_t player)
{
	if (holder && holder->lights.players >> player & 1)
		return holder->lights.colours[player] & 0xffffff;
	return player_colour(player);
}

void lights_review(struct engine *engine)
{
	for (size_t i = 0; i < engine->devices.count; i++) {
		struct device *device = engine->devices.items[i];
		uint32_t player = device_player(device);
		uint32_t colour = colour_of(engine->focus.holder, player);
		bool are_shown = device->lights.are_set && device->lights.player == player &&
				 device->lights.colour == colour;

		device->lights.are_set = device->info.public.flags & ANY_LIGHTS;
		device->lights.player = player;
		device->lights.colour = colour;
		if (device->lights.are_set && !are_shown)
			effects_add(&engine->effects,
				    (struct effect){ EFFECT_LIGHTS, device->info.public.id, player,
						     .colour = colour });
	}
}
