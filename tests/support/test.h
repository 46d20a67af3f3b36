/*
 * cmocka, with the assertions that it lacks and with tests that register themselves. main.c runs
 * them in the order of their lines.
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/util.h"

void test_register(int line, const struct CMUnitTest *cases, size_t count);
void test_register_group(CMFixtureFunction set_up, CMFixtureFunction tear_down);

#define CASE(name, suffix, set_up, tear_down, state) \
	((struct CMUnitTest){ #name suffix, name, set_up, tear_down, (void *)(state) })

/* Opens the body of a test, which runs once for each CASE() that follows its name. */
#define DEFINE_TEST(name, ...)                                         \
	static void name(void **state);                                \
	__attribute__((constructor)) static void register_##name(void) \
	{                                                              \
		const struct CMUnitTest cases[] = { __VA_ARGS__ };     \
                                                                       \
		test_register(__LINE__, cases, LENGTH(cases));         \
	}                                                              \
	static void name(UNUSED void **state)

#define TEST_WITH(name, set_up, tear_down) \
	DEFINE_TEST(name, CASE(name, "", set_up, tear_down, NULL))
#define TEST(name) TEST_WITH(name, NULL, NULL)

/* What runs once before the file's first test, and once after its last. */
#define AROUND_ALL_TESTS(set_up, tear_down)                           \
	__attribute__((constructor)) static void register_group(void) \
	{                                                             \
		test_register_group(set_up, tear_down);               \
	}

#define assert_contains(text, part)                                            \
	do {                                                                   \
		const char *whole_ = (text);                                   \
                                                                               \
		if (!whole_ || !strstr(whole_, part))                          \
			assert_string_equal(whole_ ? whole_ : "(null)", part); \
	} while (0)
