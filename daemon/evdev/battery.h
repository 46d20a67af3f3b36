/*
 * A device's battery, which a worker of its own reads from sysfs. Sony's drivers tell nobody of a
 * change, so it is read again now and then, but only while a game could show it.
 */
#pragma once

#include "daemon/devices/registry.h"
#include "daemon/evdev/identity.h"

struct battery;

/* Starts to look for one, and tells the registry what it finds. NULL if memory runs out. */
struct battery *battery_create(const struct node_identity *identity,
			       struct device_registry *registry, struct device_entry *device,
			       struct loop *loop, struct worker_pool *pool);

/* All of these accept NULL. */
void battery_destroy(struct battery *battery);

/* Reads it, or looks for it again. */
void battery_refresh(struct battery *battery);

/* Reads one that has been found, unless that was done a moment ago. */
void battery_refresh_if_stale(struct battery *battery);

void battery_set_watched(struct battery *battery, bool watched);
bool battery_is_being_read(const struct battery *battery);
