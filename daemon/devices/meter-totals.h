/* The meters' totals, and their file as docs/formats/meters.md describes it. No I/O. */
#pragma once

#include "daemon/config/meter-list.h"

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

/* A new meter starts at 0. NULL if memory runs out. */
struct meter *meter_totals_find_or_add(struct meter_totals *totals, const char *name);

/* The stored form, to free(), or NULL if memory runs out. */
char *meter_totals_encode(const struct meter_totals *totals);

/* Returns 0, or with the cause -EINVAL, -ENOMEM, or -EPROTONOSUPPORT for a newer file. */
int meter_totals_decode(struct meter_totals *totals, const char *text, char *cause, size_t size);
