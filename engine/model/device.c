#include "engine/model/device.h"

#include "common/util.h"

/* ---- Axes ------------------------------------------------------------------------------------ */

#define REST_AFTER_US (300 * US_PER_MS)

static struct axis *find(const struct axes *axes, uint16_t control)
{
	for (size_t i = 0; i < axes->count; i++)
		if (axes->items[i].control == control)
			return &axes->items[i];
	return NULL;
}

static struct axis *find_or_add(struct axes *axes, uint16_t control)
{
	struct axis *axis = find(axes, control);

	if (axis)
		return axis;
	axis = array_grow(axes->items, axes->count, &axes->capacity, sizeof(*axis));
	if (!axis)
		return NULL;
	axes->items = axis;
	axis[axes->count] = (struct axis){ .control = control };
	return &axis[axes->count++];
}

static float rest_of(const struct axis *axis, uint64_t now_us)
{
	return now_us - axis->changed_us >= REST_AFTER_US ? axis->value : axis->rest;
}

const struct axis *axes_note(struct axes *axes, const struct event *event, uint64_t now_us)
{
	/* A d-pad's button is no axis, but the hat behind it is. */
	bool is_axis = control_is_axis(event->control), has_alias = control_is_axis(event->alias);
	bool negative = event->flags & EVENT_ALIAS_NEGATIVE;
	struct axis *axis = NULL;

	if (is_axis || has_alias)
		axis = find_or_add(axes, is_axis ? event->control : event->alias);
	if (!axis)
		return NULL;
	axis->alias = is_axis && has_alias ? event->alias : 0;
	axis->alias_is_negative = negative;
	axis->rest = rest_of(axis, now_us);
	axis->value = !is_axis && negative ? -event->value : event->value;
	axis->changed_us = now_us;
	if (event->flags & EVENT_INHERITED)
		axis->rest = axis->value;
	return axis;
}

float axes_rest(const struct axes *axes, uint16_t control, uint64_t now_us)
{
	const struct axis *axis = find(axes, control);

	return axis ? rest_of(axis, now_us) : 0;
}

void axes_settle(struct axes *axes)
{
	for (size_t i = 0; i < axes->count; i++)
		axes->items[i].rest = axes->items[i].value;
}

/* ---- The table of devices -------------------------------------------------------------------- */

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
	free(device->axes.items);
	free(device);
}

struct press *device_find_press(const struct device *device, uint32_t control)
{
	FOR_EACH_PRESS_OF(device, press)
		if (press->control == control)
			return press;
	return NULL;
}
