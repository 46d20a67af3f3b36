/* What the encoder and the decoder agree on. docs/game/command-format.md has the layout. */
#pragma once

#include "common/util.h"

/* A command is written in the oldest version that can hold it. */
enum encoding_version {
	ENCODING_PLAIN = 1,
	ENCODING_PRESS_TIMES, /* adds a byte to each slot that has a press */
	ENCODING_WIDE, /* also adds the later parts of a wide command */
	ENCODING_VERSION = ENCODING_WIDE
};

#define WHEEL_STEPS 120.0F
#define MAX_WHEEL_STEPS (1 << 24)
#define WHEEL_AS_FLOAT 1

/* The second byte says which parts follow. */
enum part {
	PART_FLAGS = 1 << 0,
	PART_VIEW = 1 << 1,
	PART_ZERO_VIEW = 1 << 2, /* a zeroed command's, which is not the identity */
	PART_POSITION = 1 << 3,
	PART_MOTION = 1 << 4,
	PART_WHEEL = 1 << 5,
	PART_HWHEEL = 1 << 6,
	PART_UNUSED = 1 << 7,
};

/* Where each field lies in a slot's 16-bit head. The index is below SHIFT_HELD. */
enum head_shift {
	SHIFT_HELD = 5,
	SHIFT_VALUE = 6,
	SHIFT_DOWN = 8,
	SHIFT_PRESSES = 10,
	SHIFT_RELEASES = 12,
	SHIFT_CANCELS = 14,
};

enum value_mode { VALUE_ZERO, VALUE_ONE, VALUE_MINUS_ONE, VALUE_FLOAT };
enum down_mode { DOWN_NONE, DOWN_ALL, DOWN_PART };

/* A count from this on is a varint after the head. */
#define LONG_COUNT 3U

/*
 * An ambiguous slot has no presses or cancels. To say that it is a delta, its 0 presses are written
 * as a varint, and for a level its 0 cancels. A decoder that predates this reads the same zeros.
 */
#define SHIFT_DELTA_MARK SHIFT_PRESSES
#define SHIFT_LEVEL_MARK SHIFT_CANCELS

static inline uint32_t float_bits(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits;
}
