/*
 * Which device is which player's, across replugs. The daemon and libtact-local each keep one of
 * these, and tell the engine what it decides.
 */
#pragma once

#include "protocol/event.h"

#define PLAYERS_MAX_ENTRIES ((size_t)2 * TACT_MAX_DEVICES)

struct player_entry {
	char name[128];
	char port[96];
	char serial[96];
	uint16_t vendor, product;
	uint32_t order; /* among devices that are alike in all of the above */
	bool pad;
	uint32_t player; /* 0: a game took its player away */
	bool assigned; /* someone chose its player, which is then kept for it while it is away */
	uint32_t stand_in; /* the player that it last had because its own was taken, or 0 */
	uint32_t device; /* its id while it is plugged in, else 0 */
	bool transient; /* it is not stored, and is forgotten when its device goes */
};

/* All zeros is empty. The oldest entries come first. */
struct players {
	struct player_entry *entries;
	size_t count, capacity;
	uint32_t reserved; /* bit N: settings give player N to some device */
	bool changed; /* since it was last saved */
};

/*
 * The player of a device that has just arrived: its own if it was assigned that or it is free, and
 * else for a pad the lowest that has nothing plugged in and is kept for no other device.
 */
uint32_t players_arrive(struct players *players, const struct device_info *info, uint32_t order);
void players_leave(struct players *players, uint32_t device);

/* Whether a new pad would get no player. */
bool players_are_all_present(const struct players *players);

/* Remembers info's player. With "transient" it only counts as taken while the device stays. */
void players_assign(struct players *players, const struct device_info *info, uint32_t order,
		    bool transient);
void players_forget_absent(struct players *players);

/* Keeps these players, a bit for each, from pads that are not told to have them. */
void players_reserve(struct players *players, uint32_t reserved);

/* Whether what is stored has changed since the last call. */
bool players_take_change(struct players *players);
void players_finish(struct players *players);

/* Whether somebody has chosen a player for a device of this model and name, in this place. */
bool players_has_assigned(const struct players *players, const struct device_info *info);
