/*
 * Which nodes are one device. A pad's sensors and touchpad are nodes of their own, and the driver
 * may make them before the pad or after it. Each becomes a companion of the pad's node, which is
 * its host. No I/O.
 */
#pragma once

#include "daemon/evdev/nodes.h"

/* The host for a node with this configuration, among a list of struct managed_node, or NULL. */
struct managed_node *companion_find_host(const struct list *nodes,
					 const struct managed_node *companion,
					 const struct node_config *config);
