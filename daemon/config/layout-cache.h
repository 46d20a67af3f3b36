/* Layouts that were compiled ahead of need, so that the thread that reads input does not have to. */
#pragma once

#include <stdbool.h>

#include "engine/layout.h"

/* All zeros is empty. */
struct layout_cache {
	struct layout list[MAX_LAYOUTS];
	size_t count;
};

bool layout_names_equal(const struct layout_names *a, const struct layout_names *b);

/* Compiles a layout, and keeps it if there is room. On failure, error has the cause. */
int layout_cache_add(struct layout_cache *cache, const struct layout_names *names, char *error,
		     size_t size);

/* NULL if it is not there. Its Compose table is NULL if that failed to load. */
const struct layout *layout_cache_find(const struct layout_cache *cache,
				       const struct layout_names *names);

/* Drops the cache's copy of what this layout has too, and shares the layout's instead. */
void layout_cache_share(struct layout_cache *cache, const struct layout *layout);

void layout_cache_finish(struct layout_cache *cache);
