/* Keeps the list of nodes in step with udev. */
#pragma once

#include "daemon/evdev/nodes.h"

struct hotplug {
	struct nodes *nodes;
	struct udev *udev;
	struct udev_monitor *monitor;
	sd_event_source *source;
	struct loop_timer rescan_timer;
};

/* Zero or a negative errno. Finishing accepts all zeros. */
int hotplug_init(struct hotplug *hotplug, struct nodes *nodes);
void hotplug_finish(struct hotplug *hotplug);

/* Adds and removes nodes to match udev, and opens again those that failed or are outdated. */
void hotplug_rescan(struct hotplug *hotplug);
void hotplug_rescan_soon(struct hotplug *hotplug);
