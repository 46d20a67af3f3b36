/* Linked into a copy of tactd, to make the allocation numbered in its environment fail. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/allocations.h"

static void report(void)
{
	if (allocation_count < failing_allocation)
		fputs("no allocation failed\n", stderr);
}

__attribute__((constructor)) static void choose(void)
{
	const char *number = getenv("FAILING_ALLOCATION");

	failing_allocation = number ? strtoul(number, NULL, 10) : 0;
	atexit(report);
}
