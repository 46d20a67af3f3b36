#include "daemon/devices/tallies.h"

#include "common/util.h"

#define MAX_ABSENT_DEVICES 64
#define LONGEST_TYPED_PRESS_US (5 * US_PER_S)

/* The levels at which an action goes down and comes up. */
#define DOWN_LEVEL 0.5F
#define UP_LEVEL 0.4F

void tallies_init(struct tallies *tallies, const struct device_registry *registry,
		  struct meters *meters)
{
	tallies->registry = registry;
	tallies->meters = meters;
	list_init(&tallies->list);
}

static void destroy(struct tally *tally)
{
	list_remove(&tally->link);
	free(tally->switches);
	free(tally);
}

void tallies_finish(struct tallies *tallies)
{
	if (!tallies->registry)
		return;
	LIST_FOR_EACH_SAFE(struct tally, tally, &tallies->list, link)
		destroy(tally);
}

static struct tally *find_present(const struct tallies *tallies, uint32_t id)
{
	LIST_FOR_EACH(struct tally, tally, &tallies->list, link)
		if (tally->present && tally->device.id == id)
			return tally;
	return NULL;
}

static struct tally *find_key(const struct tallies *tallies, uint32_t key)
{
	LIST_FOR_EACH(struct tally, tally, &tallies->list, link)
		if (tally->key == key)
			return tally;
	return NULL;
}

static bool is_meter(const struct tally *tally, uint32_t control)
{
	for (size_t i = 0; i < tally->meters.count; i++)
		if (tally->meters.items[i].control == control)
			return true;
	return false;
}

static bool is_counted(const struct tally *tally, uint32_t control)
{
	if (tally->only_types)
		return control_is_switch(control);
	if (control_is_axis(control))
		return control >= TACT_PAD_LEFT_X ||
		       (control >= TACT_ABS + ABS_HAT0X && control <= TACT_ABS + ABS_HAT3Y) ||
		       (control <= TACT_ABS + ABS_Y && tally->counts_raw_stick);
	if (is_meter(tally, control))
		return true;
	if (control_class(control) == CLASS_KEYBOARD)
		return tally->counts_keys;
	/* A click may be on an on-screen keyboard, and a pen's tools are no switches. */
	return control_is_button(control) &&
	       (control_class(control) != CLASS_POINTER || tally->counts_keys ||
		tally->device.flags & TACT_DEVICE_IS_GUN);
}

static void apply_settings(struct tally *tally, const struct device_registry *registry,
			   const struct device_entry *device)
{
	struct device_settings settings = registry_settings(registry, device);

	tally->device = device->info.public;
	tally->only_types = settings.text_only || tally->device.flags & TACT_DEVICE_IS_SCANNER;
	tally->counts_keys = settings.switches;
	tally->is_on_keyboard = device->encoder && !settings.switches &&
				device->encoder->info.public.kind == TACT_DEVICE_KEYBOARD &&
				!(tally->device.flags & TACT_DEVICE_VIRTUAL);
	tally->counts_raw_stick = tally->device.kind == TACT_DEVICE_JOYSTICK &&
				  !(device->info.options & DEVICE_LONE_X_Y);
	tally->debounce_us = settings.debounce_ms * (uint32_t)US_PER_MS;
	tally->stuck_us = settings.stuck_ms * US_PER_MS;
	tally->meters = settings.meters;

	/* Drop the switches that are no longer counted, or one that is down would stay down. */
	for (size_t i = tally->count; i-- > 0;)
		if (!is_counted(tally, control_whole(tally->switches[i].control)))
			array_remove(tally->switches, &tally->count, i, sizeof(*tally->switches));
}

void tallies_refresh(struct tallies *tallies)
{
	LIST_FOR_EACH(const struct device_entry, device, &tallies->registry->devices, link) {
		struct tally *tally = find_present(tallies, device->info.public.id);

		if (tally)
			apply_settings(tally, tallies->registry, device);
	}
}

/* The tally that the device had before, or a new one. NULL if memory runs out. */
static struct tally *find_or_add(struct tallies *tallies, const struct device_entry *device)
{
	uint32_t key = device_info_hash(&device->info, false) + device->instance_index;
	struct tally *tally;

	key ^= device->info.public.flags & TACT_DEVICE_VIRTUAL ? 1U << 31 : 0;
	while ((tally = find_key(tallies, key)) && tally->present)
		key++;
	if (!tally && (tally = calloc(1, sizeof(*tally)))) {
		tally->key = key;
		list_append(&tallies->list, &tally->link);
	}
	return tally;
}

/*
 * A replayed device is not counted: its presses were counted when they were recorded, and may be
 * typing.
 */
static void handle_device(struct tallies *tallies, uint32_t id)
{
	const struct device_entry *device = registry_find(tallies->registry, id);
	struct tally *tally = find_present(tallies, id);

	if (!device || device->recorded || (!tally && !(tally = find_or_add(tallies, device))))
		return;
	tally->present = true;
	apply_settings(tally, tallies->registry, device);
}

/* Virtual devices are forgotten first, so that they cannot push a real one's counts out. */
static void limit_absent(struct tallies *tallies)
{
	struct tally *oldest = NULL, *oldest_virtual = NULL;
	size_t absent = 0;

	LIST_FOR_EACH(struct tally, tally, &tallies->list, link) {
		if (tally->present)
			continue;
		absent++;
		oldest = oldest ? oldest : tally;
		if (!oldest_virtual && tally->device.flags & TACT_DEVICE_VIRTUAL)
			oldest_virtual = tally;
	}
	if (absent > MAX_ABSENT_DEVICES)
		destroy(oldest_virtual ? oldest_virtual : oldest);
}

static void handle_unplug(struct tallies *tallies, struct tally *tally)
{
	tally->present = false;
	tally->unplugs++;
	tally->held_count = 0;
	for (size_t i = 0; i < tally->count; i++) {
		tally->switches[i].counts.down = false;
		tally->switches[i].counts.changed_us = 0;
	}
	limit_absent(tallies);
}

/* NULL for a switch that has never been down, unless "add" is set, or if memory runs out. */
static struct switch_counts *counts_of(struct tally *tally, uint32_t control, bool add)
{
	size_t place = 0;

	while (place < tally->count && tally->switches[place].control < control)
		place++;
	if (place < tally->count && tally->switches[place].control == control)
		return &tally->switches[place].counts;

	struct tallied_switch *list =
		add ? array_grow(tally->switches, tally->count, &tally->capacity, sizeof(*list)) :
		      NULL;

	if (!list)
		return NULL;
	tally->switches = list;
	memmove(&list[place + 1], &list[place], (tally->count++ - place) * sizeof(*list));
	list[place] = (struct tallied_switch){ .control = control };
	return &list[place].counts;
}

/* Returns as switch_counts_add() does. What was down when the device was opened is no press. */
static uint64_t follow(struct tally *tally, uint32_t control, float level,
		       const struct event *event)
{
	struct switch_counts *counts = counts_of(tally, control, level >= DOWN_LEVEL);

	if (!counts)
		return 0;

	bool down = level >= (counts->down ? UP_LEVEL : DOWN_LEVEL);

	if (!(event->flags & EVENT_INHERITED))
		return switch_counts_add(counts, down, event->time_us);
	counts->down = down;
	counts->changed_us = event->time_us;
	return 0;
}

/* Each direction of an axis is a switch. Returns as follow() does. */
static uint64_t follow_control(struct tally *tally, const struct event *event)
{
	uint32_t control = event->control;

	if (!control_is_axis(control))
		return follow(tally, control, event->value, event);

	uint64_t positive_us = follow(tally, control_part(control, PART_POS), event->value, event);
	uint64_t negative_us = follow(tally, control_part(control, PART_NEG), -event->value, event);

	return MAX(positive_us, negative_us);
}

static void follow_held_keys(struct tally *tally, const struct event *event)
{
	uint32_t control = event->control;
	bool is_tool = control >= BTN_DIGI && control < BTN_WHEEL;
	size_t i = 0;

	while (i < tally->held_count && tally->held_keys[i].control != control)
		i++;
	if (i < tally->held_count && event->value == 0)
		array_remove(tally->held_keys, &tally->held_count, i, sizeof(*tally->held_keys));
	else if (i == tally->held_count && i < MAX_HELD_KEYS && event->value != 0 &&
		 control_is_key(control) && !is_tool && !is_counted(tally, control))
		tally->held_keys[tally->held_count++] =
			(struct held_key){ control, event->time_us };
}

static void handle_control(struct tallies *tallies, struct tally *tally, const struct event *event)
{
	uint32_t control = event->control;

	/* Someone may be logging in. */
	if (tally->is_on_keyboard && !tallies->keys_are_grabbed && event->value != 0 &&
	    !is_meter(tally, control) && !is_meter(tally, event->alias))
		return;
	follow_held_keys(tally, event);
	if (!is_counted(tally, control) || follow_control(tally, event) <= tally->debounce_us)
		return;
	for (const struct meter_switch *meter = tally->meters.items;
	     meter < tally->meters.items + tally->meters.count; meter++)
		if (meter->control == control || meter->control == event->alias)
			meters_count(tallies->meters, meter->name,
				     tally->device.flags & TACT_DEVICE_VIRTUAL);
}

/* Several switches can share a meter, which is told once. */
static void handle_overflow(struct tallies *tallies, const struct tally *tally)
{
	const struct meter_switch *items = tally->meters.items;

	for (size_t i = 0, first; i < tally->meters.count; i++) {
		for (first = 0; strcmp(items[first].name, items[i].name) != 0;)
			first++;
		if (first == i && !(tally->device.flags & TACT_DEVICE_VIRTUAL))
			meters_note_overflow(tallies->meters, items[i].name);
	}
}

void tallies_feed(struct tallies *tallies, const struct event *event)
{
	if (event->type == EVENT_DEVICE)
		handle_device(tallies, event->device);
	if (event->type != EVENT_CONTROL && event->type != EVENT_UNPLUG &&
	    event->type != EVENT_OVERFLOW)
		return;

	struct tally *tally = find_present(tallies, event->device);

	if (tally && event->type == EVENT_CONTROL)
		handle_control(tallies, tally, event);
	else if (tally && event->type == EVENT_OVERFLOW)
		handle_overflow(tallies, tally);
	else if (tally)
		handle_unplug(tallies, tally);
}

bool tallied_switch_is_stuck(const struct tally *tally, const struct tallied_switch *item,
			     uint64_t now_us)
{
	return item->counts.down && !control_is_switch(item->control) && tally->stuck_us &&
	       now_us >= item->counts.changed_us + tally->stuck_us;
}

bool held_key_is_stuck(const struct tally *tally, const struct held_key *key, uint64_t now_us)
{
	return tally->stuck_us &&
	       now_us >= key->since_us + MAX(tally->stuck_us, LONGEST_TYPED_PRESS_US);
}
