/* The life of each node: opened on a worker, given to one reader, and closed on a worker. */
#pragma once

#include "daemon/evdev/managed-node.h"

/* Zero or a negative errno. Finish it after a failure too. */
int nodes_init(struct nodes *nodes, sd_event *loop, struct device_registry *registry,
	       struct worker_pool *pool, void (*rescan_soon)(struct nodes *nodes));
void nodes_finish(struct nodes *nodes);

void nodes_add(struct nodes *nodes, struct udev_device *device);
void nodes_remove(struct managed_node *managed);

/* Whether the node would now be read in another way than it was opened for. */
bool nodes_is_outdated(const struct managed_node *managed);

/* Whether the node would now be a part of another device than it is. */
bool nodes_has_new_host(const struct managed_node *managed);

/* Takes a configuration, which is borrowed until replaced, for the nodes to come and for libinput. */
void nodes_configure(struct nodes *nodes, const struct configuration *configuration);
void nodes_set_desktop_active(struct nodes *nodes, bool active);

/* Sensors stream all the time, so they stay open but are neither read nor waited for until this. */
void nodes_set_sensing(struct nodes *nodes, bool sensing);
void nodes_watch_batteries(struct nodes *nodes, bool watching);

/* Reads all that waits for either reader, or both. */
void nodes_read(struct nodes *nodes, bool libinput, bool libevdev);

/* The main node of a device, or NULL for one that is virtual or gone. */
struct managed_node *nodes_find_device(const struct nodes *nodes, uint32_t id);
