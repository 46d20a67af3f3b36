/* The totals of coin switches and the like. Each count is written to the disk at once. */
#pragma once

#include "daemon/base/problems.h"
#include "daemon/base/saved-file.h"
#include "daemon/config/settings.h"

#define METERS_VERSION 1

struct meter {
	char name[METER_NAME_SIZE];
	int64_t total;
	int64_t virtual_total; /* any client of the control socket can make these, so they are no money */
};

/* All zeros is empty. */
struct meter_totals {
	struct meter *list;
	size_t count, capacity;
};

/* The stored form, to free(), or NULL if memory runs out. */
char *meter_totals_encode(const struct meter_totals *totals);

/* Returns 0, or with the cause -EINVAL, -ENOMEM, or -EPROTONOSUPPORT for a newer file. */
int meter_totals_decode(struct meter_totals *totals, const char *text, char *cause, size_t size);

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
