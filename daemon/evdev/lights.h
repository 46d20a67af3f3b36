/* Keeps a pad's lights as the engine wants them. A worker of their own finds and writes them. */
#pragma once

#include "daemon/devices/registry.h"
#include "daemon/evdev/identity.h"

struct lights;

/* Starts to look for them, and gives the device its flags. NULL if memory runs out. */
struct lights *lights_create(const struct node_identity *identity, struct device_registry *registry,
			     struct device_entry *device, struct loop *loop,
			     struct worker_pool *pool);

/* All of these accept NULL. */
void lights_destroy(struct lights *lights);
void lights_set(struct lights *lights, uint32_t player, uint32_t colour);

/* Looks again, since a driver adds its lights after its nodes, and udev gives access later still. */
void lights_refresh(struct lights *lights);
