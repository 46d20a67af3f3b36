#include "tests/support/map.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

static int define_numbered(struct tact_map *map, int number, const char *bindings)
{
	char name[16];

	snprintf(name, sizeof(name), "%d", number);
	return tact_map_define(map, name, bindings);
}

MAP_TEST(new_or_reset_map_holds_only_the_click)
{
	struct tact_map *map = *state;
	uint32_t fingerprint = tact_map_fingerprint(map);

	for (int round = 0; round < 2; round++) {
		assert_string_equal(tact_map_action(map, 0), TACT_UI_CLICK);
		assert_null(tact_map_action(map, 1));
		assert_int_equal(tact_map_slot(map, TACT_UI_CLICK), 0);
		assert_int_equal(tact_map_slot(map, "7"), -ENOENT);
		assert_string_equal(tact_map_binding(map, TACT_UI_CLICK, 0), "BTN_LEFT");
		assert_int_equal(tact_map_fingerprint(map), fingerprint);
		assert_int_equal(tact_map_clear_bindings(map, TACT_UI_CLICK), 0);
		for (int i = 0; i < 100; i++)
			assert_int_equal(define_numbered(map, i, "KEY_A"), 0);
		tact_map_reset(map);
	}
}

MAP_TEST(actions_keep_their_slots_and_list_in_name_order)
{
	struct tact_map *map = *state;

	tact_map_define(map, "Zoom", "KEY_Z");
	tact_map_add_binding(map, "Aim", "BTN_RIGHT");
	tact_map_define(map, "Zoom", "KEY_X, -KEY_C,");
	assert_int_equal(tact_map_slot(map, "Zoom"), 1);
	assert_int_equal(tact_map_slot(map, "Aim"), 2);
	assert_int_equal(tact_map_slot(map, "aim"), -ENOENT);
	assert_string_equal(tact_map_action(map, 0), "Aim");
	assert_string_equal(tact_map_action(map, 2), "Zoom");
	assert_string_equal(tact_map_binding(map, "Zoom", 1), "-KEY_C");
	assert_null(tact_map_binding(map, "Zoom", 2));
}

MAP_TEST(names_that_differ_in_one_byte_or_in_length_are_distinct)
{
	for (int pass = 0; pass < 2; pass++) {
		int slot = 1;

		for (size_t length = 1; length <= 40; length++) {
			for (size_t odd = 0; odd <= length; odd++) {
				char name[42] = "";

				memset(name, 'a', length);
				name[odd] = odd < length ? 'b' : '\0';
				if (pass == 0)
					assert_int_equal(tact_map_define(*state, name, "KEY_A"), 0);
				assert_int_equal(tact_map_slot(*state, name), slot++);
			}
		}
	}
	assert_int_equal(tact_map_slot(*state, ""), -ENOENT);
}

MAP_TEST(one_binding_is_replaced_added_or_removed)
{
	struct tact_map *map = *state;

	tact_map_define(map, "Jump", "KEY_A, KEY_B");
	assert_int_equal(tact_map_set_binding(map, "Jump", 1, "KEY_C"), 0);
	assert_int_equal(tact_map_set_binding(map, "Jump", 2, tact_map_binding(map, "Jump", 0)), 0);
	assert_int_equal(tact_map_set_binding(map, "Jump", 0, NULL), 0);
	assert_string_equal(tact_map_binding(map, "Jump", 0), "KEY_C");
	assert_string_equal(tact_map_binding(map, "Jump", 1), "KEY_A");
	assert_int_equal(tact_map_set_binding(map, "Jump", 3, "KEY_C"), -ERANGE);
	assert_int_equal(tact_map_set_binding(map, "Jump", 2, NULL), -ERANGE);
	assert_int_equal(tact_map_set_binding(map, "Fly", 0, "KEY_C"), -ENOENT);
	assert_int_equal(tact_map_clear_bindings(map, "Jump"), 0);
	assert_null(tact_map_binding(map, "Jump", 0));
	assert_int_equal(tact_map_slot(map, "Jump"), 1);
}

MAP_TEST(mixing_relative_and_absolute_is_refused)
{
	struct tact_map *map = *state;

	assert_int_equal(tact_map_define(map, "Look", "REL_X, KEY_A"), -EINVAL);
	assert_contains(tact_map_error(map), "\"Look\": cannot mix relative and absolute");
	assert_int_equal(tact_map_define(map, "Look", "BTN_RIGHT+REL_X, REL_DIAL"), 0);
	assert_int_equal(tact_map_add_binding(map, "Look", "PAD_RIGHT_X"), -EINVAL);
	assert_int_equal(tact_map_define(map, "Next", "WHEEL_UP, KEY_E"), 0);
}

MAP_TEST(only_an_action_bound_to_deltas_is_relative)
{
	tact_map_define(*state, "Look", "BTN_RIGHT+REL_X");
	tact_map_define(*state, "Next", "WHEEL_UP");
	assert_true(tact_map_relative(*state, "Look"));
	assert_false(tact_map_relative(*state, "Next"));
	assert_false(tact_map_relative(*state, "Undefined"));
	tact_map_clear_bindings(*state, "Look");
	assert_false(tact_map_relative(*state, "Look"));
}

MAP_TEST(failed_call_changes_nothing)
{
	struct tact_map *map = *state;
	struct tact_action_options options = { .hold_ms = 5, .dead_zone = NAN };

	tact_map_define(map, "Jump", "KEY_SPACE");
	assert_int_equal(tact_map_define(map, "Jump", "KEY_A, KEY_NOPE"), -EINVAL);
	assert_int_equal(tact_map_define(map, "Fly", "REL_X*0,5"), -EINVAL);
	assert_contains(tact_map_error(map), "decimal point");
	assert_int_equal(tact_map_define(map, "Bad\n", "KEY_A"), -EINVAL);
	assert_int_equal(tact_map_define(map, NULL, "KEY_A"), -EINVAL);
	assert_int_equal(tact_map_set_options(map, "Jump", &options), -ERANGE);
	assert_string_equal(tact_map_binding(map, "Jump", 0), "KEY_SPACE");
	assert_int_equal(tact_map_options(map, "Jump").hold_ms, 0);
	assert_null(tact_map_action(map, 2));
}

MAP_TEST(limits_are_reached_and_then_named)
{
	struct tact_map *map = *state;
	char name[TACT_MAX_NAME + 2] = "";

	memset(name, 'a', TACT_MAX_NAME + 1);
	assert_int_equal(tact_map_define(map, name, ""), -ENAMETOOLONG);
	assert_int_equal(tact_map_define(map, name + 1, "KEY_A, KEY_B, KEY_C, KEY_D"), 0);
	for (int i = 2; i < TACT_MAX_ACTIONS; i++)
		assert_int_equal(define_numbered(map, i, "KEY_A, KEY_B, KEY_C, KEY_D"), 0);
	assert_int_equal(tact_map_define(map, "One more", ""), -E2BIG);
	assert_contains(tact_map_error(map), "1024 actions");
	assert_int_equal(tact_map_define(map, TACT_UI_CLICK, "KEY_A, KEY_B, KEY_C, KEY_D"), 0);
	assert_int_equal(tact_map_add_binding(map, TACT_UI_CLICK, "KEY_E"), -E2BIG);
	assert_contains(tact_map_error(map), "4096 bindings");
}

MAP_TEST(fingerprint_covers_slots_and_not_bindings)
{
	struct tact_map *map = *state;

	for (int i = 1; i < TACT_SLOTS; i++) {
		uint32_t before = tact_map_fingerprint(map);

		define_numbered(map, i, "KEY_A");
		assert_int_not_equal(tact_map_fingerprint(map), before);
	}

	struct tact_map *copy = tact_map_copy(map);

	define_numbered(copy, 1, "KEY_B");
	define_numbered(copy, TACT_SLOTS, "KEY_B");
	assert_int_equal(tact_map_fingerprint(copy), tact_map_fingerprint(map));
	assert_string_equal(tact_map_binding(map, "1", 0), "KEY_A");
	tact_map_destroy(copy);
}

MAP_TEST(conflicts_are_the_actions_with_the_same_chord)
{
	struct tact_map *map = *state;

	tact_map_define(map, "Save", "KEY_LEFTCTRL+KEY_S, PAD_BACK+PAD_START");
	tact_map_define(map, "Move", "-KEY_S");
	tact_map_define(map, "Crouch", "KEY_S");
	tact_map_define(map, "Next", "WHEEL_UP");
	tact_map_define(map, "Zoom", "REL_WHEEL");
	assert_string_equal(tact_map_conflict(map, "KEY_S", NULL), "Crouch");
	assert_string_equal(tact_map_conflict(map, "KEY_S", "Crouch"), "Move");
	assert_null(tact_map_conflict(map, "KEY_S", "Move"));
	assert_string_equal(tact_map_conflict(map, "PAD_START+PAD_BACK", NULL), "Save");
	assert_string_equal(tact_map_conflict(map, "WHEEL_DOWN", NULL), "Zoom");
	assert_null(tact_map_conflict(map, "KEY_S+KEY_LEFTCTRL", NULL));
}
