/* cmocka, with the headers that it needs first, and the assertions that it lacks. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/util.h"

#define TEST(name) static void name(UNUSED void **state)

#define assert_contains(text, part)                                            \
	do {                                                                   \
		const char *whole_ = (text);                                   \
                                                                               \
		if (!whole_ || !strstr(whole_, part))                          \
			assert_string_equal(whole_ ? whole_ : "(null)", part); \
	} while (0)
