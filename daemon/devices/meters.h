/* The totals of coin switches and the like. Each count is written to the disk at once. */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/base/store.h"
#include "daemon/config/settings.h"
#include "daemon/devices/resume.h"

struct meter {
	char name[METER_NAME_SIZE];
	int64_t total;
	int64_t virtual_total; /* not takings, since any control client can make these */
	int64_t overflows; /* times that the kernel dropped events of a device with this meter */
};

/* All zeros is empty. */
struct meter_totals {
	struct meter *list;
	size_t count, capacity;
};

/* Its state is a struct meter_totals. */
extern const struct store_format meters_format;

struct meters {
	struct store store;
	struct meter_totals totals;
	struct resume *resume; /* which has each count until the disk does */
	bool has_unsaved, is_locked, is_configured;
	int lock_fd;
};

/* Reads the file. Zero or a negative errno.  */
int meters_init(struct meters *meters, struct resume *resume, struct problems *problems,
		struct loop *loop, struct worker_pool *pool);

/* Accepts all zeros. */
void meters_finish(struct meters *meters);

/* Starts at 0 each meter that the settings name for the first time. None is ever dropped. */
void meters_configure(struct meters *meters, const struct settings *settings);

void meters_count(struct meters *meters, const char *name, bool is_virtual);

/* Says that presses of a meter may have been missed. */
void meters_note_overflow(struct meters *meters, const char *name);
