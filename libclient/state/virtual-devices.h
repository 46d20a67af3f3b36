/* The virtual devices that this client has plugged in, kept so that a new daemon gets them too. */
#pragma once

#include "libclient/state/sender.h"

struct virtual_device {
	struct request_virtual_add request;
	bool sent;
};

/* All zeros is empty. */
struct virtual_devices {
	struct virtual_device *items;
	size_t count, capacity;
	int last_handle;
};

void virtual_devices_finish(struct virtual_devices *devices);

/* Fills in the request's header and handle. Returns the handle, or a negative errno. */
int virtual_devices_add(struct virtual_devices *devices, struct request_virtual_add *request);

/* Returns the device's index, or -ENODEV. */
int virtual_devices_find(const struct virtual_devices *devices, uint32_t handle);

/* Returns 0, or -ENODEV. The caller tells the daemon. */
int virtual_devices_remove(struct virtual_devices *devices, uint32_t handle);

/* Sends the devices that have not been sent, and stops at the first error. */
int virtual_devices_send(struct virtual_devices *devices, struct sender *sender);

void virtual_devices_mark_unsent(struct virtual_devices *devices);
