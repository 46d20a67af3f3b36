/* Rectangles of a touch panel that are buttons. A finger that lands in one is that button until it lifts. */
#pragma once

#include "daemon/config/settings.h"

/* All zeros has no zone and no finger. */
struct zones {
	struct zone_list list;
	struct {
		uint32_t number; /* the panel's own */
		uint16_t control;
	} fingers[TACT_MAX_CONTACTS];
	size_t finger_count;
};

/*
 * Takes each of a panel's events, and turns a touch in a zone into that of its button. Returns true if
 * nothing is left of the event. "matrix" is the panel's rotation and calibration.
 */
bool zones_divert(struct zones *zones, const float matrix[6], struct event *event);
