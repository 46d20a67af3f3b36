/* The devices that the engine knows, and the controls that are held on each. */
#pragma once

#include "engine/model/drift.h"
#include "engine/model/keymap.h"
#include "engine/model/press.h"
#include "protocol/event.h"

/* Where one of a device's axes is, also at zero, and where it last rested. */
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
	uint8_t sectors[2][4]; /* with four ways and with eight, where each stick last pointed */
};

/* Takes an EVENT_CONTROL. Gives its axis, or NULL if it has none or memory runs out. */
const struct axis *axes_note(struct axes *axes, const struct event *event, uint64_t now_us);

/* Where the axis last stayed for a while, before the event that is being handled. */
float axes_rest(const struct axes *axes, uint16_t control, uint64_t now_us);

/* Takes every axis to be at rest where it is now. */
void axes_settle(struct axes *axes);

/* A mouse's movement within a short time, or where an absolute pointer was at its start. */
struct travel_window {
	uint64_t until_us;
	float x, y;
};

struct wheel {
	float gathered_v120; /* toward the next notch */
	float swallowed_v120; /* of the notch that ended idleness, and when that began */
	uint64_t swallowed_us;
};

/* A character that is being typed by its number. All zeros has no digit yet. */
struct alt_code {
	uint32_t digits, number;
	bool has_leading_zero;
};

struct scanner {
	struct control_set down;
	struct alt_code alt_code;
	struct scan *scan; /* NULL between scans */
};

struct device {
	uint64_t motion_traced_us; /* when a tracer was last told where its motion goes */
	struct device_info info; /* its player is the one under the seat holder's claims */
	uint32_t usual_player;
	struct list presses; /* newest first */
	struct axes axes;

	/* Written by input/. */
	struct xkb_keyboard *keyboard; /* where its keys go; other devices may share it */
	struct xkb_keyboard own_keyboard; /* for DEVICE_OWN_MODIFIERS */
	struct press *repeating;
	uint64_t repeat_us;
	struct travel_window travel;
	struct wheel wheel, hwheel;
	struct scanner scanner;
	struct drift drift;

	/* Written by feedback.c. */
	bool refused_force; /* a game sends one each frame, and is warned only of the first */
	struct {
		bool are_set;
		uint32_t player, colour;
	} lights;
};

/* All zeros is empty. */
struct device_table {
	struct device *items[TACT_MAX_DEVICES]; /* in order of id */
	size_t count;
	bool lost_one; /* a device was left out for want of memory */
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the last argument names a variable to declare
#define FOR_EACH_PRESS_OF(device, each) LIST_FOR_EACH(struct press, each, &(device)->presses, link)

struct device *device_find(const struct device_table *table, uint32_t id);

/* The table must have room, and no device with this id. NULL if memory runs out. */
struct device *device_create(struct device_table *table, uint32_t id);

/* A key for a new device: one that it is likely to get again, and that no other has. */
uint32_t device_choose_key(const struct device_table *table, const struct device_info *info);

/* Nothing may be held on it. */
void device_destroy(struct device_table *table, struct device *device);

/* Goes by the press's first name, not by its alias. */
struct press *device_find_press(const struct device *device, uint32_t control);

static inline uint32_t device_player(const struct device *device)
{
	return device->info.public.player;
}

/* Its vendor and product, as a binding names them. */
static inline uint32_t device_model(const struct device *device)
{
	return (uint32_t)device->info.public.vendor << 16 | device->info.public.product;
}

/* Whether it is a pad whose touchpad moves the pointer. The click is then BTN_LEFT too. */
static inline bool device_has_pointing_touchpad(const struct device *device)
{
	return device->info.public.flags & TACT_DEVICE_HAS_TOUCHPAD &&
	       !(device->info.options & DEVICE_STILL_POINTER);
}

static inline bool device_is_text_only(const struct device *device)
{
	return device->info.options & DEVICE_TEXT_ONLY;
}
