/* What happened over a stretch of time, and how two stretches fold into one without loss. */
#pragma once

#include <stdalign.h>
#include <tact.h>

#include "common/util.h"

enum change_flag {
	CHANGE_HELD = 1 << 0,
	CHANGE_REPORTED = 1 << 1, /* held by a press that was counted, so a release is owed */
	CHANGE_TOUCHED = 1 << 2, /* something happened, so the times below mean something */
	CHANGE_NEGATIVE = 1 << 3, /* the last of its presses was in that direction */
};

struct action_change {
	alignas(8) uint64_t first_us;
	uint64_t last_us;
	uint64_t down_us; /* up to last_us */
	double delta; /* of a relative action */
	float value; /* of any other, at the end */
	float peak; /* the value furthest from zero */
	uint32_t presses, releases, cancels;
	uint32_t device; /* of the last press */
	uint16_t flags; /* enum change_flag */
	uint16_t repeats;
	uint32_t press_age_us; /* from the first press to last_us */
};

struct pointer_change {
	float x, y;
	int32_t dx, dy;
	int32_t wheel_v120, hwheel_v120;
};

/* A frame or a tick. */
struct window {
	uint64_t start_us, end_us;
};

static inline void fold_add_repeats(struct action_change *change, uint32_t repeats)
{
	change->repeats = (uint16_t)MIN(change->repeats + repeats, UINT16_MAX);
}

static inline void fold_age_press(struct action_change *change, uint64_t elapsed_us)
{
	change->press_age_us += (uint32_t)MIN(elapsed_us, UINT32_MAX - change->press_age_us);
}

/* Whether it has a delta and its times, and nothing else. */
static inline bool fold_is_motion(const struct action_change *change)
{
	static const struct action_change motion = { .flags = CHANGE_TOUCHED };
	size_t start = offsetof(struct action_change, value);

	return !change->down_us &&
	       memcmp((const char *)change + start, (const char *)&motion + start,
		      sizeof(motion) - start) == 0;
}

/* "start_us" is the start of the window that "into" covers. */
void fold_action(struct action_change *into, const struct action_change *next, uint64_t start_us);

/* The change that is only a delta. */
static inline struct action_change fold_motion(double delta, uint64_t time_us)
{
	return (struct action_change){ time_us, time_us, .delta = delta, .flags = CHANGE_TOUCHED };
}

/* The same as folding such a change, but false, with nothing done, if "into" has been down. */
static inline bool fold_delta(struct action_change *into, double delta, uint64_t time_us)
{
	if (UNLIKELY(into->presses || into->flags & (CHANGE_HELD | CHANGE_REPORTED)))
		return false;
	into->first_us = into->flags ? into->first_us : time_us;
	into->last_us = time_us;
	into->delta += delta;
	into->value = 0;
	into->flags = CHANGE_TOUCHED;
	return true;
}

/* Actions share the bits of a mask, so that a window need not look at those that have not changed. */
static inline uint64_t fold_bit(size_t action)
{
	return UINT64_C(1) << action % 64;
}

/* Edges alternate, so the counts and the end tell whether a release was owed at the start. */
static inline bool fold_began_reported(const struct action_change *change)
{
	return change->releases + !!(change->flags & CHANGE_REPORTED) > change->presses;
}

/* Forgets presses and deltas. Only a release that answers a press from before them stays. */
void fold_drop_edges(struct action_change *change);

/* Whether a tap within the window reads as held. */
static inline bool fold_is_stretched(const struct action_change *change, bool stretch)
{
	return stretch && change->presses && change->releases && !change->cancels &&
	       !(change->flags & CHANGE_HELD);
}

/* Starts the next window: what is held carries over, and so does a stretched tap's release. */
static inline void fold_restart(struct action_change *change, bool stretch)
{
	*change = (struct action_change){
		.value = change->value,
		.releases = fold_is_stretched(change, stretch),
		.flags = change->flags & (CHANGE_HELD | CHANGE_REPORTED),
	};
}

/* Restarts the changes in a mask. Returns the mask of those that carry a release over. */
static inline uint64_t fold_restart_all(struct action_change *changes, size_t count, uint64_t mask,
					bool stretch)
{
	uint64_t carried = 0;

	for (; mask; mask &= mask - 1) {
		for (size_t i = (size_t)__builtin_ctzll(mask); i < count; i += 64) {
			fold_restart(&changes[i], stretch);
			carried |= changes[i].releases ? fold_bit(i) : 0;
		}
	}
	return carried;
}

uint64_t fold_down_us(const struct action_change *change, struct window window);
struct tact_action_state fold_read(const struct action_change *change, bool stretch,
				   struct window window);

static inline void fold_pointer(struct pointer_change *into, const struct pointer_change *next)
{
	into->x = next->x;
	into->y = next->y;
	add_saturating(&into->dx, next->dx);
	add_saturating(&into->dy, next->dy);
	add_saturating(&into->wheel_v120, next->wheel_v120);
	add_saturating(&into->hwheel_v120, next->hwheel_v120);
}

static inline void fold_restart_pointer(struct pointer_change *change)
{
	*change = (struct pointer_change){ .x = change->x, .y = change->y };
}

struct tact_pointer fold_read_pointer(const struct pointer_change *change);
