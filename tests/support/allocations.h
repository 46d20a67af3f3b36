/*
 * Counts and fails the allocations of tact's own code. A program that includes this must depend on
 * "allocations" in meson, which has the linker send those calls here.
 */
#pragma once

#include <stddef.h>

extern _Atomic size_t allocation_count;

/* The allocation that brings the count to this fails. 0: none does. */
extern size_t failing_allocation;
