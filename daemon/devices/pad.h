/* Turns a device's raw keys and axes into controls, under a mapping if it has one. No I/O. */
#pragma once

#include <libevdev/libevdev.h>

#include "daemon/devices/queue.h"
#include "daemon/gamepad/mapping.h"

struct pad_binding {
	struct mapping_entry entry;
	uint16_t source; /* a key, or TACT_ABS plus a code */
	bool aliased; /* one event carries both names, so the raw source needs none of its own */
	float value;
};

struct pad {
	const struct libevdev *evdev;
	struct pad_binding bindings[MAPPING_MAX_ENTRIES];
	size_t count;
	uint64_t one_sided; /* a bit for each axis that reads 0 to 1 */
};

/* Entries for controls that the device lacks are left out. An empty mapping will do. */
void pad_init(struct pad *pad, const struct libevdev *evdev, const struct mapping *mapping);

/* Changes to another mapping, and reports as at rest the controls that lose their source. */
void pad_remap(struct pad *pad, struct report *report, const struct mapping *mapping);

/* Reports a key's or an axis's new raw value. */
void pad_change(struct pad *pad, struct report *report, uint32_t source, int32_t raw);

/* Reports a control's value as a device with no mapping has already reported it. */
void pad_follow(struct pad *pad, struct report *report, uint32_t source, float value);

/* Counts every control as at rest, and reports nothing. */
void pad_rest(struct pad *pad);

/* Reports as at rest the controls that this source moves. */
void pad_release(struct pad *pad, struct report *report, uint32_t source);

bool pads_map_alike(const struct pad *a, const struct pad *b);
bool pad_maps(const struct pad *pad, uint32_t source);
