/* The devices that the core knows, and their players. */
#pragma once

#include "daemon/core/state.h"

struct device *device_find(const struct core *core, uint32_t id);

/* Adds a device, or changes its settings. */
void device_update(struct core *core, uint32_t id, const struct device_info *info);
void device_unplug(struct core *core, struct device *device);

void device_assign(struct client *client, const struct request_assign *request);
void device_rumble(struct client *client, const struct request_rumble *request);

/* A person did something deliberate with this device. */
void device_used(struct core *core, const struct device *device);
