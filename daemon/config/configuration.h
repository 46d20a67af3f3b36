/* The settings, with all that they make the daemon read or compile. Loading it is slow. */
#pragma once

#include "daemon/config/layout-cache.h"
#include "daemon/config/settings.h"
#include "daemon/gamepad/database.h"

struct configuration {
	struct settings *settings;
	struct layout_cache layouts;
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
					 const struct device_info *devices, size_t device_count,
					 char *error, size_t size);
void configuration_destroy(struct configuration *configuration);

/* Adds every fault, the bad lines first, to a list. */
void configuration_list_faults(const struct configuration *configuration, struct messages *faults);
