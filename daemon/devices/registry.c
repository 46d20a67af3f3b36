#include "daemon/devices/registry.h"

#include <assert.h>
#include <errno.h>

#include "common/clock.h"
#include "common/utf8.h"
#include "daemon/base/files.h"
#include "daemon/base/log.h"
#include "daemon/config/keys.h"
#include "daemon/config/match.h"

int registry_init(struct device_registry *registry, struct queue *queue, struct problems *problems,
		  const char *resume_path, struct loop *loop, struct worker_pool *pool)
{
	*registry = (struct device_registry){
		.queue = queue,
		.problems = problems,
		.layouts = { .queue = queue, .problems = problems, .resume = &registry->resume },
		.players_store = { &players_format, &registry->players, problems,
				   file_state_path("players.json") },
	};
	list_init(&registry->devices);

	int status = store_init(&registry->players_store, loop, pool);

	return status < 0 ? status : resume_init(&registry->resume, resume_path, loop, pool);
}

void registry_finish(struct device_registry *registry)
{
	if (!registry->queue)
		return;
	LIST_FOR_EACH_SAFE(struct device_entry, device, &registry->devices, link)
		free(device);
	layouts_finish(&registry->layouts);
	store_finish(&registry->players_store);
	resume_finish(&registry->resume);
	players_finish(&registry->players);
}

int registry_configure(struct device_registry *registry, struct configuration *configuration)
{
	const struct settings *settings = configuration->settings;
	uint32_t reserved = 0;

	for (size_t i = 0; i < settings->section_count; i++)
		reserved |= section_players(&settings->sections[i]);
	players_reserve(&registry->players, reserved);
	registry->settings = settings;
	return layouts_configure(&registry->layouts, configuration);
}

struct device_entry *registry_find(const struct device_registry *registry, uint32_t id)
{
	LIST_FOR_EACH(struct device_entry, device, &registry->devices, link)
		if (device->info.public.id == id)
			return device;
	return NULL;
}

bool devices_are_identical(const struct device_info *a, const struct device_info *b)
{
	return a->public.vendor == b->public.vendor && a->public.product == b->public.product &&
	       strcmp(a->public.name, b->public.name) == 0 && strcmp(a->port, b->port) == 0 &&
	       strcmp(a->serial, b->serial) == 0;
}

struct subject registry_subject(const struct device_entry *device)
{
	struct subject subject;

	if (device->encoder)
		device = device->encoder;
	subject_init(&subject, &device->info, &device->marks);
	return subject;
}

struct device_settings registry_settings(const struct device_registry *registry,
					 const struct device_entry *device)
{
	struct subject subject = registry_subject(device);

	return settings_for_device(registry->settings, &subject);
}

static bool index_is_taken(const struct device_registry *registry, const struct device_info *info,
			   uint32_t instance_index)
{
	LIST_FOR_EACH(const struct device_entry, device, &registry->devices, link)
		if (device->instance_index == instance_index &&
		    devices_are_identical(&device->info, info))
			return true;
	return false;
}

static int create_entry(struct device_registry *registry, const struct device_info *info,
			uint32_t instance_index, struct device_entry **created)
{
	if (registry->count == TACT_MAX_DEVICES)
		return -ENOSPC;

	struct device_entry *device = malloc(sizeof(*device));

	if (!device)
		return -ENOMEM;
	for (uint32_t lowest = 0; index_is_taken(registry, info, instance_index); lowest++)
		instance_index = lowest;
	do
		registry->last_id = registry->last_id % INT32_MAX + 1;
	while (registry_find(registry, registry->last_id));

	*device = (struct device_entry){ .info = *info, .instance_index = instance_index };
	device->info.public.id = registry->last_id;
	device->info.layout = 0;
	list_append(&registry->devices, &device->link);
	registry->count++;
	*created = device;
	return 0;
}

/* Every pad is given a player, so an accessory or a split encoder must not look like one. */
static struct device_info info_for_players(const struct device_entry *device)
{
	struct device_info info = device->info;

	if (device->is_accessory || device->is_encoder)
		info.public.kind = TACT_DEVICE_OTHER;
	return info;
}

/* With no change it still retries a failed write, so that "tactctl assign" can be repeated. */
static void save_players(struct device_registry *registry)
{
	if (players_take_change(&registry->players))
		store_save(&registry->players_store);
	else
		store_retry(&registry->players_store);
}

/* A fixed player is not remembered, so the one from before comes back when the setting goes. */
static void choose_player(struct device_registry *registry, struct device_entry *device)
{
	struct players *players = &registry->players;
	struct device_info info = info_for_players(device);

	players_leave(players, info.public.id);
	info.public.player = device->fixed_player;
	if (device->fixed_player)
		players_assign(players, &info, device->instance_index, true);
	else
		info.public.player = players_arrive(players, &info, device->instance_index);
	device->info.public.player = info.public.player;
	save_players(registry);
	if (device_takes_player(&info.public) && !info.public.player &&
	    players_are_all_present(players))
		problems_set(registry->problems, "players limit",
			     "\"%s\" has no player: tact is limited to %d", info.public.name,
			     TACT_MAX_PLAYERS);
}

/* A section for a whole device must not silence the buttons that are on another of its nodes. */
static bool can_scan(const struct device_entry *device)
{
	const struct control_set *controls = &device->marks.controls;

	return !device->encoder && device_kind_can_be_split(device->info.public.kind) &&
	       (device->info.public.flags & TACT_DEVICE_VIRTUAL ||
		control_set_has(controls, KEY_1) || control_set_has(controls, KEY_KP1));
}

static void apply_scanning(struct device_entry *device, const struct device_settings *settings)
{
	struct device_info *info = &device->info;

	info->public.flags &= ~(uint32_t)TACT_DEVICE_IS_SCANNER;
	info->scan_pause_us = info->scan_separator = info->scan_terminator = 0;
	if (!device->scanner_from_client && (!settings->scanner || !can_scan(device)))
		return;
	info->public.flags |= TACT_DEVICE_IS_SCANNER;
	info->options |= device_options_for(info->public.flags);
	info->scan_separator = (uint16_t)settings->scan_separator;
	info->scan_terminator = (uint16_t)settings->scan_terminator;
	info->scan_pause_us = settings->scan_pause_ms * (uint32_t)US_PER_MS;
}

static void apply_settings(struct device_registry *registry, struct device_entry *device,
			   bool is_new)
{
	struct device_info *info = &device->info;
	struct device_settings settings = registry_settings(registry, device);
	uint32_t player = device->player_from_client ? device->fixed_player : settings.player;
	uint32_t old_layout = info->layout;
	bool is_encoder =
		section_makes_pads(&settings) && device_kind_can_be_split(info->public.kind);

	info->options = (info->options & (DEVICE_OWN_TEXT | DEVICE_LONE_X_Y | DEVICE_LONE_RX_RY)) |
			(settings.text_only ? DEVICE_TEXT_ONLY : 0) |
			(settings.own_modifiers ? DEVICE_OWN_MODIFIERS : 0);
	if (!settings.touchpad_pointer || device->touchpad_is_still)
		info->options |= DEVICE_STILL_POINTER;
	if (settings.dead_zone != registry->settings->defaults.dead_zone)
		info->options |= DEVICE_OWN_DEAD_ZONE;
	if (key_is_given(&settings, "dead-zone"))
		info->options |= DEVICE_DEAD_ZONE_GIVEN;
	info->layout = layouts_acquire(&registry->layouts, &settings.layout);
	layouts_release(&registry->layouts, old_layout);
	info->repeat_delay_ms = settings.repeat_delay_ms;
	info->repeat_hz = settings.repeat_hz;
	info->debounce_us = settings.debounce_ms * (uint32_t)US_PER_MS;
	info->dead_zone = settings.dead_zone;
	settings_matrix(&settings, info->matrix);
	apply_scanning(device, &settings);
	device->player_line = device->player_from_client ? 0 : settings.player_line;
	if (is_new || player != device->fixed_player || is_encoder != device->is_encoder) {
		device->is_encoder = is_encoder;
		device->fixed_player = player;
		choose_player(registry, device);
	}
}

static void announce(struct device_registry *registry, struct device_entry *device)
{
	const struct tact_device *public = &device->info.public;

	log_debug("device %u, \"%s\": %s, player %u, layout \"%s\"", public->id, public->name,
		  device_kind_name(public->kind), public->player,
		  registry->layouts.list[device->info.layout].names.layout);
	queue_push_device(registry->queue, &device->info, &device->latest_us);
}

int registry_add(struct device_registry *registry, const struct device_info *info,
		 uint32_t instance_index, const struct device_marks *marks, bool is_accessory,
		 struct device_entry **added)
{
	int status = create_entry(registry, info, instance_index, added);

	if (status < 0)
		return status;

	struct device_entry *device = *added;

	device->marks = *marks;
	device->is_accessory = is_accessory;
	device->fixed_player = info->public.player;
	device->player_from_client = info->public.player != 0;
	device->scanner_from_client = info->public.flags & TACT_DEVICE_IS_SCANNER;
	apply_settings(registry, device, true);
	announce(registry, device);
	return 0;
}

int registry_add_pad(struct device_registry *registry, const struct device_entry *encoder,
		     uint32_t player, struct device_entry **added)
{
	struct device_info info = encoder->info;
	char name[sizeof(info.public.name) + 16];

	snprintf(name, sizeof(name), "Pad %u of %s", player, encoder->info.public.name);
	utf8_sanitize(info.public.name, sizeof(info.public.name), name);
	info.public.kind = TACT_DEVICE_PAD;
	info.public.flags &= TACT_DEVICE_VIRTUAL;
	info.public.forces = info.public.battery = info.options = 0;

	int status = create_entry(registry, &info, encoder->instance_index, added);

	if (status < 0)
		return status;
	(*added)->encoder = encoder;
	(*added)->fixed_player = player;
	(*added)->player_from_client = true;
	apply_settings(registry, *added, true);
	announce(registry, *added);
	return 0;
}

void registry_refresh(struct device_registry *registry)
{
	LIST_FOR_EACH(struct device_entry, device, &registry->devices, link) {
		struct device_info before = device->info;

		if (!device->recorded)
			apply_settings(registry, device, false);
		/* NOLINTNEXTLINE(*-memory-comparison,*-exp42-c,*-flp37-c): unchanged means the same bytes */
		if (memcmp(&before, &device->info, sizeof(before)) != 0)
			announce(registry, device);
	}
}

void registry_set_flags(struct device_registry *registry, struct device_entry *device,
			uint32_t mask, uint32_t flags)
{
	if ((device->info.public.flags & mask) == flags)
		return;
	device->info.public.flags = (device->info.public.flags & ~mask) | flags;
	announce(registry, device);
}

void registry_set_touchpad(struct device_registry *registry, struct device_entry *device,
			   bool is_present, bool is_still)
{
	device->touchpad_is_still = is_present && is_still;
	apply_settings(registry, device, false);
	registry_set_flags(registry, device, TACT_DEVICE_HAS_TOUCHPAD,
			   is_present ? TACT_DEVICE_HAS_TOUCHPAD : 0);
}

void registry_set_battery(struct device_registry *registry, struct device_entry *device,
			  uint32_t percent, bool charging)
{
	struct event event = {
		.type = EVENT_BATTERY,
		.device = device->info.public.id,
		.control = charging,
		.number = percent,
	};

	if (device_apply_battery(&device->info.public, &event))
		queue_push(registry->queue, &event, &device->latest_us);
}

static void queue_unplug(struct device_registry *registry, struct device_entry *device)
{
	struct event unplug = {
		.type = EVENT_UNPLUG,
		.time_us = clock_now_us(),
		.device = device->info.public.id,
	};

	queue_push(registry->queue, &unplug, &device->latest_us);
}

void registry_reset(struct device_registry *registry, struct device_entry *device)
{
	log_debug("device %u was inhibited or suspended", device->info.public.id);
	queue_unplug(registry, device);
	announce(registry, device);
}

void registry_remove(struct device_registry *registry, struct device_entry *device)
{
	assert(registry->count > 0 && list_is_linked(&device->link));
	log_debug("device %u has gone", device->info.public.id);
	queue_unplug(registry, device);
	players_leave(&registry->players, device->info.public.id);
	layouts_release(&registry->layouts, device->info.layout);
	problems_clear(registry->problems, "players limit");
	list_remove(&device->link);
	registry->count--;
	free(device);
}

static int add_recorded(struct device_registry *registry, const struct device_info *info,
			const struct layout_names *layout, struct device_entry **added)
{
	int status = create_entry(registry, info, 0, added);

	if (status < 0)
		return status;
	(*added)->recorded = true;
	(*added)->info.layout = layouts_acquire(&registry->layouts, layout);
	announce(registry, *added);
	return 0;
}

int registry_add_virtual(struct device_registry *registry, const struct device_info *given,
			 const struct layout_names *layout, char *error, size_t size)
{
	struct device_info info = *given;
	struct device_marks marks = { given->public.kind };
	struct device_entry *device = NULL;
	struct subject subject;

	subject_init(&subject, given, &marks);

	struct device_settings settings = settings_for_device(registry->settings, &subject);

	info.public.flags |= TACT_DEVICE_VIRTUAL;
	if (!layout && settings_treat_as(&settings))
		info.public.kind = settings_treat_as(&settings);
	if (!layout)
		form_apply(settings_form(&settings), &info);
	if (!layout && settings.ignore) {
		snprintf(error, size, "%s tells the daemon to ignore the device \"%s\"",
			 registry->settings->path, info.public.name);
		return -EPERM;
	}

	int status = layout ? add_recorded(registry, &info, layout, &device) :
			      registry_add(registry, &info, 0, &marks, false, &device);

	if (status == -ENOSPC)
		snprintf(error, size, "no room for another device; the limit is %d",
			 TACT_MAX_DEVICES);
	else if (status < 0)
		snprintf(error, size, "cannot add a device: the daemon is out of memory");
	return status < 0 ? status : (int)device->info.public.id;
}

static bool layout_is_in_use(const struct device_registry *registry, uint32_t number)
{
	LIST_FOR_EACH(const struct device_entry, device, &registry->devices, link)
		if (device->info.layout == number)
			return true;
	return false;
}

void registry_remove_virtual(struct device_registry *registry, uint32_t id)
{
	struct device_entry *device = registry_find(registry, id);

	assert(device && device->info.public.flags & TACT_DEVICE_VIRTUAL);

	uint32_t layout = device->info.layout;

	registry_remove(registry, device);
	/*
	 * A script's virtual keyboard must not leave Caps Lock saved for the next daemon, once no
	 * device uses that layout.
	 */
	if (!layout_is_in_use(registry, layout))
		layouts_forget_locks(&registry->layouts, layout);
}

void registry_remember_player(struct device_registry *registry, uint32_t id, uint32_t player)
{
	struct device_entry *device = registry_find(registry, id);

	if (device && player <= TACT_MAX_PLAYERS) {
		device->info.public.player = player;

		struct device_info info = info_for_players(device);

		players_assign(&registry->players, &info, device->instance_index, device->recorded);
	}
	save_players(registry);
}

void registry_note_battery(struct device_registry *registry, const struct event *event)
{
	struct device_entry *device = registry_find(registry, event->device);

	if (device)
		device_apply_battery(&device->info.public, event);
}

void registry_note_leds(struct device_registry *registry, uint32_t id, uint32_t leds)
{
	const struct device_entry *device = registry_find(registry, id);

	if (device && !(device->info.options & DEVICE_OWN_MODIFIERS))
		layouts_note_leds(&registry->layouts, device->info.layout, leds);
}

void registry_forget_absent_players(struct device_registry *registry)
{
	players_forget_absent(&registry->players);
	save_players(registry);
}
