#include "daemon/devices/pad.h"

#include <math.h>

#define PRESS_LEVEL 0.5F
#define RELEASE_LEVEL 0.4F

static bool is_trigger(uint32_t control)
{
	return control == TACT_PAD_LEFT_TRIGGER || control == TACT_PAD_RIGHT_TRIGGER;
}

/* SDL counts a pair of hat axes as a hat unless they look analogue. */
static bool is_in_hat(const struct libevdev *evdev, uint32_t code)
{
	bool present = false, unit = true, plain = true;

	if (code < ABS_HAT0X || code > ABS_HAT3Y)
		return false;
	for (uint32_t axis = code & ~1U; axis <= (code | 1); axis++) {
		const struct input_absinfo *range = libevdev_get_abs_info(evdev, axis);

		present |= range != NULL;
		unit &= !range || (range->minimum == -1 && range->maximum == 1);
		plain &= !range || (!range->fuzz && !range->flat && !range->resolution);
	}
	return present && (unit || plain);
}

/* SDL numbers buttons from the joystick's first upwards, and then those below it. */
static uint32_t nth_button(const struct libevdev *evdev, uint32_t index)
{
	for (uint32_t i = 0; i < KEY_MAX; i++) {
		uint32_t code = (BTN_JOYSTICK + i) % KEY_MAX;

		if (libevdev_has_event_code(evdev, EV_KEY, code) && index-- == 0)
			return code;
	}
	return 0;
}

static uint32_t nth_axis(const struct libevdev *evdev, uint32_t index, bool of_hats)
{
	for (uint32_t code = 0; code < ABS_MAX; code++) {
		bool counts = is_in_hat(evdev, code) ?
				      of_hats :
				      !of_hats && libevdev_has_event_code(evdev, EV_ABS, code);

		if (counts && index-- == 0)
			return TACT_ABS + code;
	}
	return 0;
}

static uint32_t find_source(const struct libevdev *evdev, const struct mapping_entry *entry)
{
	switch (entry->source) {
	case SOURCE_BUTTON:
		return nth_button(evdev, entry->index);
	case SOURCE_KEY_CODE:
		return libevdev_has_event_code(evdev, EV_KEY, entry->index) ? entry->index : 0;
	case SOURCE_ABS_CODE:
		return libevdev_has_event_code(evdev, EV_ABS, entry->index) ?
			       TACT_ABS + entry->index :
			       0;
	default:
		return nth_axis(evdev, entry->index, entry->source == SOURCE_HAT);
	}
}

/* Pedals and pressure-sensitive buttons rest at one end of their range. */
static bool rests_at_one_end(const struct libevdev *evdev, uint32_t code)
{
	if (libevdev_get_abs_minimum(evdev, code) != 0)
		return false;
	if (code == ABS_Z || code == ABS_RZ)
		return libevdev_get_abs_minimum(evdev, ABS_X) < 0;
	return code == ABS_GAS || code == ABS_BRAKE || code >= ABS_PRESSURE;
}

static bool is_one_sided(const struct pad *pad, uint32_t code)
{
	for (size_t i = 0; i < pad->count; i++) {
		const struct mapping_entry *entry = &pad->bindings[i].entry;

		if (pad->bindings[i].source == TACT_ABS + code)
			return !entry->source_half &&
			       (is_trigger(entry->control) || !control_is_axis(entry->control) ||
				entry->control_half);
	}
	/* With the right stick on one pair of axes, the other is a spare copy of the triggers. */
	if (code >= ABS_Z && code <= ABS_RZ && libevdev_get_abs_minimum(pad->evdev, code) == 0 &&
	    pad_maps(pad, TACT_ABS + ABS_GAS) && pad_maps(pad, TACT_ABS + ABS_BRAKE))
		return true;
	return rests_at_one_end(pad->evdev, code);
}

static bool stands_alone(const struct pad *pad, const struct pad_binding *binding)
{
	const struct mapping_entry *entry = &binding->entry;

	for (const struct pad_binding *other = pad->bindings; other < pad->bindings + pad->count;
	     other++) {
		bool overlaps = other->source == binding->source &&
				other->entry.source_half * entry->source_half >= 0;

		if (other != binding && (overlaps || other->entry.control == entry->control))
			return false;
	}
	if (control_is_key(binding->source))
		return !entry->inverted;
	return !entry->source_half || is_trigger(entry->control) ||
	       !control_is_axis(entry->control);
}

static bool is_stick(const struct mapping_entry *entry)
{
	return control_partner(entry->control) && !entry->control_half;
}

/* A few of SDL's lines give a stick's axis to a trigger or a button too, which would never come up. */
static bool is_sticks_axis(const struct mapping *mapping, const struct mapping_entry *entry)
{
	for (const struct mapping_entry *other = mapping->entries;
	     other < mapping->entries + mapping->count; other++)
		if (is_stick(other) && !is_stick(entry) && !other->source_half &&
		    !entry->source_half && other->source == entry->source &&
		    other->index == entry->index)
			return true;
	return false;
}

void pad_init(struct pad *pad, const struct libevdev *evdev, const struct mapping *mapping)
{
	*pad = (struct pad){ .evdev = evdev };
	for (size_t i = 0; i < mapping->count; i++) {
		uint32_t source = find_source(evdev, &mapping->entries[i]);

		if (source && !is_sticks_axis(mapping, &mapping->entries[i]))
			pad->bindings[pad->count++] =
				(struct pad_binding){ mapping->entries[i], (uint16_t)source };
	}
	for (size_t i = 0; i < pad->count; i++)
		pad->bindings[i].aliased = stands_alone(pad, &pad->bindings[i]);
	for (uint32_t code = 0; code <= ABS_MAX; code++)
		pad->one_sided |= (uint64_t)is_one_sided(pad, code) << code;
}

/* Each side of the centre has its own scale, so that the centre and both ends are exact. */
static float normalise(const struct pad *pad, uint32_t code, int32_t raw)
{
	const struct input_absinfo *range = libevdev_get_abs_info(pad->evdev, code);

	if (!range || range->minimum >= range->maximum)
		return 0;

	double low = range->minimum, high = range->maximum, value = CLAMP(raw, low, high);
	double centre = pad->one_sided >> code & 1 ? low : ceil((low + high) / 2);

	if (value == centre)
		return 0;
	return (float)((value - centre) / (value > centre ? high - centre : centre - low));
}

static float translate(const struct pad *pad, const struct pad_binding *binding, float value)
{
	const struct mapping_entry *entry = &binding->entry;
	bool two_sided = !control_is_key(binding->source) &&
			 !(pad->one_sided >> (binding->source - TACT_ABS) & 1);

	if (entry->inverted)
		value = two_sided ? -value : 1 - value;
	if (entry->source_half)
		value = MAX(value * (float)entry->source_half, 0);
	if (entry->control_half)
		return value * (float)entry->control_half;
	if (!control_is_axis(entry->control))
		return value >= (binding->value > 0 ? RELEASE_LEVEL : PRESS_LEVEL) ? 1 : 0;
	if (!is_trigger(entry->control) && entry->source_half)
		return 2 * value - 1;
	return value;
}

static void report_binding(const struct pad *pad, struct report *report,
			   const struct pad_binding *binding)
{
	const struct mapping_entry *entry = &binding->entry;
	struct event event = { .type = EVENT_CONTROL, .control = entry->control };

	for (size_t i = 0; i < pad->count; i++)
		if (pad->bindings[i].entry.control == entry->control)
			event.value += pad->bindings[i].value;
	event.value = CLAMP(event.value, -1, 1);
	if (binding->aliased) {
		bool mirrored =
			entry->inverted && !(binding->source >= TACT_ABS &&
					     pad->one_sided >> (binding->source - TACT_ABS) & 1);

		event.alias = binding->source;
		if (mirrored ^ (entry->source_half < 0) ^ (entry->control_half < 0))
			event.flags = EVENT_ALIAS_NEGATIVE;
	}
	report_add(report, event);
}

static void set_source(struct pad *pad, struct report *report, uint32_t source, float value)
{
	bool named = false;

	/* A hat can go from left to right in one report, and left must come up first. */
	for (int pressing = 0; pressing <= 1; pressing++) {
		for (struct pad_binding *binding = pad->bindings;
		     binding < pad->bindings + pad->count; binding++) {
			if (binding->source != source)
				continue;

			float translated = translate(pad, binding, value);

			named |= binding->aliased;
			if (translated == binding->value || (translated != 0) != pressing)
				continue;
			binding->value = translated;
			report_binding(pad, report, binding);
		}
	}
	if (!named)
		report_control(report, source, value);
}

void pad_change(struct pad *pad, struct report *report, uint32_t source, int32_t raw)
{
	set_source(pad, report, source,
		   control_is_key(source) ? raw != 0 : normalise(pad, source - TACT_ABS, raw));
}

void pad_follow(struct pad *pad, struct report *report, uint32_t source, float value)
{
	if (!control_is_key(source)) {
		bool is_one_sided = pad->one_sided >> (source - TACT_ABS) & 1;

		if (is_one_sided != rests_at_one_end(pad->evdev, source - TACT_ABS))
			value = is_one_sided ? (value + 1) / 2 : 2 * value - 1;
	}
	set_source(pad, report, source, value);
}

void pad_rest(struct pad *pad)
{
	for (size_t i = 0; i < pad->count; i++)
		pad->bindings[i].value = 0;
}

void pad_release(struct pad *pad, struct report *report, uint32_t source)
{
	for (struct pad_binding *binding = pad->bindings; binding < pad->bindings + pad->count;
	     binding++) {
		if (binding->source != source || binding->value == 0)
			continue;
		binding->value = 0;
		report_binding(pad, report, binding);
	}
}

bool pads_map_alike(const struct pad *a, const struct pad *b)
{
	for (size_t i = 0; i < MIN(a->count, b->count); i++)
		if (memcmp(&a->bindings[i].entry, &b->bindings[i].entry,
			   sizeof(struct mapping_entry)) != 0)
			return false;
	return a->count == b->count;
}

static struct pad_binding *find_same(struct pad *pad, const struct pad_binding *other)
{
	for (struct pad_binding *binding = pad->bindings; binding < pad->bindings + pad->count;
	     binding++)
		if (binding->source == other->source &&
		    binding->entry.control == other->entry.control)
			return binding;
	return NULL;
}

void pad_remap(struct pad *pad, struct report *report, const struct mapping *mapping)
{
	struct pad old = *pad;

	pad_init(pad, old.evdev, mapping);
	for (struct pad_binding *was = old.bindings; was < old.bindings + old.count; was++) {
		struct pad_binding *kept = find_same(pad, was);

		if (kept) {
			kept->value = was->value;
		} else if (was->value != 0) {
			was->value = 0;
			report_binding(&old, report, was);
		}
	}
}

bool pad_maps(const struct pad *pad, uint32_t source)
{
	for (size_t i = 0; i < pad->count; i++)
		if (pad->bindings[i].source == source)
			return true;
	return false;
}
