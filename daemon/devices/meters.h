/* The totals of coin switches and the like. Each count is written to the disk at once. */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/base/saved-file.h"
#include "daemon/config/settings.h"
#include "daemon/devices/meter-totals.h"

struct meters {
	struct problems *problems;
	struct saved_file file;
	struct meter_totals totals;
};

/* Reads the file. Zero or a negative errno. */
int meters_init(struct meters *meters, struct problems *problems, sd_event *loop,
		struct worker_pool *pool);

/* Accepts all zeros. */
void meters_finish(struct meters *meters);

/* Starts at 0 each meter that the settings name for the first time. None is ever dropped. */
void meters_configure(struct meters *meters, const struct settings *settings);

void meters_count(struct meters *meters, const char *name, bool is_virtual);

/* Whether all counts are on the disk. */
bool meters_are_saved(const struct meters *meters);
