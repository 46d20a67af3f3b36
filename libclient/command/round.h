/* Rounds a stick's level in commands, so that a steady thumb gives the same value every tick. */
#pragma once

#include <math.h>
#include <tact.h>

/*
 * Plain rounding would flicker for a thumb that rests between two steps. So the last value stays
 * until the stick is this many steps away from it.
 */
#define STEP_HYSTERESIS 0.75F

/* "last" is the slot's value in the command before. An action that is held never reads 0. */
static inline float round_level(float level, float last, bool held, uint32_t steps)
{
	float exact = level * (float)steps, step = roundf(last * (float)steps);

	if (!(fabsf(exact - step) <= STEP_HYSTERESIS))
		step = roundf(exact);
	if (step == 0)
		return held && level != 0 ? copysignf(1 / (float)steps, level) : 0;
	return step / (float)steps;
}
