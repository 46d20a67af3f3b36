/* Devices that arrive, change and leave, and which player each one is. */
#pragma once

#include "engine/model/state.h"

/* Adds a device, or changes its settings. */
void devices_update(struct engine *engine, uint32_t id, const struct device_info *info);
void devices_remove(struct engine *engine, struct device *device);

void devices_assign(struct client *client, const struct request_assign *request);
void devices_claim(struct client *client, const struct wire_claim *claims, size_t count);

/* Gives each device its player, after a change of the seat, the claims or the devices. */
void devices_review_players(struct engine *engine);
