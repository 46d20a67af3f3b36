#include "libclient/command/origins.h"

#include <math.h>

#include "common/util.h"

/* ---- A stick --------------------------------------------------------------------------------- */

#define DEAD_ZONE 0.15F

static float side_length(unsigned kind, unsigned axis, bool is_negative)
{
	bool is_inverted = kind & (axis ? STICK_SECOND_INVERTED : STICK_FIRST_INVERTED);
	bool is_longer = !(kind & STICK_EVEN) && is_negative != is_inverted;

	return (float)((kind & STICK_16_BITS ? INT16_MAX : INT8_MAX) + is_longer);
}

/* The engine's arithmetic, a step at a time so that no compiler rounds it otherwise. */
float stick_value(unsigned kind, const int32_t counts[2], unsigned axis)
{
	const float dead_zone = DEAD_ZONE, live_zone = 1 - dead_zone;
	float x = (float)counts[0] / side_length(kind, 0, counts[0] < 0);
	float y = (float)counts[1] / side_length(kind, 1, counts[1] < 0);
	double square = (double)x * x + (double)y * y;
	float length = (float)sqrt(square), value = axis ? y : x;

	if (kind & STICK_NO_DEAD_ZONE || length >= 1)
		return value;
	if (length <= dead_zone)
		return 0;

	float past = length - dead_zone, above = value * past, below = live_zone * length;

	return above / below;
}

bool stick_find_counts(unsigned kind, const float values[2], int32_t counts[2])
{
	double length = sqrt((double)values[0] * values[0] + (double)values[1] * values[1]);
	double stretch = 1;

	if (!(fabsf(values[0]) <= 1 && fabsf(values[1]) <= 1))
		return false;
	if (!(kind & STICK_NO_DEAD_ZONE) && length > 0 && length < 1)
		stretch = DEAD_ZONE / length + (1 - DEAD_ZONE);
	for (unsigned axis = 0; axis < 2; axis++)
		counts[axis] = (int32_t)lrint(values[axis] * stretch *
					      side_length(kind, axis, values[axis] < 0));
	return stick_value(kind, counts, 0) == values[0] &&
	       stick_value(kind, counts, 1) == values[1];
}

/* ---- A view ---------------------------------------------------------------------------------- */

#define ONE (INT64_C(1) << 31)
#define QUARTER_TURN (UINT32_C(1) << 30)
#define VIEW_TOLERANCE 1e-6F

/* In fixed point, since sin() differs among C libraries. */
static int64_t sine(uint32_t angle)
{
	/* The Taylor series of sin(x pi / 2), from the 15th power down. */
	static const int64_t terms[] = { 1,	   122,	      7728,	  344545,
					 10053990, 171138612, 1387197337, 3373259426 };
	int64_t rest = angle % QUARTER_TURN, sum = 0;
	int64_t x = 2 * (angle & QUARTER_TURN ? QUARTER_TURN - rest : rest), square = x * x / ONE;

	for (size_t i = 0; i < LENGTH(terms); i++)
		sum = terms[i] - sum * square / ONE;
	return (angle & 2 * QUARTER_TURN ? -sum : sum) * x / ONE;
}

/* By half the layout: the components of the yaw's axis, of the pitch's, and of the third. */
static const uint8_t view_axes[VIEW_LAYOUTS / 2][3] = { { 1, 0, 2 }, { 2, 0, 1 }, { 2, 1, 0 } };

static float product(int64_t a, int64_t b)
{
	return (float)(a * b) * 0x1p-62F;
}

void view_from_angles(unsigned layout, const uint32_t angles[2], float view[4])
{
	const uint8_t *axes = view_axes[layout / 2];
	int64_t yaw_sine = sine(angles[0]), yaw_cosine = sine(angles[0] + QUARTER_TURN);
	int64_t pitch_sine = sine(angles[1]), pitch_cosine = sine(angles[1] + QUARTER_TURN);

	view[axes[0]] = product(yaw_sine, pitch_cosine);
	view[axes[1]] = product(yaw_cosine, pitch_sine);
	view[axes[2]] = product(layout % 2 ? yaw_sine : -yaw_sine, pitch_sine);
	view[3] = product(yaw_cosine, pitch_cosine);
}

static uint32_t angle_of(double y, double x)
{
	return (uint32_t)llrint(atan2(y, x) * (ONE / M_PI));
}

bool view_find_angles(unsigned layout, const float view[4], uint32_t angles[2])
{
	const uint8_t *axes = view_axes[layout / 2];
	double yaw = view[axes[0]], pitch = view[axes[1]], real = view[3];
	double third = layout % 2 ? view[axes[2]] : -view[axes[2]];
	float made[4] = { 0 };

	if (!isfinite(yaw + pitch + real + third))
		return false;
	angles[0] = angle_of(yaw, real);
	angles[1] = angle_of(pitch * real + third * yaw, real * real + yaw * yaw);
	view_from_angles(layout, angles, made);
	for (size_t i = 0; i < 4; i++)
		if (fabsf(made[i] - view[i]) > VIEW_TOLERANCE)
			return false;
	return true;
}
