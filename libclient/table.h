/*
 * The names that a context has known, numbered as the daemon numbers them, and its map's slots.
 * A table never changes, so frames on any thread can share one.
 */
#pragma once

#include <stdatomic.h>

#include "libclient/names.h"
#include "protocol/request.h"

struct table {
	atomic_uint references;
	struct names names;
	uint16_t slots[TACT_SLOTS]; /* the action in each */
	size_t slot_count;
	uint32_t fingerprint;
	bool stretch;
};

/* Keeps the numbers of "previous", which may be NULL. NULL if memory runs out. */
struct table *table_create(const struct tact_map *map, const struct table *previous);
struct table *table_ref(struct table *table);
void table_unref(struct table *table);

/* Whether the table knows the name, and has no slot for it. */
bool table_is_slotless(const struct table *table, const char *name);

/* The map as a request, but for its id and options. The caller frees it. */
struct request_context *table_request(const struct table *table, const struct tact_map *map,
				      size_t *size);
