/* The machine's real devices, as far as run needs to know them. */
#pragma once

#include "protocol/event.h"

struct real_device {
	uint32_t id, key, player;
	enum tact_device_kind kind;
	uint32_t flags, forces; /* as in struct tact_device */
	uint32_t node; /* as in struct device_info */
	char model[16]; /* as in a binding: "046d:c266"; or "" if it has no ids */
	bool is_joystick; /* it is no pad, so the program sees it as itself */
	bool is_text_only;
	bool is_retyped; /* its keys do not type what the main keyboard's do */
	bool has_dead_zone; /* the settings give it one */
};

/* All zeros is a machine with no devices. */
struct machine {
	struct real_device devices[TACT_MAX_DEVICES];
	size_t count;
	struct layout_names layout; /* the main one at the start, which the program keeps */
	bool has_console; /* a text console is in front */
};

/* Asks the daemon, before run has the seat. Prints the cause of a failure. */
bool machine_read(struct machine *machine, struct tact *tact);

/* Takes the devices of the last update. */
void machine_follow(struct machine *machine, const struct tact *tact);

/* The terminal to which the daemon has tied this client's seat, as of the last update, or 0. */
uint32_t machine_terminal_of(const struct tact *tact);

/* A device that is not known reads as all zeros. */
struct real_device machine_device(const struct machine *machine, uint32_t id);

/* A device with no player plays as the first. */
static inline uint32_t playing_as(uint32_t player)
{
	return player ? player : 1;
}

/* The highest of a set of players, and at least the first. */
static inline uint32_t highest_player(uint32_t players)
{
	return 31 - (uint32_t)__builtin_clz(players | 1U << 1);
}
