#include "engine/feedback.h"

#include "engine/outbox/outbox.h"

void feedback_rumble(struct client *client, const struct request_rumble *request)
{
	struct engine *engine = client->engine;

	for (size_t i = 0; client == engine->focus.holder && i < engine->devices.count; i++) {
		const struct tact_device *device = &engine->devices.items[i]->info.public;
		bool chosen = request->device ? request->device == device->id :
						hears_player(request->player, 0, device->player);

		if (chosen && device->flags & TACT_DEVICE_RUMBLES)
			effects_add(&engine->effects,
				    (struct effect){ EFFECT_RUMBLE, device->id, request->ms,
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
		effects_add(&engine->effects,
			    (struct effect){ EFFECT_FORCE, request->device, request->slot,
					     .force = request->force });
	} else if (!device->refused_force) {
		outbox_warn(client,
			    "a device cannot play a force or autocentre that was asked of it; "
			    "see \"forces\" and \"flags\" in struct tact_device");
		device->refused_force = true;
	}
}
