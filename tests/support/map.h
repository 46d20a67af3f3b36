/* A fresh map for each test. */
#pragma once

#include <tact.h>

#include "tests/support/test.h"

static inline int create_map(void **state)
{
	*state = tact_map_create();
	return !*state;
}

static inline int destroy_map(void **state)
{
	tact_map_destroy(*state);
	return 0;
}

#define MAP_TEST(name) TEST_WITH(name, create_map, destroy_map)
