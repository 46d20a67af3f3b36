/*
 * The few integers that a command's floats usually come from, and that a packet sends in their
 * place. The calls that make floats are part of the stored format: they must never change, and give
 * the same bits on every machine. The calls that search may guess as they like.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* ---- A stick --------------------------------------------------------------------------------- */

enum stick_kind {
	STICK_16_BITS = 1 << 0, /* else 8 */
	STICK_NO_DEAD_ZONE = 1 << 1, /* else the default one */
	STICK_FIRST_INVERTED = 1 << 2, /* its longer side, of 128 or 32768, is the positive one */
	STICK_SECOND_INVERTED = 1 << 3,
	STICK_EVEN = 1 << 4, /* neither side is longer, as in SDL */
};

#define STICK_KIND_BITS 5

/* The value of one axis, for the hardware's counts from the centre. */
float stick_value(unsigned kind, const int32_t counts[2], unsigned axis);

/* Returns whether any counts give exactly these values. */
bool stick_find_counts(unsigned kind, const float values[2], int32_t counts[2]);

/* ---- A view that has a yaw and a pitch, and no roll ------------------------------------------ */

/* Yaw about Y and pitch about X, or Z and X, or Z and Y, each multiplied in either order. */
#define VIEW_LAYOUTS 6

/* The angles are half the yaw and half the pitch, and 2^32 is a full turn. */
void view_from_angles(unsigned layout, const uint32_t angles[2], float view[4]);

/* Returns whether any angles give nearly this view. */
bool view_find_angles(unsigned layout, const float view[4], uint32_t angles[2]);
