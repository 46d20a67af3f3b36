/*
 * Makes each press, and each gap between two presses of a control, last long enough for a program
 * that looks once a frame. It does no I/O and reads no clock.
 *
 *   in    _|-|_|-|______________
 *   out   _|----|____|----|_____
 *
 * Buttons keep their order, so one may wait for another. Each axis waits only for itself. Movement
 * waits only for an earlier press, which would otherwise land in the wrong place.
 */
#pragma once

#include "protocol/control.h"

/* With this many waiting, the oldest goes at once. */
#define MAX_WAITING_STEPS 8192

enum step_type {
	STEP_BUTTON, /* value is 0 or 1; a finger's press also has x and y */
	STEP_AXIS, /* one of a pad's; value is from -1 to 1 */
	STEP_DELTA,
	STEP_POSITION, /* x and y */
	STEP_REPEAT,
};

/* One change of one control of a virtual device. */
struct step {
	uint16_t type; /* enum step_type */
	uint16_t control;
	float value, x, y;
	bool is_cancel; /* a finger's lift that must not click */
	/* The stretcher fills these in. */
	int8_t side; /* 1 or -1 while the control counts as down, else 0 */
	bool is_edge; /* it changes the side */
};

struct control_timing {
	uint64_t changed_us;
	int8_t side, side_before; /* as given out */
	int8_t queued_side;
};

/* All zeros but least_us is an empty one. */
struct stretcher {
	uint64_t least_us;
	struct step *steps;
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

/* Returns false if memory runs out. */
bool stretcher_add(struct stretcher *stretcher, struct step step);

/* Takes the next step that is due. If there is none, it lowers wake_us to when there will be. */
bool stretcher_take(struct stretcher *stretcher, uint64_t now_us, struct step *step,
		    uint64_t *wake_us);

/* Says when an edge that was taken really went out. Its press or gap counts from then. */
void stretcher_note_sent(struct stretcher *stretcher, const struct step *edge, uint64_t sent_us);

/* Drops what is waiting, and counts every control as up from now on. */
void stretcher_clear(struct stretcher *stretcher, uint64_t now_us);

void stretcher_finish(struct stretcher *stretcher);
