#include "engine/feedback.h"

#include "engine/model/state.h"
#include "engine/outbox/outbox.h"

/* The kernel plays a wheel's rumble on the motor that turns it, and the game was thinking of pads. */
static bool is_rumbled_with_its_player(const struct tact_device *device)
{
	return (!device->forces || device->kind == TACT_DEVICE_PAD) &&
	       !(device->flags & TACT_DEVICE_IS_WHEEL);
}

void feedback_rumble(struct client *client, const struct request_rumble *request)
{
	struct engine *engine = client->engine;

	for (size_t i = 0; client == engine->focus.holder && i < engine->devices.count; i++) {
		const struct tact_device *device = &engine->devices.items[i]->info.public;
		bool chosen = request->device ? request->device == device->id :
						hears_player(request->player, 0, device->player) &&
							is_rumbled_with_its_player(device);

		if (chosen && device->flags & TACT_DEVICE_RUMBLES)
			effect_add(engine, (struct effect){ EFFECT_RUMBLE, device->id, request->ms,
							    request->strong, request->weak });
	}
}

static bool can_play(const struct tact_device *device, const struct request_force *request)
{
	if (request->slot == AUTOCENTRE_SLOT)
		return device->flags & TACT_DEVICE_AUTOCENTRES;
	return !request->force.type || device->forces >> request->force.type & 1;
}

void feedback_force(struct client *client, const struct request_force *request)
{
	struct engine *engine = client->engine;
	struct device *device = device_find(&engine->devices, request->device);

	if (client != engine->focus.holder || !device)
		return;
	if (can_play(&device->info.public, request)) {
		effect_add(engine, (struct effect){ EFFECT_FORCE, request->device, request->slot,
						    .force = request->force });
	} else if (!device->refused_force) {
		outbox_warn(client,
			    "a device cannot play a force or autocentre that was asked of it; "
			    "see \"forces\" and \"flags\" in struct tact_device");
		device->refused_force = true;
	}
}

/* ---- Lights ---------------------------------------------------------------------------------- */

#define ANY_LIGHTS (TACT_DEVICE_HAS_LIGHT | TACT_DEVICE_HAS_PLAYER_LIGHTS)

/* They are dim, to spare the battery. The first four are those that consoles use. */
static uint32_t player_colour(uint32_t player)
{
	static const uint32_t colours[] = {
		0x000040, 0x400000, 0x004000, 0x200020, 0x402000, 0x002020, 0x303000, 0x202020,
	};

	return player ? colours[(player - 1) % LENGTH(colours)] : 0x040404;
}

/* The seat holder's colour for a player, or else the player's own. */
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
			effect_add(engine, (struct effect){ EFFECT_LIGHTS, device->info.public.id,
							    player, .colour = colour });
	}
}
