/* The devices that the engine knows, and their players. */
#pragma once

#include "engine/state.h"

struct device *device_find(const struct engine *engine, uint32_t id);

/* Adds a device, or changes its settings. */
void device_update(struct engine *engine, uint32_t id, const struct device_info *info);
void device_unplug(struct engine *engine, struct device *device);

void device_assign(struct client *client, const struct request_assign *request);
void device_rumble(struct client *client, const struct request_rumble *request);

/* A person did something deliberate with this device. */
void device_used(struct engine *engine, const struct device *device);
