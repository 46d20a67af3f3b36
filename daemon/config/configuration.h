/* The settings, with all that they make the daemon read or compile. Loading it is slow. */
#pragma once

#include <stdbool.h>

#include "daemon/config/models.h"
#include "daemon/gamepad/database.h"
#include "engine/layout.h"

/* Layouts that were compiled ahead of need, so that the thread that reads input does not have to. */

/* All zeros is empty. */
struct layout_cache {
	struct layout list[MAX_LAYOUTS];
	size_t count;
};

bool layout_names_equal(const struct layout_names *a, const struct layout_names *b);

/* NULL if it is not there. Its Compose table is NULL if that failed to load. */
const struct layout *layout_cache_find(const struct layout_cache *cache,
				       const struct layout_names *names);

/* Drops the cache's copy of what this layout has too, and shares the layout's instead. */
void layout_cache_share(struct layout_cache *cache, const struct layout *layout);

struct configuration {
	struct settings *settings;
	struct layout_cache layouts;
	struct models models;
	struct pad_database database;
	struct messages unusable; /* the layouts and files that the settings name, and that fail */
	size_t unusable_in_sections; /* how many of those, at the front, are in [device] sections */
};

/*
 * Returns NULL, with the cause in error, for a bad flag or for want of memory. What is wrong in the
 * file is skipped and listed. The layouts of "devices" are the first to be kept. It may run on any
 * thread.
 */
struct configuration *configuration_load(const struct settings_source *source,
					 const struct subject *devices, size_t device_count,
					 char *error, size_t size);
void configuration_destroy(struct configuration *configuration);

/* Adds every fault, the bad lines first, to a list. */
void configuration_list_faults(const struct configuration *configuration, struct messages *faults);
