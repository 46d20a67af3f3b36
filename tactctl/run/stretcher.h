/*
 * The changes that wait for one virtual device. Each press, and each gap between two presses of a
 * control, lasts until the program has read it and for a least time, so that a program that looks
 * once a frame sees it. It does no I/O and reads no clock.
 *
 *   in     _|-|_|-|________________
 *   read   ______^_______^_______^_
 *   out    _|-----|_______|-------|
 *
 * Buttons and a stick's flicks keep their order, except that none waits behind another real device's
 * backlog. Movement waits for a click, which would otherwise land in the wrong place.
 */
#pragma once

#include "protocol/control.h"

/* With this many waiting, the oldest goes at once, and further text is refused. */
#define MAX_WAITING_CHANGES 8192

enum change_type {
	CHANGE_BUTTON, /* value is 1 or 0; a finger's press also has x and y */
	CHANGE_AXIS, /* value is from -1 to 1, and it is down from half way */
	CHANGE_RAW_AXIS, /* value is in the device's own units, and never waits */
	CHANGE_DELTA,
	CHANGE_POSITION, /* x and y */
	CHANGE_REPEAT,
	CHANGE_TEXT, /* nothing is pressed from when it is taken until is_typing is cleared */
};

struct change {
	uint16_t type; /* enum change_type */
	uint16_t control;
	float value, x, y;
	bool is_cancel; /* a finger's lift that must not click */
	uint32_t source; /* the real device. A button is down while any source holds it. */
	uint64_t time_us;
	char *text; /* to free() */
	/* The stretcher fills these in. */
	uint64_t paced_us; /* when it would go out to a program that read at once */
	int8_t side; /* 1 or -1 while the control counts as down, else 0 */
	bool is_edge; /* it changes the side */
};

struct control_timing {
	uint64_t changed_us;
	uint64_t mark; /* the count of events that were written, once its last edge was */
	uint16_t holders;
	int8_t side, side_before; /* as given out */
	int8_t queued_side;
};

/* All zeros but least_us is an empty one. */
struct stretcher {
	uint64_t least_us;
	uint64_t read_mark; /* how many events the program has read; the owner sets it */
	bool is_typing;
	bool awaits_read; /* the last call of stretcher_take() left something for want of a read */
	struct change *changes;
	size_t count, capacity;
	struct control_timing controls[FIRST_PART];
};

/*
 * The most presses a second that never pile up. A press or a gap counts from its write, which comes
 * a little after it is due, so a tenth of the time is left spare.
 */
static inline double stretcher_most_hz(uint32_t least_ms)
{
	return 0.9 * 1000 / (2.0 * (least_ms ? least_ms : 1));
}

static inline bool stretcher_is_flooded(const struct stretcher *stretcher)
{
	return stretcher->count > MAX_WAITING_CHANGES;
}

/* Takes the change's text. Returns false if there is no room for it. */
bool stretcher_add(struct stretcher *stretcher, struct change change);

/* Whether a change from this source is waiting: any, or with a control, a press of that. */
bool stretcher_has(const struct stretcher *stretcher, uint32_t source, uint16_t control);

/* Takes the next change that is due. If there is none, it lowers wake_us to when there will be. */
bool stretcher_take(struct stretcher *stretcher, uint64_t now_us, struct change *change,
		    uint64_t *wake_us);

/* Says when an edge that was taken really went out. Its press or gap counts from then. */
void stretcher_note_sent(struct stretcher *stretcher, uint16_t control, uint64_t sent_us,
			 uint64_t mark);

/* Counts a control as up from now on, though it is held. What waits is left as it is. */
void stretcher_lift(struct stretcher *stretcher, uint16_t control, uint64_t now_us);

/* Drops what is waiting. Every source must have let go, and every control have been lifted. */
void stretcher_clear(struct stretcher *stretcher);

void stretcher_finish(struct stretcher *stretcher);
