/* Modes, sequences, ways, scale, and modifiers on either side. */
#include <errno.h>

#include "tests/support/rig.h"
#include "tests/support/scratch.h"

static void define_layers(const char *aim)
{
	define_json("Aim", aim);
	define_json("Zoom", "'PAD_SOUTH', 'when': 'Aim'");
	define_json("Jump", "'PAD_SOUTH', 'unless': 'Aim'");
}

BOTH_TESTS(mode_decides_what_a_press_means_and_the_press_keeps_that)
{
	define_layers("'KEY_Q'");
	press(TACT_PAD_SOUTH);
	press(KEY_Q);
	tact_capture(rig.game, TACT_CAPTURE_EVENTS); /* which routes all that is held again */
	update();
	assert_action("Jump", "held +1");
	assert_action("Zoom", "");

	release(TACT_PAD_SOUTH);
	press(TACT_PAD_SOUTH);
	release(KEY_Q);
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	update();
	assert_action("Jump", "-1");
	assert_action("Zoom", "held +1");
	release(TACT_PAD_SOUTH);
	update();
	assert_action("Zoom", "-1");
}

LOCAL_TEST(press_that_waits_for_a_chord_keeps_the_mode_in_which_it_began)
{
	define_layers("'KEY_Q'");
	define_json("Throw", "'PAD_SOUTH+PAD_WEST', 'chord_ms': 50");
	press(KEY_Q);
	press(TACT_PAD_SOUTH);
	release(KEY_Q);
	pass_ms(60);
	update();
	assert_action("Zoom", "held +1");
	assert_action("Jump", "");
}

LOCAL_TEST(trigger_keeps_its_mode_from_when_it_puts_an_action_down)
{
	define("Aim", "KEY_Q");
	define_json("Fire", "'PAD_RIGHT_TRIGGER', 'unless': 'Aim', 'threshold': 0.3");
	define_json("Snipe", "'PAD_RIGHT_TRIGGER', 'when': 'Aim', 'threshold': 0.3");
	set(TACT_PAD_RIGHT_TRIGGER, 0.4F);
	press(KEY_Q);
	set(TACT_PAD_RIGHT_TRIGGER, 1);
	update();
	assert_action("Fire", "held +1");
	assert_action("Snipe", "");

	/* A finger that only rests on it has begun nothing. */
	set(TACT_PAD_RIGHT_TRIGGER, 0);
	set(TACT_PAD_RIGHT_TRIGGER, 0.15F);
	release(KEY_Q);
	set(TACT_PAD_RIGHT_TRIGGER, 1);
	update();
	assert_action("Fire", "held +1 -1");
	assert_action("Snipe", "");
}

LOCAL_TEST(held_control_is_inherited_in_the_mode_that_holds_when_input_returns)
{
	define_layers("'KEY_Q'");
	press(TACT_PAD_SOUTH);
	for (int aims = 0; aims < 2; aims++) {
		tact_switch_context(rig.game, rig.player, false);
		set(KEY_Q, (float)aims);
		update();
		tact_switch_context(rig.game, rig.player, true);
		update();
		assert_action("Jump", aims ? "" : "held");
		assert_action("Zoom", aims ? "held" : "");

		tact_release_seat(rig.game);
		update();
		tact_request_seat(rig.game, NULL);
		update();
		assert_action("Jump", aims ? "" : "held");
		assert_action("Zoom", aims ? "held" : "");
	}
}

BOTH_TESTS(toggled_mode_is_a_latched_layer)
{
	define_layers("'KEY_Q', 'toggle': true");
	tap(KEY_Q);
	tap(TACT_PAD_SOUTH);
	tap(TACT_PAD_SOUTH);
	tap(KEY_Q);
	tap(TACT_PAD_SOUTH);
	update();
	assert_action("Zoom", "+2 -2");
	assert_action("Jump", "+1 -1");
}

LOCAL_TEST(mode_gates_motion_and_what_it_refuses_is_not_consumed)
{
	tact_context lower = attach_one(rig.game, "Jump", "PAD_SOUTH",
					(struct tact_context_options){ .priority = -1 });

	define("Aim", "KEY_Q");
	define_json("Zoom", "'PAD_SOUTH', 'when': 'Aim'");
	define_json("Look", "'REL_X', 'when': 'Aim'");
	rig.player = tact_attach(rig.game, rig.map,
				 &(struct tact_context_options){ .flags = TACT_CONTEXT_CONSUME });
	tap(TACT_PAD_SOUTH);
	set(TACT_REL + REL_X, 5);
	press(KEY_Q);
	tap(TACT_PAD_SOUTH);
	set(TACT_REL + REL_X, 7);
	assert_in(update(), lower, "Jump", "+1 -1");
	assert_action("Zoom", "+1 -1");
	assert_near(action("Look").value, 7);
}

LOCAL_TEST(mode_that_is_no_action_or_makes_a_circle_is_refused_by_name)
{
	define_layers("'KEY_Q'");
	define("Look", "REL_X");
	assert_int_equal(tact_map_set_option_text(rig.map, "Zoom", "when", "Amy"), -ENOENT);
	assert_contains(tact_map_error(rig.map),
			"\"Amy\", which is no action; did you mean \"Aim\"");
	assert_int_equal(tact_map_set_option_text(rig.map, "Aim", "unless", "Zoom"), -EINVAL);
	assert_contains(tact_map_error(rig.map),
			"\"Aim\" depends on \"Zoom\", which depends on \"Aim\"");
	assert_int_equal(tact_map_set_option_text(rig.map, "Aim", "when", "Aim"), -EINVAL);
	assert_int_equal(tact_map_set_option_text(rig.map, "Aim", "when", "Look"), -EINVAL);
	assert_int_equal(tact_map_set_option(rig.map, "Zoom", "when", 1), -EINVAL);
	assert_contains(tact_map_error(rig.map), "when takes the name of an action");
	assert_int_equal(tact_map_define(rig.map, "Aim", "REL_Y"), -EINVAL);
	assert_contains(tact_map_error(rig.map), "it is a mode of \"Zoom\"");
	assert_null(tact_map_option_text(rig.map, "Aim", "unless"));
	assert_string_equal(tact_map_option_text(rig.map, "Zoom", "when"), "Aim");

	const char *path = scratch_write(
		"circle.json", "{\"actions\": {\"A\": {\"bindings\": [], \"when\": \"B\"},"
			       "\"B\": {\"bindings\": [], \"unless\": \"A\"}}}");

	assert_int_equal(tact_map_load(rig.map, path), -EINVAL);
	assert_contains(tact_map_error(rig.map), "circle: \"A\" depends on \"B\"");
	path = scratch_write("gone.json", "{\"changes\": {\"Aim\": {\"when\": \"Gone\"}}}");
	assert_int_equal(tact_map_load_changes(rig.map, path), 0);
	assert_contains(tact_map_warning(rig.map, 0), "\"Gone\"");
}

LOCAL_TEST(sequence_needs_each_step_in_order_and_in_time_and_takes_nothing)
{
	define_json("Move", "'KEY_S > KEY_D > CTRL+KEY_X', 'sequence_ms': 100");
	define("Cut", "KEY_X");
	press(KEY_RIGHTCTRL);
	for (unsigned gap_ms = 100; gap_ms <= 101; gap_ms++) {
		tap(KEY_S);
		pass_ms(100);
		tap(KEY_D);
		tap(KEY_Z);
		pass_ms(gap_ms);
		press(KEY_X);
		update();
		assert_action("Move", gap_ms == 100 ? "held +1" : "");
		assert_action("Cut", "held +1");
		release(KEY_X);
		update();
	}
	pass_ms(200);
	tap(KEY_D);
	tap(KEY_S);
	tap(KEY_X);
	update();
	assert_action("Move", "");
}

BOTH_TESTS(sequence_counts_each_press_once_and_forgives_a_false_start)
{
	define_json("Twice", "'KEY_A>KEY_A', 'sequence_ms': 60000");
	define_json("Then", "'KEY_A>KEY_A>PAD_LEFT_Y.NEG', 'sequence_ms': 60000");
	for (int i = 0; i < 5; i++)
		tap(KEY_A);
	for (int i = 0; i < 2; i++) {
		set(TACT_PAD_LEFT_Y, -0.3F);
		set(TACT_PAD_LEFT_Y, -1);
		set(TACT_PAD_LEFT_Y, 0);
	}
	update();
	assert_action("Twice", "+2 -2");
	assert_action("Then", "+1 -1");
}

LOCAL_TEST(sequence_has_a_label_and_no_conflict_and_refuses_motion)
{
	struct tact_prompt prompt;

	define("Move", "PAD_DPAD_DOWN>PAD_WEST");
	tact_action_prompt(rig.game, rig.player, rig.map, "Move", 0, &prompt);
	assert_string_equal(prompt.label, "D-pad Down > X");
	assert_string_equal(prompt.glyph, "pad-dpad-down>xbox-x");
	assert_null(tact_map_conflict(rig.map, "PAD_WEST", NULL));
	assert_int_equal(tact_map_define(rig.map, "Move", "KEY_A>REL_X"), -EINVAL);
	assert_int_equal(tact_map_define(rig.map, "Move", "KEY_A>"), -EINVAL);
	assert_int_equal(tact_reserve(rig.game, "KEY_A>KEY_B", 0).id, 0);
}

static void point(float x, float y)
{
	set(TACT_PAD_LEFT_X, x);
	set(TACT_PAD_LEFT_Y, y);
}

BOTH_TESTS(four_way_stick_gives_its_larger_axis_and_does_not_chatter)
{
	define_json("Right", "'PAD_LEFT_X', 'ways': 4");
	define_json("Down", "'PAD_LEFT_Y.POS', 'ways': 4");
	point(0.8F, 0.6F);
	for (int i = 0; i < 10; i++) {
		point(0.69F, 0.72F);
		point(0.72F, 0.69F);
	}
	update();
	assert_action("Right", "held +1");
	assert_true(action("Down").value == 0 && !action("Down").presses);
	point(0.6F, 0.8F);
	update();
	assert_action("Right", "-1");
	assert_action("Down", "held +1");
	assert_true(action("Right").value == 0);
}

LOCAL_TEST(eight_way_stick_keeps_its_diagonals_and_drops_a_slight_lean)
{
	define_json("Right", "'PAD_LEFT_X', 'ways': 8");
	define_json("Down", "'PAD_LEFT_Y', 'ways': 8");
	point(0.7F, 0.7F);
	update();
	assert_true(action("Right").held && action("Down").held);
	point(0.95F, 0.25F);
	update();
	assert_true(action("Right").held && action("Down").value == 0);
	assert_int_equal(tact_map_set_option(rig.map, "Down", "ways", 6), -ERANGE);
	assert_contains(tact_map_error(rig.map), "ways must be 4 or 8");
}

BOTH_TESTS(four_way_cross_gives_its_newest_direction_and_goes_back_to_the_older)
{
	static const uint32_t crosses[][2] = {
		{ TACT_PAD_DPAD_RIGHT, TACT_PAD_DPAD_DOWN },
		{ KEY_D, KEY_S },
		{ TACT_ABS + ABS_HAT0X, TACT_ABS + ABS_HAT0Y },
		{ TACT_PAD_LEFT_X, TACT_PAD_LEFT_Y },
	};

	define_json("Right", "'PAD_DPAD_RIGHT, KEY_D, ABS_HAT0X, PAD_LEFT_X', 'ways': 4");
	define_json("Down", "'PAD_DPAD_DOWN, KEY_S, ABS_HAT0Y, PAD_LEFT_Y', 'ways': 4");
	define_json("Aim", "'KEY_UP', 'ways': 4");
	for (size_t i = 0; i < LENGTH(crosses); i++) {
		press(crosses[i][0]);
		press(crosses[i][1]);
		tap(KEY_UP);
		update();
		assert_action("Right", "+1 -1");
		assert_action("Down", "held +1");
		release(crosses[i][1]);
		update();
		assert_action("Right", "held +1");
		assert_action("Down", "-1");
		release(crosses[i][0]);
		update();
	}
}

LOCAL_TEST(scale_multiplies_deltas_rates_and_levels_and_leaves_presses_alone)
{
	define_json("Look", "'REL_X*0.5, KEY_D*10/s', 'scale': -3");
	define_json("Walk", "'KEY_D', 'scale': 0.25");
	define_json("Run", "'KEY_D', 'scale': -3");
	set(TACT_REL + REL_X, 4);
	press(KEY_D);
	pass_ms(100);
	update();
	assert_near(action("Look").value, -6 - 3);
	assert_true(action("Walk").value == 0.25F && action("Walk").presses == 1);
	assert_true(action("Run").value == -1 && action("Run").negative);
}

BOTH_TESTS(modifier_without_a_side_is_either_key)
{
	char label[32];

	define("Save", "ctrl+KEY_S");
	define("Back", "KEY_S");
	define("Sprint", "SHIFT");
	for (int side = 0; side < 2; side++) {
		press(side ? KEY_RIGHTCTRL : KEY_LEFTCTRL);
		tap(KEY_S);
		release(side ? KEY_RIGHTCTRL : KEY_LEFTCTRL);
		press(side ? KEY_RIGHTSHIFT : KEY_LEFTSHIFT);
	}
	release(KEY_LEFTSHIFT);
	update();
	assert_action("Save", "+2 -2");
	assert_action("Back", "");
	assert_action("Sprint", "held +1");
	assert_string_equal(tact_map_binding(rig.map, "Save", 0), "CTRL+KEY_S");
	assert_string_equal(tact_map_conflict(rig.map, "KEY_RIGHTCTRL+KEY_S", NULL), "Save");
	tact_label(rig.game, "META+ALT", label, sizeof(label));
	assert_string_equal(label, "Super+Alt");
}
