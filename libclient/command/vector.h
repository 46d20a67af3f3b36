#pragma once

#include <math.h>
#include <tact.h>

/* The same direction, shortened to length 1 if it is longer. */
static inline struct tact_vector vector_limit(float x, float y)
{
	double length = sqrt((double)x * x + (double)y * y);

	if (length <= 1)
		return (struct tact_vector){ x, y };
	/* The margin keeps rounding from pushing a diagonal past 1. */
	length *= x != 0 && y != 0 ? 1.0000001 : 1;
	return (struct tact_vector){ (float)(x / length), (float)(y / length) };
}
