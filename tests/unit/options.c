/* Setting an action's options by key. */
#include <errno.h>
#include <math.h>
#include <tact.h>

#include "tests/support/test.h"

static struct tact_map *map;

static int start(UNUSED void **state)
{
	map = tact_map_create();
	return tact_map_define(map, "Jump", "KEY_SPACE");
}

static int stop(UNUSED void **state)
{
	tact_map_destroy(map);
	return 0;
}

TEST(option_set_by_key_reads_back_by_key_and_in_the_struct)
{
	assert_int_equal(tact_map_set_option(map, "Jump", "hold_ms", 400), 0);
	assert_int_equal(tact_map_set_option(map, "Jump", "dead_zone", 0.95), 0);
	assert_int_equal(tact_map_set_option(map, "Jump", "axial", true), 0);
	assert_true(tact_map_option(map, "Jump", "hold_ms") == 400);

	struct tact_action_options options = tact_map_options(map, "Jump");

	assert_int_equal(options.hold_ms, 400);
	assert_true(options.dead_zone == 0.95F);
	assert_int_equal(options.flags, TACT_ACTION_AXIAL | TACT_ACTION_DEAD_ZONE);
}

TEST(option_that_is_not_set_reads_its_default)
{
	assert_true(tact_map_option(map, "Jump", "tap_window_ms") == 300);
	assert_int_equal(tact_map_set_option(map, "Jump", "dead_zone", 0), 0);
	assert_true(tact_map_option(map, "Jump", "dead_zone") == 0);
	assert_int_equal(tact_map_clear_option(map, "Jump", "dead_zone"), 0);
	assert_true(isnan(tact_map_option(map, "Jump", "dead_zone")));
	assert_true(isnan(tact_map_option(map, "Fly", "taps")));
	assert_true(isnan(tact_map_option(map, "Jump", NULL)));
}

TEST(bad_option_is_named_and_changes_nothing)
{
	static const struct {
		const char *action, *key;
		double value;
		int error;
		const char *message;
	} cases[] = {
		{ "Fly", "taps", 2, -ENOENT, "the action \"Fly\" is not defined" },
		{ "Jump", "hold", 2, -EINVAL,
		  "unknown option \"hold\"; did you mean \"hold_ms\"?" },
		{ "Jump", NULL, 2, -EINVAL, "unknown option \"\"" },
		{ "Jump", "taps", 9, -ERANGE, "action \"Jump\": taps is limited to 8" },
		{ "Jump", "taps", 2.5, -ERANGE, "taps must be a whole number from 0 to 8" },
		{ "Jump", "taps", -1, -ERANGE, "taps must be a whole number from 0 to 8" },
		{ "Jump", "dead_zone", NAN, -ERANGE, "dead_zone must be from 0 to 0.95" },
		{ "Jump", "dead_zone", 1e300, -ERANGE, "dead_zone must be from 0 to 0.95" },
		{ "Jump", "axial", 2, -ERANGE, "axial must be 0 or 1" },
	};

	assert_int_equal(tact_map_set_option(map, "Jump", "taps", 3), 0);
	for (size_t i = 0; i < LENGTH(cases); i++) {
		assert_int_equal(
			tact_map_set_option(map, cases[i].action, cases[i].key, cases[i].value),
			cases[i].error);
		assert_contains(tact_map_error(map), cases[i].message);
	}
	assert_true(tact_map_option(map, "Jump", "taps") == 3);
	assert_int_equal(tact_map_options(map, "Jump").flags, 0);
}

#define test(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		test(option_set_by_key_reads_back_by_key_and_in_the_struct),
		test(option_that_is_not_set_reads_its_default),
		test(bad_option_is_named_and_changes_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
