/* The devices that the engine knows, and the controls that are held on each. */
#pragma once

#include "engine/base/blocks.h"
#include "engine/model/axes.h"
#include "engine/model/drift.h"
#include "engine/model/press.h"
#include "protocol/event.h"

struct device {
	struct device_info info; /* its player is the one under the seat holder's claims */
	uint32_t usual_player;
	bool refused_force; /* a game sends one each frame, and is warned only of the first */
	struct drift drift;
	struct {
		bool are_set;
		uint32_t player, colour;
	} lights; /* written by lights.c */
	struct list presses; /* newest first */
	struct axes axes;
	struct xkb_keyboard *keyboard; /* where its keys go; other devices may share it */
	struct blocks input_state;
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
