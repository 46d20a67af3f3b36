/* The devices and key labels that the daemon last sent. */
#pragma once

#include "protocol/entry.h"

struct device_list {
	size_t count;
	struct tact_device items[TACT_MAX_DEVICES];
	uint32_t key_labels[256]; /* by key code, the character on the key, or 0 */
};

static inline void device_list_replace(struct device_list *list, const void *devices, size_t count)
{
	list->count = MIN(count, TACT_MAX_DEVICES);
	memcpy(list->items, devices, list->count * sizeof(*list->items));
	for (size_t i = 0; i < list->count; i++)
		list->items[i].name[sizeof(list->items[i].name) - 1] = '\0';
}

static inline void device_list_clear(struct device_list *list)
{
	list->count = 0;
}

static inline void device_list_set_labels(struct device_list *list,
					  const struct entry_labels *entry)
{
	memcpy(list->key_labels, entry->printed, sizeof(list->key_labels));
}
