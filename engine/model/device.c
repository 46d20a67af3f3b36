#include "engine/model/device.h"

/* Where this id is, or would go. */
static size_t position_of(const struct device_table *table, uint32_t id)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (table->items[middle]->info.public.id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct device *device_find(const struct device_table *table, uint32_t id)
{
	size_t i = position_of(table, id);

	return i < table->count && table->items[i]->info.public.id == id ? table->items[i] : NULL;
}

struct device *device_create(struct device_table *table, uint32_t id)
{
	struct device *device = calloc(1, sizeof(*device));
	size_t i = position_of(table, id);

	assert(table->count < TACT_MAX_DEVICES && !device_find(table, id));
	if (!device)
		return NULL;
	device->info.public.id = id;
	list_init(&device->presses);
	for (size_t later = table->count++; later > i; later--)
		table->items[later] = table->items[later - 1];
	table->items[i] = device;
	return device;
}

static bool key_is_taken(const struct device_table *table, uint32_t key)
{
	for (size_t i = 0; i < table->count; i++)
		if (table->items[i]->info.public.key == key)
			return true;
	return false;
}

/* Cheap pads share a serial, and the sticks of one adapter differ only in their order. */
uint32_t device_choose_key(const struct device_table *table, const struct device_info *info)
{
	uint32_t key = device_info_hash(info, true);

	if (key_is_taken(table, key))
		key = device_info_hash(info, false);
	while (!key || key_is_taken(table, key))
		key++;
	return key;
}

void device_destroy(struct device_table *table, struct device *device)
{
	size_t i = position_of(table, device->info.public.id);

	assert(table->items[i] == device && list_is_empty(&device->presses));
	array_remove(table->items, &table->count, i, sizeof(struct device *));
	axes_finish(&device->axes);
	blocks_finish(&device->input_state);
	free(device);
}

struct press *device_find_press(const struct device *device, uint32_t control)
{
	FOR_EACH_PRESS_OF(device, press)
		if (press->control == control)
			return press;
	return NULL;
}
