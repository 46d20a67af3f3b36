/*
 * The presses and chatter of each switch since the daemon started, whoever has the seat and before
 * any debouncing. A count of each key would tell what was typed, so keys are left out unless the
 * settings call them switches or meters. Any other key shows only while it is stuck.
 */
#pragma once

#include "common/switch-counts.h"
#include "daemon/devices/meters.h"
#include "daemon/devices/registry.h"

#define MAX_HELD_KEYS 16

struct tallied_switch {
	uint32_t control; /* a button, or one half of an axis */
	struct switch_counts counts;
};

/* One device's. It outlasts an unplug, so that a loose cable shows and resets nothing. */
struct tally {
	struct list link;
	uint32_t key; /* the same when the device returns, and no other tally's */
	bool present;
	uint64_t unplugs;
	struct tact_device device; /* as it last was */

	/* From its settings. */
	bool only_types; /* a scanner or a text-only device */
	bool counts_keys, counts_raw_stick;
	bool is_on_keyboard; /* a pad that is made of keys, which the console may get as typing */
	uint32_t debounce_us;
	uint64_t stuck_us;
	struct meter_list meters;

	/* In the order of their controls, since that of their first presses could spell a word. */
	struct tallied_switch *switches;
	size_t count, capacity;

	/* The keys that are down now and are not counted. */
	struct held_key {
		uint32_t control;
		uint64_t since_us;
	} held_keys[MAX_HELD_KEYS];
	size_t held_count;
};

struct tallies {
	const struct device_registry *registry;
	struct meters *meters;
	bool keys_are_grabbed;
	struct list list; /* of struct tally, the oldest first */
};

void tallies_init(struct tallies *tallies, const struct device_registry *registry,
		  struct meters *meters);

/* Accepts all zeros. */
void tallies_finish(struct tallies *tallies);

/* Call it with each event that goes to the engine. */
void tallies_feed(struct tallies *tallies, const struct event *event);

/* Applies new settings. */
void tallies_refresh(struct tallies *tallies);

/* A door's or a lid's switch may rightly stay down, so it never counts as stuck. */
bool tallied_switch_is_stuck(const struct tally *tally, const struct tallied_switch *item,
			     uint64_t now_us);

/*
 * However short "stuck-after" is, a key must be down for longer than in any typing, so that the
 * status never shows typed keys.
 */
bool held_key_is_stuck(const struct tally *tally, const struct held_key *key, uint64_t now_us);
