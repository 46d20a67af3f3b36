#include "engine/device.h"

#include "engine/action.h"
#include "engine/debounce.h"
#include "engine/idle.h"
#include "engine/keyboard.h"
#include "engine/poll.h"
#include "engine/press.h"
#include "engine/record.h"
#include "engine/route.h"
#include "engine/tap.h"
#include "engine/touch.h"

/* The list is in order of id. Returns where this id is, or would go. */
static size_t position_of(const struct engine *engine, uint32_t id)
{
	size_t low = 0, high = engine->device_count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (engine->devices[middle]->info.public.id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct device *device_find(const struct engine *engine, uint32_t id)
{
	size_t i = position_of(engine, id);

	return i < engine->device_count && engine->devices[i]->info.public.id == id ?
		       engine->devices[i] :
		       NULL;
}

static void announce(struct engine *engine, const struct device *device, enum tact_record_type type)
{
	if (!engine->holder)
		return;
	poll_touch(engine->holder)->devices_changed = true;
	if (type)
		record_add(engine, record_stamp(engine, device, type, CLASS_PAD));
}

static struct device *insert(struct engine *engine, uint32_t id)
{
	if (engine->device_count == TACT_MAX_DEVICES)
		return NULL;

	struct device *device = calloc(1, sizeof(*device));
	size_t i = position_of(engine, id);

	engine->lost_device |= !device;
	if (!device)
		return NULL;
	for (size_t later = engine->device_count++; later > i; later--)
		engine->devices[later] = engine->devices[later - 1];
	engine->devices[i] = device;
	return device;
}

void device_update(struct engine *engine, uint32_t id, const struct device_info *info)
{
	struct device *known = device_find(engine, id);
	struct device *device = known ? known : insert(engine, id);

	if (!device)
		return;

	bool retype = !known || info->layout != device->info.layout ||
		      (info->options ^ device->info.options) & DEVICE_OWN_MODIFIERS;

	if (known && retype)
		keyboard_detach(engine, device);
	device->info = *info;
	device->info.public.id = id;
	if (retype)
		keyboard_attach(engine, device);
	announce(engine, device, known ? 0 : TACT_RECORD_DEVICE_ADDED);
	if (known)
		route_again(engine);
}

void device_unplug(struct engine *engine, struct device *device)
{
	actions_settle(engine, CAUSE_PLAYER);
	debounce_forget(engine, device);
	touch_cancel_device(engine, device);
	while (device->presses)
		press_end(engine, device->presses, TACT_PHASE_CANCEL);
	actions_settle(engine, CAUSE_UNPLUG);
	announce(engine, device, TACT_RECORD_DEVICE_REMOVED);
	keyboard_detach(engine, device);
	array_remove(engine->devices, &engine->device_count,
		     position_of(engine, device->info.public.id), sizeof(struct device *));
	free(device);
}

void device_assign(struct client *client, const struct request_assign *request)
{
	struct engine *engine = client->engine;
	struct device *device = device_find(engine, request->device);

	if (client != engine->holder && !client->options.control) {
		engine_warn(client, "cannot assign a device: this client does not have the seat");
		return;
	}
	if (!device) {
		engine_warn(client, "cannot assign a device: there is no device with that id");
		return;
	}

	struct device_info info = device->info;
	struct event event = { .type = EVENT_DEVICE, .device = request->device, .info = &info };

	info.public.player = request->player;
	tap_event(engine, &event);
	device_update(engine, request->device, &info);
	engine_emit(engine, (struct effect){ EFFECT_ASSIGNED, request->device, request->player });
}

void device_rumble(struct client *client, const struct request_rumble *request)
{
	struct engine *engine = client->engine;

	for (size_t i = 0; client == engine->holder && i < engine->device_count; i++) {
		const struct tact_device *device = &engine->devices[i]->info.public;
		bool chosen = request->device ? request->device == device->id :
						hears_player(request->player, 0, device->player);

		if (chosen && device->flags & TACT_DEVICE_RUMBLES)
			engine_emit(engine, (struct effect){ EFFECT_RUMBLE, device->id, request->ms,
							     request->strong, request->weak });
	}
}

void device_used(struct engine *engine, const struct device *device)
{
	idle_end(engine);
	if (engine->holder && engine->holder->last_used != device->info.public.kind) {
		engine->holder->last_used = (uint16_t)device->info.public.kind;
		poll_touch(engine->holder);
	}
}
