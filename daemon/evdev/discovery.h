/* Keeps the list of nodes in step with udev, as devices are plugged in and out. */
#pragma once

#include "daemon/evdev/nodes.h"

struct discovery {
	struct nodes *nodes;
	struct udev *udev;
	struct udev_monitor *monitor;
	sd_event_source *source;
	struct loop_timer rescan_timer;
};

/* Zero or a negative errno. Finishing accepts all zeros. */
int discovery_init(struct discovery *discovery, struct nodes *nodes);
void discovery_finish(struct discovery *discovery);

/* Adds and removes nodes to match udev, and opens again those that failed or are outdated. */
void discovery_rescan(struct discovery *discovery);
void discovery_rescan_soon(struct discovery *discovery);
