/* The devices of a local connection: their players, and what waits for the host to play or show. */
#pragma once

#include <tact-local.h>

#include "engine/engine.h"
#include "engine/players.h"

/* Each output keeps only its newest state, so a host that takes none costs no memory. */
struct local_device {
	struct device_info info;
	bool rumbling, rumble_waits, light_waits;
	uint32_t playing_forces, waiting_forces; /* a bit for each slot */
	struct tact_rumble rumble;
	struct tact_light light;
	struct tact_force forces[TACT_AUTOCENTRE_SLOT + 1];
};

/* All zeros is empty. */
struct local_devices {
	size_t count;
	struct local_device items[MAX_VIRTUAL_DEVICES];
	struct players players;
};

/* Completes the info with a player, and with rumble for a pad. False if there is no room. */
bool local_devices_add(struct local_devices *devices, uint32_t handle, struct device_info *info);
void local_devices_remove(struct local_devices *devices, uint32_t handle);
void local_devices_apply(struct local_devices *devices, const struct effect *effect);

/* As the tact_local_next_*() calls. */
bool local_devices_take_rumble(struct local_devices *devices, struct tact_rumble *rumble);
bool local_devices_take_light(struct local_devices *devices, struct tact_light *light);
bool local_devices_take_force(struct local_devices *devices, struct tact_force_change *change);
