/* Where each of a device's axes is, also at zero, and where it last rested. */
#pragma once

#include "protocol/event.h"

struct axis {
	uint16_t control, alias;
	bool alias_is_negative;
	float value, rest;
	uint64_t changed_us;
};

/* All zeros has none. An axis is known from its first event on. */
struct axes {
	struct axis *items;
	size_t count, capacity;
	bool has_parts; /* some of them may have presses for their parts */
};

/* Takes an EVENT_CONTROL. Gives its axis, or NULL if it has none or memory runs out. */
const struct axis *axes_note(struct axes *axes, const struct event *event, uint64_t now_us);

/* Where the axis last stayed for a while, before the event that is being handled. */
float axes_rest(const struct axes *axes, uint16_t control, uint64_t now_us);

/* Takes every axis to be at rest where it is now. */
void axes_settle(struct axes *axes);

void axes_finish(struct axes *axes);
