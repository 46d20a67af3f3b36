/*
 * One device as several players' pads. Each pad is a device of its own. The events of the controls
 * that it maps are turned into its events on their way into the queue, and the rest stay the
 * encoder's. A panel is an encoder too, whose zones become buttons in the same way.
 */
#pragma once

#include <libevdev/libevdev.h>

#include "daemon/devices/registry.h"

struct encoders {
	struct device_registry *registry;
	struct list list;
	bool is_handing_over; /* so what is queued is diverted no further */
};

void encoders_init(struct encoders *encoders, struct device_registry *registry);

/* Accepts all zeros. It leaves the pads' entries to the registry. */
void encoders_finish(struct encoders *encoders);

/*
 * Call it for each device that has just been added, since any may become an encoder at a reload.
 * "evdev" says which controls it has, and must last; for a virtual device it is NULL.
 */
void encoders_add(struct encoders *encoders, struct device_entry *device,
		  const struct libevdev *evdev);

/* Call it before the device is removed. */
void encoders_remove(struct encoders *encoders, uint32_t id);

/* Makes and removes pads as the settings now say. */
void encoders_refresh(struct encoders *encoders);

/* Whether any pad of this device has the control. */
bool encoders_give(const struct encoders *encoders, uint32_t id, uint32_t control);

/* Returns true if the event has become a pad's, and is queued. Otherwise it may change its flags. */
bool encoders_divert(void *encoders, struct event *event);
