#include "daemon/devices/players.h"

#include "common/util.h"

static struct player_entry entry_of(const struct device_info *info, uint32_t order)
{
	const struct tact_device *device = &info->public;
	struct player_entry entry = {
		.vendor = device->vendor,
		.product = device->product,
		.order = order,
		.pad = device_takes_player(device),
		.player = device->player,
		.device = device->id,
		.transient =
			device->flags & TACT_DEVICE_VIRTUAL && !info->port[0] && !info->serial[0],
	};

	memcpy(entry.name, device->name, sizeof(entry.name));
	memcpy(entry.port, info->port, sizeof(entry.port));
	memcpy(entry.serial, info->serial, sizeof(entry.serial));
	return entry;
}

static bool same_model_and_serial(const struct player_entry *a, const struct player_entry *b)
{
	return a->vendor == b->vendor && a->product == b->product &&
	       strcmp(a->name, b->name) == 0 && strcmp(a->serial, b->serial) == 0;
}

/* Cheap pads share one serial. A serial that was seen in two ports identifies nothing. */
static bool serial_is_unique(const struct players *players, const struct player_entry *device)
{
	const char *port = NULL;

	for (size_t i = 0; i < players->count; i++) {
		const struct player_entry *entry = &players->entries[i];

		if (!same_model_and_serial(entry, device) || entry->order != device->order)
			continue;
		if (port && strcmp(port, entry->port) != 0)
			return false;
		port = entry->port;
	}
	return device->serial[0] != '\0';
}

enum likeness { UNLIKE, REPLACEMENT, MOVED, SAME };

static enum likeness compare(const struct players *players, const struct player_entry *entry,
			     const struct player_entry *device)
{
	bool same_port = strcmp(entry->port, device->port) == 0;

	if (entry->device || entry->order != device->order)
		return UNLIKE;
	if (same_model_and_serial(entry, device) && same_port)
		return SAME;
	if (same_model_and_serial(entry, device))
		return serial_is_unique(players, device) ? MOVED : UNLIKE;
	/* A cabinet's broken stick may be replaced by another model, which keeps its player. */
	if (same_port && entry->port[0] && entry->pad && device->pad && !entry->serial[0] &&
	    !device->serial[0])
		return REPLACEMENT;
	return UNLIKE;
}

static struct player_entry *recall(struct players *players, const struct player_entry *device)
{
	struct player_entry *best = NULL;
	enum likeness best_likeness = UNLIKE;

	for (size_t i = 0; i < players->count && !device->transient; i++) {
		enum likeness likeness = compare(players, &players->entries[i], device);

		if (likeness > best_likeness) {
			best = &players->entries[i];
			best_likeness = likeness;
		}
	}
	players->changed |= best && best_likeness != SAME;
	return best;
}

static void forget(struct players *players, size_t index)
{
	players->changed |= !players->entries[index].transient;
	array_remove(players->entries, &players->count, index, sizeof(*players->entries));
}

static uint32_t lowest_player_outside(uint32_t set)
{
	for (uint32_t player = 1; player <= TACT_MAX_PLAYERS; player++)
		if (!(set >> player & 1))
			return player;
	return 0;
}

/* A bit for each player that is reserved, or has a device that is present or remembered. */
static uint32_t taken_players(const struct players *players, bool only_present)
{
	uint32_t taken = players->reserved;

	for (size_t i = 0; i < players->count; i++)
		if (players->entries[i].device || !only_present)
			taken |= 1U << players->entries[i].player;
	return taken;
}

bool players_are_all_present(const struct players *players)
{
	return !lowest_player_outside(taken_players(players, true));
}

static uint32_t new_player(struct players *players)
{
	uint32_t player = lowest_player_outside(taken_players(players, false));

	if (player)
		return player;
	player = lowest_player_outside(taken_players(players, true));
	for (size_t i = players->count; player && i-- > 0;)
		if (players->entries[i].player == player)
			forget(players, i);
	return player;
}

static void add(struct players *players, const struct player_entry *entry)
{
	for (size_t i = 0; i < players->count && players->count >= PLAYERS_MAX_ENTRIES; i++)
		if (!players->entries[i].device)
			forget(players, i);

	struct player_entry *entries =
		array_grow(players->entries, players->count, &players->capacity, sizeof(*entries));

	if (!entries)
		return;
	entries[players->count++] = *entry;
	players->entries = entries;
	players->changed |= !entry->transient;
}

uint32_t players_arrive(struct players *players, const struct device_info *info, uint32_t order)
{
	struct player_entry device = entry_of(info, order);
	struct player_entry *remembered = recall(players, &device);

	if (remembered) {
		device.player = remembered->player;
		*remembered = device;
		return device.player;
	}
	device.player = device.pad ? new_player(players) : 0;
	if (device.player)
		add(players, &device);
	return device.player;
}

void players_leave(struct players *players, uint32_t device)
{
	for (size_t i = players->count; i-- > 0;) {
		if (players->entries[i].device != device)
			continue;
		players->entries[i].device = 0;
		if (players->entries[i].transient)
			forget(players, i);
	}
}

void players_assign(struct players *players, const struct device_info *info, uint32_t order,
		    bool transient)
{
	struct player_entry device = entry_of(info, order);

	device.transient |= transient;
	players_leave(players, device.device);

	struct player_entry *remembered = recall(players, &device);

	if (remembered)
		forget(players, (size_t)(remembered - players->entries));
	add(players, &device);
}

void players_forget_absent(struct players *players)
{
	for (size_t i = players->count; i-- > 0;)
		if (!players->entries[i].device)
			forget(players, i);
}

void players_reserve(struct players *players, uint32_t reserved)
{
	players->reserved = reserved;
}

bool players_take_change(struct players *players)
{
	bool changed = players->changed;

	players->changed = false;
	return changed;
}

void players_finish(struct players *players)
{
	free(players->entries);
	*players = (struct players){ 0 };
}
