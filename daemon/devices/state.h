/* What the files of this folder share. */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/base/worker.h"
#include "daemon/devices/devices.h"
#include "daemon/devices/players.h"
#include "daemon/devices/queue.h"

struct hardware;
struct node;

/* A device that the engine knows of. */
struct device {
	struct device_info info;
	uint64_t latest_us; /* the time of its last event */
	uint32_t order; /* among identical devices */
	uint32_t matched_kind; /* the kind that settings know it by */
	uint32_t fixed_player; /* what its settings or its maker asked for, or 0 */
	bool keeps_player; /* fixed_player is its maker's */
	bool recorded; /* settings do not touch it */
	struct node *node; /* NULL for a virtual one */
};

struct devices {
	const struct settings *settings;
	struct worker *worker;
	struct queue queue;
	struct problems problems;
	struct layout layouts[MAX_LAYOUTS];
	struct layout_names wanted_layout; /* layout 0 is this, unless this failed to load */
	struct players players;
	char *players_path; /* NULL: there is nowhere to keep them */
	bool saving_players;
	struct device *list[TACT_MAX_DEVICES];
	size_t count;
	uint32_t last_id;
	struct hardware *hardware; /* or NULL */
};

/* layouts.c */

/* Loads layout 0. Unless the command line named it, another stands in for one that fails. */
int layouts_set_default(struct devices *devices);

/* The number of a layout, loaded if need be; 0 with a warning if it cannot be. */
uint32_t layouts_find(struct devices *devices, const struct layout_names *names);
void layouts_finish(struct devices *devices);

/* players-store.c */

void players_restore(struct devices *devices);

/* Writes the file, off the loop, if anything changed. */
void players_store(struct devices *devices);

/* roster.c */

/*
 * Gives a device its id, settings and player, and queues its arrival. "order" is a wish that is
 * granted if no identical device has it. NULL if there is no room.
 */
struct device *roster_add(struct devices *devices, const struct device_info *info, uint32_t order,
			  uint32_t matched_kind);
void roster_remove(struct devices *devices, struct device *device);
struct device *roster_find(const struct devices *devices, uint32_t id);

/* Whether nothing but their order tells two devices apart. */
bool roster_alike(const struct device_info *a, const struct device_info *b);
struct device_settings roster_settings(const struct devices *devices, const struct device *device);

/* Applies the current settings, and queues the device again if that changed it. */
void roster_refresh(struct devices *devices, struct device *device);
