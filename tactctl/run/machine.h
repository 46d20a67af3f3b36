/* The machine's real devices, as far as run needs to know them. */
#pragma once

#include "protocol/event.h"

struct real_device {
	uint32_t id, player;
	enum tact_device_kind kind;
	char model[16]; /* as in a binding: "046d:c266" */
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
