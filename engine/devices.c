#include "engine/devices.h"

#include "engine/action/action.h"
#include "engine/feedback.h"
#include "engine/input/input.h"
#include "engine/outbox/monitor.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"
#include "engine/route/listen.h"
#include "engine/route/route.h"

/* A claim keeps its player while its device is away, so that no bystander's pad takes over. */
static uint32_t player_in(const struct client *holder, const struct device *device)
{
	uint32_t player = device->usual_player;

	for (size_t i = 0; i < holder->claim_count; i++) {
		if (holder->claims[i].key == device->info.public.key)
			return holder->claims[i].player;
		if (holder->claims[i].player == player)
			player = 0;
	}
	return player;
}

void devices_review_players(struct engine *engine)
{
	const struct client *holder = engine->focus.holder;

	for (size_t i = 0; i < engine->devices.count; i++) {
		struct device *device = engine->devices.items[i];

		device->info.public.player =
			holder ? player_in(holder, device) : device->usual_player;
	}
	keyboard_follow_players(engine);
}

/* Sends the seat holder a new list of devices, and a record unless the type is 0. */
static void announce(struct engine *engine, const struct device *device, enum tact_record_type type)
{
	if (!engine->focus.holder)
		return;
	outbox_open_for_input(engine->focus.holder)->devices_changed = true;
	if (type)
		record_add(engine, record_stamp(engine, device, type, CLASS_PAD));
}

static void set_info(struct engine *engine, struct device *device, const struct device_info *info)
{
	uint32_t id = device->info.public.id, key = device->info.public.key;

	assert(info->layout < MAX_LAYOUTS && info->public.player <= TACT_MAX_PLAYERS);
	if (!key)
		key = device_choose_key(&engine->devices, info);
	device->info = *info;
	device->info.public.id = id;
	device->info.public.key = key;
	device->usual_player = info->public.player;
	devices_review_players(engine);
	lights_review(engine);
}

static void add(struct engine *engine, uint32_t id, const struct device_info *info)
{
	if (engine->devices.count == TACT_MAX_DEVICES)
		return;

	struct device *device = device_create(&engine->devices, id);

	if (!device) {
		engine->devices.lost_one = true;
		return;
	}
	set_info(engine, device, info);
	inputs_configure_device(engine, device, NULL);
	announce(engine, device, TACT_RECORD_DEVICE_ADDED);
	listen_review(engine->focus.holder);
}

void devices_update(struct engine *engine, uint32_t id, const struct device_info *info)
{
	struct device *device = device_find(&engine->devices, id);

	if (!device) {
		add(engine, id, info);
		return;
	}

	struct device_info before = device->info;

	set_info(engine, device, info);
	inputs_configure_device(engine, device, &before);
	announce(engine, device, 0);
	route_again(engine);
	listen_review(engine->focus.holder);
}

void devices_remove(struct engine *engine, struct device *device)
{
	actions_evaluate(engine, CAUSE_PLAYER);
	inputs_cancel_device(engine, device);
	actions_evaluate(engine, CAUSE_UNPLUG);
	announce(engine, device, TACT_RECORD_DEVICE_REMOVED);
	device_destroy(&engine->devices, device);
	keyboard_follow_players(engine);
	route_end_latches(engine);
	listen_review(engine->focus.holder);
}

void devices_assign(struct client *client, const struct request_assign *request)
{
	struct engine *engine = client->engine;
	struct device *device = device_find(&engine->devices, request->device);

	if (client != engine->focus.holder && !client->options.control) {
		outbox_warn(client, "cannot assign a device: this client does not have the seat");
		return;
	}
	if (!device) {
		outbox_warn(client, "cannot assign a device: there is no device with that id");
		return;
	}

	struct device_info info = device->info;
	struct event event = { .type = EVENT_DEVICE, .device = request->device, .info = &info };

	info.public.player = request->player;
	monitors_copy_event(engine, &event);
	devices_update(engine, request->device, &info);
	effect_add(engine, (struct effect){ EFFECT_ASSIGNED, request->device, request->player });
}

void devices_claim(struct client *client, const struct wire_claim *claims, size_t count)
{
	struct engine *engine = client->engine;
	struct wire_claim *copy = reallocarray(client->claims, count + 1, sizeof(*claims));

	if (!copy) {
		outbox_warn(client, "cannot claim a device: the daemon is out of memory");
		return;
	}
	client->claims = memcpy(copy, claims, count * sizeof(*claims));
	client->claim_count = count;
	if (client != engine->focus.holder)
		return;

	devices_review_players(engine);
	lights_review(engine);
	outbox_open(client)->devices_changed = true;
	route_again(engine);
	listen_review(client);
}
