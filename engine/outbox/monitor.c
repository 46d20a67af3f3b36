#include "engine/outbox/monitor.h"

#include "engine/outbox/outbox.h"

void monitor_stop(struct client *client)
{
	list_remove(&client->monitor->link);
}

/* A recording with a hole in it would replay wrongly, so the first loss ends the monitor. */
static void give_up(struct client *client)
{
	monitor_stop(client);
	outbox_open(client)->losses |= LOSS_MONITOR;
}

static void *write_entry(struct client *client, const struct event *event, size_t detail_size)
{
	if (!monitor_is_on(client))
		return NULL;

	struct entry_event *entry =
		ring_append(&client->outbox->ring, ENTRY_EVENT, sizeof(*entry) + detail_size);

	if (!entry) {
		give_up(client);
		return NULL;
	}
	entry->event = *event;
	entry->event.time_us = client->engine->clock.now_us;
	entry->event.no_detail = 0;
	outbox_open(client);
	return entry->detail;
}

static void write_layout(struct client *client, const struct event *event)
{
	const struct layout *layout = event->layout;
	AUTO_FREE char *keymap =
		xkb_keymap_get_as_string(layout->keymap, XKB_KEYMAP_FORMAT_TEXT_V1);

	if (!keymap) {
		give_up(client);
		return;
	}

	size_t size = strlen(keymap) + 1;
	struct wire_layout *wire = write_entry(client, event, sizeof(*wire) + size);

	if (wire) {
		*wire = (struct wire_layout){ layout->names, layout->locks,
					      layout->compose != NULL };
		memcpy(wire->keymap, keymap, size);
	}
}

static void write_event(struct client *client, const struct event *event)
{
	if (event->type == EVENT_LAYOUT) {
		write_layout(client, event);
	} else if (event->type == EVENT_DEVICE) {
		struct device_info *info = write_entry(client, event, sizeof(*info));

		if (info)
			*info = *event->info;
	} else {
		write_entry(client, event, 0);
	}
}

void monitors_copy_event(struct engine *engine, const struct event *event)
{
	LIST_FOR_EACH_SAFE(struct monitor, monitor, &engine->monitors, link)
		write_event(monitor->client, event);
}

/* A replay makes the game's claims again, so the device is written without them. */
static void write_device(struct client *client, struct device *device)
{
	struct device_info info = device->info;
	struct event drift = drift_save(&device->drift);

	info.public.player = device->usual_player;
	drift.device = info.public.id;
	write_event(
		client,
		&(struct event){ .type = EVENT_DEVICE, .device = info.public.id, .info = &info });
	if (drift.number)
		write_event(client, &drift);
}

void monitor_start(struct client *client)
{
	struct engine *engine = client->engine;

	client->monitor->client = client;
	list_set_member(&engine->monitors, &client->monitor->link, true);
	write_event(client,
		    &(struct event){ .type = EVENT_CONSOLE, .number = engine->focus.front_vt });
	for (uint32_t number = 0; number < MAX_LAYOUTS; number++) {
		struct layout layout = engine->keymaps.layouts[number];

		layout.locks = engine->keymaps.shared[number].modifiers &
			       (TACT_MOD_CAPS_LOCK | TACT_MOD_NUM_LOCK);
		if (layout.keymap)
			write_event(client, &(struct event){ .type = EVENT_LAYOUT,
							     .number = number,
							     .layout = &layout });
	}
	for (size_t i = 0; i < engine->devices.count; i++)
		write_device(client, engine->devices.items[i]);
	FOR_EACH_PRESS(engine, press) {
		struct event held = {
			.type = EVENT_CONTROL,
			.device = press->device->info.public.id,
			.flags = EVENT_INHERITED |
				 (press->alias_sign < 0 ? EVENT_ALIAS_NEGATIVE : 0),
			.control = press->control,
			.alias = press->alias,
			.value = press->value,
		};

		if (press_is_inheritable(press) && !control_is_part(press->control))
			write_event(client, &held);
	}
}
