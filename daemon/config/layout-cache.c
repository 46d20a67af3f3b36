#include "daemon/config/layout-cache.h"

#include "common/util.h"

bool layout_names_equal(const struct layout_names *a, const struct layout_names *b)
{
	return strcmp(a->layout, b->layout) == 0 && strcmp(a->variant, b->variant) == 0 &&
	       strcmp(a->options, b->options) == 0 && strcmp(a->model, b->model) == 0 &&
	       strcmp(a->locale, b->locale) == 0;
}

const struct layout *layout_cache_find(const struct layout_cache *cache,
				       const struct layout_names *names)
{
	for (size_t i = 0; i < cache->count; i++)
		if (layout_names_equal(&cache->list[i].names, names))
			return &cache->list[i];
	return NULL;
}

/* A Compose table is the largest thing that the daemon holds, so one locale has only one. */
static void share_compose(struct layout *layout, const struct layout *owner)
{
	if (!owner->compose || strcmp(layout->names.locale, owner->names.locale) != 0)
		return;
	xkb_compose_table_ref(owner->compose);
	xkb_compose_table_unref(layout->compose);
	layout->compose = owner->compose;
}

int layout_cache_add(struct layout_cache *cache, const struct layout_names *names, char *error,
		     size_t size)
{
	struct layout layout = { .names = *names };
	char unused[1];

	if (layout_cache_find(cache, names))
		return 0;

	int status = layout_load_keymap(&layout, NULL, error, size);

	if (status < 0 || cache->count == LENGTH(cache->list)) {
		layout_finish(&layout);
		return status;
	}
	for (size_t i = 0; i < cache->count; i++)
		share_compose(&layout, &cache->list[i]);
	if (!layout.compose)
		layout_load_compose(&layout, unused, sizeof(unused));
	cache->list[cache->count++] = layout;
	return 0;
}

void layout_cache_share(struct layout_cache *cache, const struct layout *layout)
{
	for (struct layout *copy = cache->list; copy < cache->list + cache->count; copy++) {
		share_compose(copy, layout);
		if (layout->keymap && layout_names_equal(&copy->names, &layout->names)) {
			xkb_keymap_ref(layout->keymap);
			xkb_keymap_unref(copy->keymap);
			copy->keymap = layout->keymap;
		}
	}
}

void layout_cache_finish(struct layout_cache *cache)
{
	while (cache->count > 0)
		layout_finish(&cache->list[--cache->count]);
}
