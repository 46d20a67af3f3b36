#include "libclient/backend/local-devices.h"

#include "common/util.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the last argument names a variable to declare
#define FOR_EACH_LOCAL_DEVICE(list, each)                                                     \
	for (struct local_device *each = (list)->items; each < (list)->items + (list)->count; \
	     each++)
// NOLINTEND(bugprone-macro-parentheses)

bool local_devices_add(struct local_devices *devices, uint32_t handle, struct device_info *info)
{
	if (devices->count == LENGTH(devices->items))
		return false;
	if (device_kind_is_pad(info->public.kind))
		info->public.flags |= TACT_DEVICE_RUMBLES;
	info->public.id = handle;
	if (info->public.player)
		players_assign(&devices->players, info, 0, true);
	else
		info->public.player = players_arrive(&devices->players, info, 0);
	devices->items[devices->count++] = (struct local_device){ .info = *info };
	return true;
}

void local_devices_remove(struct local_devices *devices, uint32_t handle)
{
	players_leave(&devices->players, handle);
	for (size_t i = 0; i < devices->count; i++)
		if (devices->items[i].info.public.id == handle)
			array_remove(devices->items, &devices->count, i, sizeof(*devices->items));
}

static void stop_feedback(struct local_device *device)
{
	device->rumble = (struct tact_rumble){ (int)device->info.public.id };
	device->rumble_waits |= device->rumbling;
	device->rumbling = false;

	memset(device->forces, 0, sizeof(device->forces));
	device->waiting_forces |= device->playing_forces;
	device->playing_forces = 0;
}

static void apply(struct local_devices *devices, struct local_device *device,
		  const struct effect *effect)
{
	int handle = (int)device->info.public.id;

	switch (effect->type) {
	case EFFECT_ASSIGNED:
		device->info.public.player = effect->number;
		players_assign(&devices->players, &device->info, 0, false);
		break;
	case EFFECT_RUMBLE:
		device->rumble = (struct tact_rumble){ handle, effect->strong, effect->weak,
						       effect->number };
		device->rumble_waits = device->rumbling = true;
		break;
	case EFFECT_FORCE:
		device->forces[effect->number] = effect->force;
		device->playing_forces |= 1U << effect->number;
		device->waiting_forces |= 1U << effect->number;
		break;
	case EFFECT_LIGHTS:
		device->light = (struct tact_light){ handle, effect->number, effect->colour };
		device->light_waits = true;
		break;
	default:
		break;
	}
}

void local_devices_apply(struct local_devices *devices, const struct effect *effect)
{
	FOR_EACH_LOCAL_DEVICE(devices, device) {
		if (effect->type == EFFECT_STOP_FEEDBACK)
			stop_feedback(device);
		else if (effect->device == device->info.public.id)
			apply(devices, device, effect);
	}
}

bool local_devices_take_rumble(struct local_devices *devices, struct tact_rumble *rumble)
{
	FOR_EACH_LOCAL_DEVICE(devices, device) {
		if (device->rumble_waits) {
			device->rumble_waits = false;
			*rumble = device->rumble;
			return true;
		}
	}
	return false;
}

bool local_devices_take_light(struct local_devices *devices, struct tact_light *light)
{
	FOR_EACH_LOCAL_DEVICE(devices, device) {
		if (device->light_waits) {
			device->light_waits = false;
			*light = device->light;
			return true;
		}
	}
	return false;
}

bool local_devices_take_force(struct local_devices *devices, struct tact_force_change *change)
{
	FOR_EACH_LOCAL_DEVICE(devices, device) {
		if (device->waiting_forces) {
			uint32_t slot = (uint32_t)__builtin_ctz(device->waiting_forces);

			device->waiting_forces &= ~(1U << slot);
			*change = (struct tact_force_change){ (int)device->info.public.id, slot,
							      device->forces[slot] };
			return true;
		}
	}
	return false;
}
