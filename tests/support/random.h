/* A seeded generator (SplitMix64) that gives the same numbers on every machine. */
#pragma once

#include <stdint.h>

static inline uint32_t random_below(uint64_t *state, uint32_t limit)
{
	uint64_t mixed = *state += 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
	return (uint32_t)((mixed ^ mixed >> 31) % limit);
}
