#include "libclient/state/virtual-devices.h"

#include <errno.h>
#include <limits.h>

#include "libclient/base/error.h"

void virtual_devices_finish(struct virtual_devices *devices)
{
	free(devices->items);
}

int virtual_devices_add(struct virtual_devices *devices, struct request_virtual_add *request)
{
	if (devices->count == MAX_VIRTUAL_DEVICES || devices->last_handle == INT_MAX)
		return fail(-ENOSPC, "a connection is limited to %d virtual devices",
			    MAX_VIRTUAL_DEVICES);
	if (!device_info_is_valid(&request->info))
		return fail(-EINVAL, "a virtual device needs a kind, and a player up to %d",
			    TACT_MAX_PLAYERS);

	struct virtual_device *items =
		array_grow(devices->items, devices->count, &devices->capacity, sizeof(*items));

	if (!items)
		return fail(-ENOMEM, "out of memory");
	request->header.type = REQUEST_VIRTUAL_ADD;
	request->handle = (uint32_t)++devices->last_handle;
	devices->items = items;
	items[devices->count++] = (struct virtual_device){ .request = *request };
	return devices->last_handle;
}

int virtual_devices_find(const struct virtual_devices *devices, uint32_t handle)
{
	for (size_t i = 0; i < devices->count; i++)
		if (devices->items[i].request.handle == handle)
			return (int)i;
	return fail(-ENODEV, "there is no virtual device %d", (int)handle);
}

int virtual_devices_remove(struct virtual_devices *devices, uint32_t handle)
{
	int index = virtual_devices_find(devices, handle);

	if (index < 0)
		return index;
	array_remove(devices->items, &devices->count, (size_t)index, sizeof(*devices->items));
	return 0;
}

int virtual_devices_send(struct virtual_devices *devices, struct sender *sender)
{
	for (size_t i = 0; i < devices->count; i++) {
		struct virtual_device *device = &devices->items[i];

		if (device->sent)
			continue;

		int error = sender_send(sender, &device->request.header, sizeof(device->request));

		if (error)
			return error;
		device->sent = true;
	}
	return 0;
}

void virtual_devices_mark_unsent(struct virtual_devices *devices)
{
	for (size_t i = 0; i < devices->count; i++)
		devices->items[i].sent = false;
}
