/* Setting an action's options by key. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <tact.h>

#include "libclient/map/file.h"
#include "tests/support/scratch.h"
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

#define OPTION_TEST(name) TEST_WITH(name, start, stop)

OPTION_TEST(dead_zone_of_the_struct_needs_no_flag_and_is_kept_when_left_out)
{
	tact_map_set_options(map, "Jump", &(struct tact_action_options){ .dead_zone = 0.25F });
	assert_int_equal(tact_map_options(map, "Jump").flags, TACT_ACTION_DEAD_ZONE);
	tact_map_set_options(map, "Jump", &(struct tact_action_options){ .hold_ms = 5 });
	assert_true(tact_map_option(map, "Jump", "dead_zone") == 0.25);
	assert_int_equal(tact_map_options(map, "Jump").flags, TACT_ACTION_DEAD_ZONE);
	tact_map_set_options(map, "Jump", &(struct tact_action_options){ TACT_ACTION_DEAD_ZONE });
	assert_true(tact_map_option(map, "Jump", "dead_zone") == 0);
}

OPTION_TEST(option_set_by_key_reads_back_by_key_and_in_the_struct)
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

OPTION_TEST(option_that_is_not_set_reads_its_default)
{
	assert_true(tact_map_option(map, "Jump", "tap_window_ms") == 300);
	assert_int_equal(tact_map_set_option(map, "Jump", "dead_zone", 0), 0);
	assert_true(tact_map_option(map, "Jump", "dead_zone") == 0);
	assert_int_equal(tact_map_clear_option(map, "Jump", "dead_zone"), 0);
	assert_true(isnan(tact_map_option(map, "Jump", "dead_zone")));
	assert_true(isnan(tact_map_option(map, "Fly", "taps")));
	assert_true(isnan(tact_map_option(map, "Jump", NULL)));
}

OPTION_TEST(bad_option_is_named_and_changes_nothing)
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

OPTION_TEST(word_in_a_file_may_have_capitals_and_spaces_round_it)
{
	const char *text =
		"{\"actions\": {\"Jump\": {\"bindings\": \"KEY_A\", \"opposed\": \" Last \"}}}";

	assert_int_equal(tact_map_load(map, scratch_write("word.json", text)), 0);
	assert_true(tact_map_option(map, "Jump", "opposed") == TACT_OPPOSED_LAST);
}

OPTION_TEST(bad_binding_or_mix_in_a_file_is_named_and_changes_nothing)
{
	static const char *const cases[][2] = {
		{ "\"KEY_A\", \"tap_ms\": 9, \"hold_ms\": 9",
		  "\"Jump\": tap_ms cannot go with hold_ms" },
		{ "\"KEY_A\", \"turbo_hz\": 9, \"repeat_hz\": 9",
		  "turbo_hz cannot go with repeat_hz" },
		{ "\"KEY_A*9/s\", \"toggle\": true", "\"Jump\": toggle needs presses" },
		{ "\"ABS_X\", \"dead_zone\": 0.6, \"outer_zone\": 0.4",
		  "must add up to less than 1" },
		{ "\"ABS_X\", \"outer_zone\": 0.9", "outer_zone must be from 0 to 0.5" },
		{ "\"KEY_A\", \"turbo_hz\": -1", "\"turbo_hz\" must be a number from 0.1 to 500" },
		{ "\"KEY_A\", \"opposed\": \"lats\"",
		  "opposed must be \"sum\", \"neutral\", \"last\"" },
		{ "\"KEY_A\", \"opposed\": \"last one\"", "opposed must be" },
		{ "\"KEY_A.POS\"", "KEY_A is not an absolute axis" },
		{ "\"ABS_X.UP\"", "the parts are .POS, .NEG, .FULL and .INV" },
		{ "\"ABS_X@46d\"", "\"46d\" is no model" },
		{ "\"REL_X*9/s\"", "a rate needs a control that can be held" },
		{ "\"REL_X, KEY_A\"", "give the held one a rate" },
	};
	char text[256];

	for (size_t i = 0; i < LENGTH(cases); i++) {
		snprintf(text, sizeof(text), "{\"actions\": {\"Jump\": {\"bindings\": %s}}}",
			 cases[i][0]);
		assert_true(tact_map_load(map, scratch_write("bad.json", text)) < 0);
		assert_contains(tact_map_error(map), cases[i][1]);
		assert_string_equal(tact_map_binding(map, "Jump", 0), "KEY_SPACE");
	}
	assert_int_equal(tact_map_set_option(map, "Jump", "toggle", true), 0);
	assert_int_equal(tact_map_define(map, "Jump", "REL_X"), -EINVAL);
}

OPTION_TEST(parts_models_and_rates_read_as_people_type_them)
{
	assert_int_equal(tact_map_define(map, "Look", " abs_x @ 46D:C266 . pos * 90 / S "), 0);
	assert_string_equal(tact_map_binding(map, "Look", 0), "ABS_X.POS@046d:c266*90/s");
	assert_string_equal(tact_map_conflict(map, "ABS_X", NULL), "Look");
	assert_string_equal(tact_map_conflict(map, "ABS_X.FULL@046d:c266", NULL), "Look");
	assert_null(tact_map_conflict(map, "ABS_X.NEG", NULL));
	assert_null(tact_map_conflict(map, "ABS_X@1234:5678", NULL));
}

OPTION_TEST(samples_of_version_3_load_and_are_written_back_the_same)
{
	const char *bindings = SOURCE_DIR "/tests/samples/bindings-3.json";
	const char *saved = SOURCE_DIR "/tests/samples/saved-bindings-3.json";
	char text[2048] = "";
	FILE *out = fmemopen(text, sizeof(text), "w");

	tact_map_reset(map);
	assert_int_equal(tact_map_load(map, bindings), 0);
	map_print(out, map);
	fclose(out);
	assert_string_equal(text, read_text(bindings));

	struct tact_map *changed = tact_map_copy(map);

	assert_int_equal(tact_map_load_changes(changed, saved), 0);
	assert_string_equal(tact_map_option_text(changed, "Zoom", "unless"), "Aim");
	assert_null(tact_map_option_text(changed, "Zoom", "when"));
	assert_int_equal(tact_map_save_changes(changed, map, scratch_path("saved-3.json")), 0);
	snprintf(text, sizeof(text), "%s", read_text(saved));
	assert_string_equal(read_text(scratch_path("saved-3.json")), text);
	tact_map_destroy(changed);
}

OPTION_TEST(samples_of_version_2_load_and_are_written_back_the_same)
{
	const char *bindings = SOURCE_DIR "/tests/samples/bindings-2.json";
	const char *saved = SOURCE_DIR "/tests/samples/saved-bindings-2.json";
	char text[2048] = "";
	FILE *out = fmemopen(text, sizeof(text), "w");

	tact_map_reset(map);
	assert_int_equal(tact_map_load(map, bindings), 0);
	map_print(out, map);
	fclose(out);
	assert_string_equal(strchr(text, ','), strchr(read_text(bindings), ','));

	struct tact_map *changed = tact_map_copy(map), *again = tact_map_copy(map);

	assert_int_equal(tact_map_load_changes(changed, saved), 0);
	assert_int_equal(tact_map_save_changes(changed, map, scratch_path("saved.json")), 0);
	assert_int_equal(tact_map_load_changes(again, scratch_path("saved.json")), 0);
	assert_true(tact_map_option(again, "Reload", "hold_ms") == 300);
	assert_true(tact_map_option(again, "Fire", "turbo_hz") == 0);
	assert_true(tact_map_option(again, "Look", "curve") == 1);
	assert_string_equal(tact_map_binding(again, "Look", 1), "PAD_RIGHT_X*90/s");
	tact_map_destroy(changed);
	tact_map_destroy(again);
}
