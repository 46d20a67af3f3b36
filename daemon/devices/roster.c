/* The devices that the engine knows of, real and virtual: their ids, settings and players. */
#include <errno.h>

#include "common/clock.h"
#include "daemon/devices/state.h"

struct device *roster_find(const struct devices *devices, uint32_t id)
{
	for (size_t i = 0; i < devices->count; i++)
		if (devices->list[i]->info.public.id == id)
			return devices->list[i];
	return NULL;
}

bool roster_alike(const struct device_info *a, const struct device_info *b)
{
	return a->public.vendor == b->public.vendor && a->public.product == b->public.product &&
	       strcmp(a->public.name, b->public.name) == 0 && strcmp(a->port, b->port) == 0 &&
	       strcmp(a->serial, b->serial) == 0;
}

struct device_settings roster_settings(const struct devices *devices, const struct device *device)
{
	struct device_info info = device->info;

	info.public.kind = device->matched_kind;
	return settings_for_device(devices->settings, &info);
}

static bool order_is_taken(const struct devices *devices, const struct device_info *info,
			   uint32_t order)
{
	for (size_t i = 0; i < devices->count; i++)
		if (devices->list[i]->order == order && roster_alike(&devices->list[i]->info, info))
			return true;
	return false;
}

static struct device *enlist(struct devices *devices, const struct device_info *info,
			     uint32_t order)
{
	struct device *device = devices->count < TACT_MAX_DEVICES ? malloc(sizeof(*device)) : NULL;

	if (!device)
		return NULL;
	for (uint32_t lowest = 0; order_is_taken(devices, info, order); lowest++)
		order = lowest;
	do
		devices->last_id = devices->last_id % INT32_MAX + 1;
	while (roster_find(devices, devices->last_id));

	*device = (struct device){ .info = *info, .order = order };
	device->info.public.id = devices->last_id;
	device->info.layout = 0;
	devices->list[devices->count++] = device;
	return device;
}

/* A fixed player is not remembered, so the one from before comes back when the setting goes. */
static void seat_player(struct devices *devices, struct device *device)
{
	struct device_info *info = &device->info;

	players_leave(&devices->players, info->public.id);
	info->public.player = device->fixed_player;
	if (device->fixed_player)
		players_assign(&devices->players, info, device->order, true);
	else
		info->public.player = players_arrive(&devices->players, info, device->order);
	players_store(devices);
	if (device_kind_is_pad(info->public.kind) && !info->public.player &&
	    players_are_all_present(&devices->players))
		problems_set(&devices->problems, "players limit",
			     "\"%s\" has no player: tact is limited to %d", info->public.name,
			     TACT_MAX_PLAYERS);
}

static void apply_settings(struct devices *devices, struct device *device, bool is_new)
{
	struct device_info *info = &device->info;
	struct device_settings settings = roster_settings(devices, device);
	uint32_t player = device->keeps_player ? device->fixed_player : settings.player;

	info->options = (info->options & DEVICE_OWN_TEXT) |
			(settings.text_only ? DEVICE_TEXT_ONLY : 0) |
			(settings.own_modifiers ? DEVICE_OWN_MODIFIERS : 0);
	info->layout = layouts_find(devices, &settings.layout);
	info->repeat_delay_ms = settings.repeat_delay_ms;
	info->repeat_hz = settings.repeat_hz;
	info->debounce_us = settings.debounce_ms * (uint32_t)US_PER_MS;
	info->dead_zone = settings.dead_zone;
	settings_matrix(&settings, info->matrix);
	if (is_new || player != device->fixed_player) {
		device->fixed_player = player;
		seat_player(devices, device);
	}
}

struct device *roster_add(struct devices *devices, const struct device_info *info, uint32_t order,
			  uint32_t matched_kind)
{
	struct device *device = enlist(devices, info, order);

	if (!device)
		return NULL;
	device->matched_kind = matched_kind;
	device->fixed_player = info->public.player;
	device->keeps_player = info->public.player != 0;
	apply_settings(devices, device, true);
	queue_push_device(&devices->queue, &device->info, &device->latest_us);
	return device;
}

void roster_refresh(struct devices *devices, struct device *device)
{
	struct device_info before = device->info;

	if (device->recorded)
		return;
	apply_settings(devices, device, false);
	/* NOLINTNEXTLINE(*-memory-comparison,*-exp42-c,*-flp37-c): unchanged means the same bytes */
	if (memcmp(&before, &device->info, sizeof(before)) != 0)
		queue_push_device(&devices->queue, &device->info, &device->latest_us);
}

void roster_remove(struct devices *devices, struct device *device)
{
	struct event unplug = {
		.type = EVENT_UNPLUG,
		.time_us = clock_now_us(),
		.device = device->info.public.id,
	};
	size_t index = 0;

	queue_push(&devices->queue, &unplug, &device->latest_us);
	players_leave(&devices->players, unplug.device);
	problems_clear(&devices->problems, "players limit");
	while (devices->list[index] != device)
		index++;
	array_remove(devices->list, &devices->count, index, sizeof(struct device *));
	free(device);
}

static struct device *add_recorded(struct devices *devices, const struct device_info *info,
				   const struct layout_names *layout)
{
	struct device *device = enlist(devices, info, 0);

	if (!device)
		return NULL;
	device->recorded = true;
	device->info.layout = layouts_find(devices, layout);
	queue_push_device(&devices->queue, &device->info, &device->latest_us);
	return device;
}

int devices_add_virtual(struct devices *devices, const struct device_info *given,
			const struct layout_names *layout, char *error, size_t size)
{
	struct device_info info = *given;

	info.public.flags |= TACT_DEVICE_VIRTUAL;
	if (!layout && settings_for_device(devices->settings, &info).ignore) {
		snprintf(error, size, "%s tells the daemon to ignore the device \"%s\"",
			 devices->settings->path, info.public.name);
		return -EPERM;
	}

	struct device *device = layout ? add_recorded(devices, &info, layout) :
					 roster_add(devices, &info, 0, info.public.kind);

	if (device)
		return (int)device->info.public.id;
	if (devices->count < TACT_MAX_DEVICES) {
		snprintf(error, size, "cannot add a device: the daemon is out of memory");
		return -ENOMEM;
	}
	snprintf(error, size, "no room for another device; the limit is %d", TACT_MAX_DEVICES);
	return -ENOSPC;
}

void devices_remove_virtual(struct devices *devices, uint32_t id)
{
	struct device *device = roster_find(devices, id);

	if (device && !device->node)
		roster_remove(devices, device);
}

void devices_remember_player(struct devices *devices, uint32_t id, uint32_t player)
{
	struct device *device = roster_find(devices, id);

	if (!device || player > TACT_MAX_PLAYERS || device->info.public.player == player)
		return;
	device->info.public.player = player;
	players_assign(&devices->players, &device->info, device->order, device->recorded);
	players_store(devices);
}

void devices_forget_absent_players(struct devices *devices)
{
	players_forget_absent(&devices->players);
	players_store(devices);
}
