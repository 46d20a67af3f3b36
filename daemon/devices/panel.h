/* Follows the fingers on a touch panel that libinput does not read. No I/O. */
#pragma once

#include <libevdev/libevdev.h>

#include "daemon/devices/report.h"

#define PANEL_MAX_FINGERS 16

struct finger {
	int32_t id; /* the panel's own, or -1 if it gives none */
	uint32_t number; /* ours */
	float x, y;
};

struct fingers {
	struct finger list[PANEL_MAX_FINGERS];
	size_t count;
};

/* All zeros is untouched. */
struct panel {
	struct fingers down;
	uint32_t last_number;

	/* A slotless panel lists all its fingers in each report. */
	bool lists_fingers;
	bool listed; /* in this report */
	bool lifted; /* BTN_TOUCH came up in this report */
	struct fingers list;
	struct finger next;
	bool next_has_position, next_has_id, next_is_up;
};

/* A value of an absolute axis, from 0 to 1. */
float panel_position(const struct libevdev *evdev, uint32_t code, int32_t raw);

/* Takes each event of a report, and then reports what changed. evdev must be as of its end. */
void panel_take(struct panel *panel, const struct libevdev *evdev, const struct input_event *event);
void panel_report(struct panel *panel, const struct libevdev *evdev, struct report *report);
