/* Gives an open node its device in the registry: a new one, or that of its host. */
#pragma once

#include "daemon/evdev/managed-node.h"

/* Zero or a negative errno. It also sets up the device's forces, lights and battery. */
int node_device_register(struct managed_node *managed);

/* The host must have its device. */
void node_device_join(struct managed_node *part);

/* For a part that goes while its device stays. */
void node_device_withdraw(const struct managed_node *part);

/* Cancels all that the node's device holds. Its switches stay as they are. */
void node_device_reset(const struct managed_node *managed);
