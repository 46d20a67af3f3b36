#include "engine/players.h"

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

/*
 * Cheap pads of one model share a serial, so a serial that was seen in two ports does not identify
 * a pad.
 */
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

/* A Bluetooth address, which a pad also gives as its serial on USB. */
static bool is_address(const char *serial)
{
	return strlen(serial) == strlen("00:11:22:33:44:55") && serial[2] == ':' &&
	       serial[strspn(serial, "0:")];
}

/* Over USB and Bluetooth a pad has two names, two ports and sometimes two product numbers. */
static bool is_other_link(const struct player_entry *a, const struct player_entry *b)
{
	return a->pad && b->pad && a->serial[0] && a->vendor == b->vendor &&
	       strcasecmp(a->serial, b->serial) == 0 &&
	       (a->product == b->product || is_address(a->serial)) && !same_model_and_serial(a, b);
}

enum likeness { UNLIKE, REPLACEMENT, RELINKED, MOVED, SAME };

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
	if (is_other_link(entry, device) && serial_is_unique(players, entry))
		return RELINKED;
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

#define NO_PLAYER_LEFT (TACT_MAX_PLAYERS + 1)

static uint32_t present_player(const struct player_entry *entry)
{
	if (!entry->stand_in)
		return entry->player;
	return entry->stand_in == NO_PLAYER_LEFT ? 0 : entry->stand_in;
}

static uint32_t lowest_player_outside(uint32_t set)
{
	for (uint32_t player = 1; player <= TACT_MAX_PLAYERS; player++)
		if (!(set >> player & 1))
			return player;
	return 0;
}

/* A bit for each player that is reserved or has a device plugged in, or else one kept for it. */
static uint32_t taken_players(const struct players *players, bool only_present)
{
	uint32_t taken = players->reserved;

	for (size_t i = 0; i < players->count; i++) {
		const struct player_entry *entry = &players->entries[i];

		if (entry->device)
			taken |= 1U << present_player(entry);
		else if (entry->assigned && !only_present)
			taken |= 1U << entry->player;
	}
	return taken;
}

bool players_are_all_present(const struct players *players)
{
	return !lowest_player_outside(taken_players(players, true));
}

/* A new pad gets a player that is kept for an absent device only if no other is free. */
static uint32_t new_player(const struct players *players)
{
	uint32_t player = lowest_player_outside(taken_players(players, false));

	return player ? player : lowest_player_outside(taken_players(players, true));
}

/*
 * Only pads count: pedals or a keyboard that were given a pad's player must not stop that pad from
 * getting it back.
 */
static bool has_no_pad(const struct players *players, uint32_t player)
{
	for (size_t i = 0; i < players->count; i++) {
		const struct player_entry *entry = &players->entries[i];

		if (entry->pad && (entry->device ? present_player(entry) == player :
						   entry->assigned && entry->player == player))
			return false;
	}
	return true;
}

/* A temporary player for a pad whose own is taken. Its own stays on record for the next time. */
static uint32_t choose_stand_in(const struct players *players, const struct player_entry *entry)
{
	if (entry->assigned || has_no_pad(players, entry->player))
		return 0;
	if (entry->stand_in && entry->stand_in != NO_PLAYER_LEFT &&
	    has_no_pad(players, entry->stand_in))
		return entry->stand_in;

	uint32_t player = new_player(players);

	return player ? player : NO_PLAYER_LEFT;
}

/*
 * Finds the same pad on its other link. When its cable is plugged in, its wireless link can stay up
 * for a while.
 */
static const struct player_entry *find_other_link(const struct players *players,
						  const struct player_entry *device)
{
	for (size_t i = 0; is_address(device->serial) && i < players->count; i++)
		if (players->entries[i].device && is_other_link(&players->entries[i], device) &&
		    strcmp(players->entries[i].port, device->port) != 0)
			return &players->entries[i];
	return NULL;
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
		device.assigned = remembered->assigned;
		device.stand_in = choose_stand_in(players, remembered);
		*remembered = device;
		return present_player(&device);
	}

	const struct player_entry *other_link = find_other_link(players, &device);

	if (other_link) {
		device.player = present_player(other_link);
		device.transient = true;
		add(players, &device);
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

/* Two pads that were put on one player must both return to it, in either order. */
static void keep_together(struct players *players, uint32_t player)
{
	for (size_t i = 0; i < players->count; i++) {
		struct player_entry *entry = &players->entries[i];

		if (entry->device && present_player(entry) == player) {
			entry->player = player;
			entry->stand_in = 0;
			entry->assigned = true;
		}
	}
}

void players_assign(struct players *players, const struct device_info *info, uint32_t order,
		    bool transient)
{
	struct player_entry device = entry_of(info, order);

	device.transient |= transient;
	device.assigned = true;
	players_leave(players, device.device);

	struct player_entry *remembered = recall(players, &device);

	if (remembered)
		forget(players, (size_t)(remembered - players->entries));
	if (device.pad && !device.transient)
		keep_together(players, device.player);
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

bool players_has_assigned(const struct players *players, const struct device_info *info)
{
	for (size_t i = 0; i < players->count; i++) {
		const struct player_entry *entry = &players->entries[i];

		if (entry->assigned && !entry->transient && entry->vendor == info->public.vendor &&
		    entry->product == info->public.product &&
		    strcmp(entry->name, info->public.name) == 0 &&
		    strcmp(entry->serial, info->serial) == 0 &&
		    (info->serial[0] || strcmp(entry->port, info->port) == 0))
			return true;
	}
	return false;
}
