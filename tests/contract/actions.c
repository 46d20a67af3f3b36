/* How controls become the values and edges of actions. */
#include <math.h>

#include "tests/support/rig.h"

BOTH_TESTS(actions_are_asked_for_by_exact_name)
{
	define("Saut/Été", "KEY_SPACE");
	press(KEY_SPACE);
	update();
	assert_true(tact_held(rig.frame, rig.player, "Saut/Été"));
	assert_true(tact_pressed(rig.frame, rig.player, "Saut/Été"));
	assert_action("saut/Été", "");
}

BOTH_TESTS(undefined_action_or_context_reads_inactive)
{
	press(BTN_LEFT);
	update();
	assert_action(TACT_UI_CLICK, "held +1");
	assert_action("Fly", "");
	assert_action("", "");
	assert_action(NULL, "");
	assert_in(rig.frame, (tact_context){ 999 }, TACT_UI_CLICK, "");
}

BOTH_TESTS(opposite_keys_cancel_and_a_stick_joins_them)
{
	define("Right", "KEY_D, -KEY_A, PAD_LEFT_X");
	press(KEY_D);
	press(KEY_A);
	update();
	assert_near(action("Right").value, 0);
	assert_action("Right", "+1 -1");
	set(TACT_PAD_LEFT_X, -1);
	update();
	assert_near(action("Right").value, -1);
	release(KEY_D);
	update();
	assert_near(action("Right").value, -1);
}

BOTH_TESTS(analogue_action_goes_down_at_half_and_lets_go_lower)
{
	static const struct {
		float value;
		const char *edges;
	} steps[] = { { 0.49F, "" },	 { 0.5F, "held +1" }, { 0.41F, "held" },
		      { 0.55F, "held" }, { 0.39F, "-1" },     { 0.45F, "" } };

	define("Fire", "PAD_RIGHT_TRIGGER");
	for (size_t i = 0; i < LENGTH(steps); i++) {
		set(TACT_PAD_RIGHT_TRIGGER, steps[i].value);
		update();
		assert_action("Fire", steps[i].edges);
		assert_near(action("Fire").value, steps[i].value);
	}
}

BOTH_TESTS(keys_have_no_hysteresis)
{
	define("Push", "KEY_A*0.45, KEY_B*0.45");
	press(KEY_A);
	press(KEY_B);
	release(KEY_B);
	update();
	assert_action("Push", "+1 -1");
}

BOTH_TESTS(dead_zone_is_radial_unless_axial_is_asked_for)
{
	define("Radial", "PAD_LEFT_X");
	define_with("Axial", "PAD_LEFT_X",
		    (struct tact_action_options){ .flags = TACT_ACTION_AXIAL });
	define_with("Raw", "PAD_LEFT_X",
		    (struct tact_action_options){ .flags = TACT_ACTION_DEAD_ZONE });
	set(TACT_PAD_LEFT_X, 0.1F);
	update();
	assert_near(action("Radial").value, 0);
	assert_near(action("Raw").value, 0.1);
	set(TACT_PAD_LEFT_Y, 1);
	update();
	assert_near(action("Radial").value, 0.1);
	assert_near(action("Axial").value, 0);
	release(TACT_PAD_LEFT_Y);
	update();
	assert_near(action("Radial").value, 0);
}

BOTH_TESTS(vector_of_relative_actions_keeps_its_length)
{
	define("Yaw", "REL_X");
	define("Pitch", "REL_Y");
	set(TACT_REL + REL_X, 30);
	set(TACT_REL + REL_Y, 40);

	struct tact_vector vector = tact_vector(update(), rig.player, "Yaw", "Pitch");

	assert_near(vector.x, 30);
	assert_near(vector.y, 40);

	tact_begin_tick(rig.game);

	struct tact_command command = tact_command(rig.game, rig.player);

	assert_near(tact_command_vector(&command, rig.map, "Yaw", "Pitch").y, 40);
}

BOTH_TESTS(vector_of_two_actions_is_never_longer_than_one)
{
	define("Right", "KEY_D");
	define("Down", "KEY_S");
	press(KEY_D);
	press(KEY_S);

	struct tact_vector vector = tact_vector(update(), rig.player, "Right", "Down");

	assert_true(hypotf(vector.x, vector.y) <= 1);
	assert_near(vector.x, M_SQRT1_2);
}

BOTH_TESTS(relative_action_sums_and_absolute_action_keeps)
{
	define("Look", "REL_X*0.5");
	define("Spin", "REL_DIAL");
	define("Throttle", "ABS_THROTTLE");
	set(TACT_REL + REL_X, 300);
	set(TACT_REL + REL_X, -100);
	set(TACT_REL + REL_DIAL, -3);
	set(TACT_ABS + ABS_THROTTLE, 0.25F);
	update();
	assert_near(action("Look").value, 100);
	assert_near(action("Spin").value, -3);
	assert_action("Look", "");
	update();
	assert_near(action("Look").value, 0);
	assert_near(action("Throttle").value, 0.25);
}

BOTH_TESTS(wheel_notches_are_taps_that_share_an_action_with_a_key)
{
	define("Next", "WHEEL_UP, KEY_E");
	set(TACT_REL + REL_WHEEL, 1);
	set(TACT_REL + REL_WHEEL, 1);
	set(TACT_REL + REL_WHEEL, -1);
	tap(KEY_E);
	update();
	assert_action("Next", "+3 -3");
}

BOTH_TESTS(fractions_of_a_notch_add_up_to_taps)
{
	define("Next", "WHEEL_UP");
	for (int i = 0; i < 9; i++)
		set(TACT_REL + REL_WHEEL, 0.25F);
	set(TACT_REL + REL_WHEEL, 3);
	update();
	assert_action("Next", "+5 -5");
	assert_near(tact_pointer(rig.frame, rig.player).wheel, 5.25);
}

BOTH_TESTS(two_keys_on_one_action_are_one_press)
{
	define("Jump", "KEY_SPACE, KEY_W");
	press(KEY_SPACE);
	press(KEY_W);
	release(KEY_SPACE);
	update();
	assert_action("Jump", "held +1");
	release(KEY_W);
	update();
	assert_action("Jump", "-1");
}

BOTH_TESTS(one_key_on_two_keyboards_counts_once)
{
	int second = plug(TACT_DEVICE_KEYBOARD);

	define("Right", "KEY_D*0.75");
	press(KEY_D);
	set_on(second, KEY_D, 1);
	update();
	assert_near(action("Right").value, 0.75);
	release(KEY_D);
	update();
	assert_action("Right", "held");
	set_on(second, KEY_D, 0);
	update();
	assert_action("Right", "-1");
}

LOCAL_TEST(key_repeat_is_never_a_press)
{
	define("Jump", "KEY_SPACE");
	press(KEY_SPACE);
	pass_ms(2000);
	update();
	assert_action("Jump", "held +1");
}

BOTH_TESTS_IN(bindings_name_positions_whatever_the_layout, "fr")
{
	define("Left", "KEY_A");
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	tap(KEY_A);
	update();
	assert_action("Left", "+1 -1");
	assert_string_equal(text_of(rig.player), "q");
}

LOCAL_TEST(every_key_code_binds)
{
	for (uint32_t key = 1; key <= KEY_MAX; key++) {
		if (!tact_control_name(key))
			continue;
		define("Any", tact_control_name(key));
		tap(key);
		update();
		assert_action("Any", "+1 -1");
	}
}

LOCAL_TEST(hold_goes_down_after_its_time_whatever_the_frame_rate)
{
	define_with("Reload", "KEY_R", (struct tact_action_options){ .hold_ms = 500 });
	press(KEY_R);
	pass_ms(499);
	release(KEY_R);
	press(KEY_R);
	pass_ms(499);
	update();
	assert_action("Reload", "");
	assert_near(action("Reload").value, 0);
	tact_local_advance(rig.game, 101 * US_PER_MS);
	release(KEY_R);
	update();
	assert_action("Reload", "+1 -1");
	assert_int_equal(tact_down_us(rig.frame, rig.player, "Reload"), 100 * US_PER_MS);
}

LOCAL_TEST(multi_tap_needs_its_presses_within_the_window)
{
	define_with("Dash", "KEY_D",
		    (struct tact_action_options){ .taps = 2, .tap_window_ms = 200 });
	tap(KEY_D);
	pass_ms(201);
	tap(KEY_D);
	update();
	assert_action("Dash", "");
	pass_ms(200);
	press(KEY_D);
	update();
	assert_action("Dash", "held +1");
	release(KEY_D);
	tap(KEY_D);
	update();
	assert_action("Dash", "-1");
}

BOTH_TESTS(longest_chord_takes_the_press)
{
	define("Save", "KEY_LEFTCTRL+KEY_S");
	define("Back", "KEY_S");
	press(KEY_LEFTCTRL);
	press(KEY_S);
	release(KEY_LEFTCTRL);
	update();
	assert_action("Save", "held +1");
	assert_action("Back", "");
	release(KEY_S);
	tap(KEY_S);
	update();
	assert_action("Save", "-1");
	assert_action("Back", "+1 -1");
}

BOTH_TESTS(chord_wins_only_over_shorter_ones_and_only_in_its_context)
{
	tact_context other = attach_one(rig.game, "Back", "KEY_S", PLAIN_CONTEXT);

	define("Save", "KEY_LEFTCTRL+KEY_S");
	define("Sneak", "KEY_LEFTSHIFT+KEY_S");
	press(KEY_LEFTCTRL);
	press(KEY_LEFTSHIFT);
	tap(KEY_S);
	update();
	assert_action("Save", "+1 -1");
	assert_action("Sneak", "+1 -1");
	assert_in(rig.frame, other, "Back", "+1 -1");
}

BOTH_TESTS(modifier_with_its_own_action_blocks_nothing)
{
	define("Sprint", "KEY_LEFTSHIFT");
	define("Forward", "KEY_W");
	define("Roll", "KEY_LEFTSHIFT+KEY_SPACE");
	press(KEY_LEFTSHIFT);
	press(KEY_W);
	press(KEY_SPACE);
	update();
	assert_action("Sprint", "held +1");
	assert_action("Forward", "held +1");
	assert_action("Roll", "held +1");
}

BOTH_TESTS(key_order_never_splits_a_press_from_its_release)
{
	define("Chord", "KEY_LEFTCTRL+KEY_LEFTSHIFT+KEY_F12");
	define("Plain", "KEY_F12");
	press(KEY_F12);
	press(KEY_LEFTCTRL);
	press(KEY_LEFTSHIFT);
	release(KEY_F12);
	update();
	assert_action("Plain", "+1 -1");
	assert_action("Chord", "");
	press(KEY_F12);
	release(KEY_LEFTCTRL);
	release(KEY_LEFTSHIFT);
	update();
	assert_action("Chord", "held +1");
	release(KEY_F12);
	update();
	assert_action("Chord", "-1");
	assert_action("Plain", "");
}

BOTH_TESTS(pad_chord_matches_in_any_order)
{
	define("Super", "PAD_LEFT_TRIGGER+PAD_SOUTH");
	press(TACT_PAD_LEFT_TRIGGER);
	tap(TACT_PAD_SOUTH);
	release(TACT_PAD_LEFT_TRIGGER);
	press(TACT_PAD_SOUTH);
	set(TACT_PAD_LEFT_TRIGGER, 0.2F);
	set(TACT_PAD_LEFT_TRIGGER, 0.9F);
	update();
	assert_action("Super", "held +2 -1");
}

BOTH_TESTS(chord_can_end_in_motion_or_a_notch)
{
	define("Look", "REL_X");
	define("Orbit", "BTN_RIGHT+REL_X");
	define("Zoom", "KEY_LEFTCTRL+WHEEL_UP");
	set(TACT_REL + REL_X, 3);
	set(TACT_REL + REL_WHEEL, 1);
	press(BTN_RIGHT);
	press(KEY_LEFTCTRL);
	set(TACT_REL + REL_X, 5);
	set(TACT_REL + REL_WHEEL, 1);
	update();
	assert_near(action("Look").value, 3);
	assert_near(action("Orbit").value, 5);
	assert_action("Zoom", "+1 -1");
}
