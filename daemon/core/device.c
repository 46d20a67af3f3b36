#include "daemon/core/device.h"

#include "daemon/core/action.h"
#include "daemon/core/debounce.h"
#include "daemon/core/idle.h"
#include "daemon/core/keyboard.h"
#include "daemon/core/poll.h"
#include "daemon/core/press.h"
#include "daemon/core/record.h"
#include "daemon/core/route.h"
#include "daemon/core/tap.h"
#include "daemon/core/touch.h"

/* The list is in order of id. Returns where this id is, or would go. */
static size_t position_of(const struct core *core, uint32_t id)
{
	size_t low = 0, high = core->device_count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (core->devices[middle]->info.public.id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct device *device_find(const struct core *core, uint32_t id)
{
	size_t i = position_of(core, id);

	return i < core->device_count && core->devices[i]->info.public.id == id ? core->devices[i] :
										  NULL;
}

static void announce(struct core *core, const struct device *device, enum tact_record_type type)
{
	if (!core->holder)
		return;
	poll_touch(core->holder)->devices_changed = true;
	if (type)
		record_add(core, record_stamp(core, device, type, CLASS_PAD));
}

static struct device *insert(struct core *core, uint32_t id)
{
	if (core->device_count == TACT_MAX_DEVICES)
		return NULL;

	struct device *device = calloc(1, sizeof(*device));
	size_t i = position_of(core, id);

	core->lost_device |= !device;
	if (!device)
		return NULL;
	for (size_t later = core->device_count++; later > i; later--)
		core->devices[later] = core->devices[later - 1];
	core->devices[i] = device;
	return device;
}

void device_update(struct core *core, uint32_t id, const struct device_info *info)
{
	struct device *known = device_find(core, id);
	struct device *device = known ? known : insert(core, id);

	if (!device)
		return;

	bool retype = !known || info->layout != device->info.layout ||
		      (info->options ^ device->info.options) & DEVICE_OWN_MODIFIERS;

	if (known && retype)
		keyboard_detach(core, device);
	device->info = *info;
	device->info.public.id = id;
	if (retype)
		keyboard_attach(core, device);
	announce(core, device, known ? 0 : TACT_RECORD_DEVICE_ADDED);
	if (known)
		route_again(core);
}

void device_unplug(struct core *core, struct device *device)
{
	actions_settle(core, CAUSE_PLAYER);
	debounce_forget(core, device);
	touch_cancel_device(core, device);
	while (device->presses)
		press_end(core, device->presses, TACT_PHASE_CANCEL);
	actions_settle(core, CAUSE_UNPLUG);
	announce(core, device, TACT_RECORD_DEVICE_REMOVED);
	keyboard_detach(core, device);
	array_remove(core->devices, &core->device_count, position_of(core, device->info.public.id),
		     sizeof(struct device *));
	free(device);
}

void device_assign(struct client *client, const struct request_assign *request)
{
	struct core *core = client->core;
	struct device *device = device_find(core, request->device);

	if (client != core->holder && !client->options.control) {
		core_warn(client, "cannot assign a device: this client does not have the seat");
		return;
	}
	if (!device) {
		core_warn(client, "cannot assign a device: there is no device with that id");
		return;
	}

	struct device_info info = device->info;
	struct event event = { .type = EVENT_DEVICE, .device = request->device, .info = &info };

	info.public.player = request->player;
	tap_event(core, &event);
	device_update(core, request->device, &info);
	core_emit(core, (struct effect){ EFFECT_ASSIGNED, request->device, request->player });
}

void device_rumble(struct client *client, const struct request_rumble *request)
{
	struct core *core = client->core;

	for (size_t i = 0; client == core->holder && i < core->device_count; i++) {
		const struct tact_device *device = &core->devices[i]->info.public;
		bool chosen = request->device ? request->device == device->id :
						hears_player(request->player, 0, device->player);

		if (chosen && device->flags & TACT_DEVICE_RUMBLES)
			core_emit(core, (struct effect){ EFFECT_RUMBLE, device->id, request->ms,
							 request->strong, request->weak });
	}
}

void device_used(struct core *core, const struct device *device)
{
	idle_end(core);
	if (core->holder && core->holder->last_used != device->info.public.kind) {
		core->holder->last_used = (uint16_t)device->info.public.kind;
		poll_touch(core->holder);
	}
}
