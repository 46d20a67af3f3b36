/* Devices that arrive, change and leave, and what clients ask of them. */
#pragma once

#include "engine/model/root.h"

/* Adds a device, or changes its settings. */
void hotplug_update(struct engine *engine, uint32_t id, const struct device_info *info);
void hotplug_remove(struct engine *engine, struct device *device);

void hotplug_assign(struct client *client, const struct request_assign *request);
void hotplug_claim(struct client *client, const struct wire_claim *claims, size_t count);
