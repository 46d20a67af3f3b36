/* Bindings that name a part of an axis or a model, rates, and the options that shape a stick. */
#include "tests/support/rig.h"

#define RAW(code) (TACT_ABS + (code))

static int plug_model(uint16_t vendor, uint16_t product)
{
	settle();
	return tact_virtual_add(
		rig.game, TACT_DEVICE_JOYSTICK,
		&(struct tact_virtual_options){ .vendor = vendor, .product = product });
}

BOTH_TESTS(flick_across_a_stick_releases_one_half_and_presses_the_other)
{
	define("Up", "PAD_LEFT_Y.NEG");
	define("Down", "PAD_LEFT_Y.POS");
	set(TACT_PAD_LEFT_Y, -1);
	update();
	assert_action("Up", "held +1");
	assert_action("Down", "");
	assert_near(action("Up").value, 1);
	set(TACT_PAD_LEFT_Y, 1);
	update();
	assert_action("Up", "-1");
	assert_action("Down", "held +1");
	unplug(rig.pad);
	update();
	assert_action("Down", "-1 !1");
}

BOTH_TESTS(half_of_a_stick_has_the_sticks_dead_zone)
{
	define("Right", "PAD_LEFT_X.POS");
	define("Whole", "PAD_LEFT_X");
	set(TACT_PAD_LEFT_X, 0.1F);
	update();
	assert_near(action("Right").value, 0);
	set(TACT_PAD_LEFT_Y, 0.6F);
	update();
	assert_true(action("Right").value > 0);
	assert_near(action("Right").value, action("Whole").value);
}

BOTH_TESTS(pedal_reads_from_its_minimum_or_its_maximum)
{
	static const float steps[][3] = {
		{ -1, 0, 1 }, { 0, 0.5F, 0.5F }, { 0.5F, 0.75F, 0.25F }, { 1, 1, 0 }
	};

	define("Gas", "ABS_Z.FULL");
	define("Brake", "ABS_Z.INV");
	define("Trigger", "PAD_LEFT_TRIGGER.FULL");
	for (size_t i = 0; i < LENGTH(steps); i++) {
		set(RAW(ABS_Z), steps[i][0]);
		set(TACT_PAD_LEFT_TRIGGER, steps[i][1]);
		update();
		assert_near(action("Gas").value, steps[i][1]);
		assert_near(action("Brake").value, steps[i][2]);
		assert_near(action("Trigger").value, steps[i][1]);
	}
}

BOTH_TESTS(part_that_is_already_down_is_inherited)
{
	set(TACT_PAD_LEFT_Y, -1);
	define("Up", "PAD_LEFT_Y.NEG");
	update();
	assert_action("Up", "held");
	set(TACT_PAD_LEFT_Y, 0);
	update();
	assert_action("Up", "");
}

BOTH_TESTS(half_is_a_control_of_its_own_in_chords_and_when_consumed)
{
	struct tact_context_options options = { TACT_CONTEXT_CONSUME, .priority = 1 };

	attach_one(rig.game, "Menu", "PAD_LEFT_Y.NEG", options);
	define("Walk", "PAD_LEFT_Y");
	define("Slide", "PAD_LEFT_Y.POS+PAD_SOUTH");
	set(TACT_PAD_LEFT_Y, -1);
	tap(TACT_PAD_SOUTH);
	update();
	assert_action("Walk", "");
	assert_action("Slide", "");
	set(TACT_PAD_LEFT_Y, 1);
	tap(TACT_PAD_SOUTH);
	update();
	assert_action("Walk", "held +1");
	assert_action("Slide", "+1 -1");
}

BOTH_TESTS(consumed_half_hides_its_axis_for_as_long_as_it_is_held)
{
	struct tact_context_options options = { TACT_CONTEXT_CONSUME, .priority = 1 };

	define("Walk", "PAD_LEFT_Y");
	set(TACT_PAD_LEFT_Y, -1);
	update();
	attach_one(rig.game, "Menu", "PAD_LEFT_Y.NEG", options);
	update();
	assert_action("Walk", "-1 !1");
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	update();
	assert_action("Walk", "");
}

BOTH_TESTS(chord_that_ends_in_a_half_follows_its_modifier)
{
	define("Walk", "PAD_LEFT_Y");
	define("Sprint", "PAD_SOUTH+PAD_LEFT_Y.NEG");
	set(TACT_PAD_LEFT_Y, -1);
	update();
	press(TACT_PAD_SOUTH);
	update();
	assert_action("Walk", "-1");
	assert_action("Sprint", "held +1");
	release(TACT_PAD_SOUTH);
	update();
	assert_action("Walk", "held +1");
	assert_action("Sprint", "-1");
}

BOTH_TESTS(trigger_that_a_listener_hears_fires_no_action_however_low_its_threshold)
{
	static const float pull[] = { 0.05F, 0.3F, 1, 0.3F, 0.1F, 0 };

	define_json("Fire", "'PAD_RIGHT_TRIGGER', 'threshold': 0.2");
	tact_listen(rig.game, 0, 0);
	for (size_t i = 0; i < LENGTH(pull); i++) {
		set(TACT_PAD_RIGHT_TRIGGER, pull[i]);
		update();
		assert_action("Fire", "");
	}
}

BOTH_TESTS(binding_can_name_a_model)
{
	int wheel = plug_model(0x046d, 0xc266), handbrake = plug_model(0x1021, 0x1888);

	define("Steer", "ABS_X@046d:c266");
	define("Skid", "ABS_X.FULL@1021:1888");
	define("Any", "ABS_X");
	set_on(wheel, RAW(ABS_X), -1);
	update();
	assert_near(action("Steer").value, -1);
	assert_action("Skid", "");
	set_on(wheel, RAW(ABS_X), 0);
	set_on(handbrake, RAW(ABS_X), 1);
	update();
	assert_near(action("Steer").value, 0);
	assert_action("Skid", "held +1");
	assert_near(action("Any").value, 1);
}

LOCAL_TEST(rate_joins_a_stick_and_a_key_to_the_mouse_at_any_frame_rate)
{
	define("Look", "REL_X*0.1, PAD_RIGHT_X*180/s, -KEY_LEFT*90/s");
	for (unsigned frame_ms = 1; frame_ms <= 1000; frame_ms *= 10) {
		double total = 0;

		update();
		set(TACT_PAD_RIGHT_X, 1);
		press(KEY_LEFT);
		tact_virtual_motion(rig.game, rig.mouse, 50, 0);
		for (unsigned ms = 0; ms < 1000; ms += frame_ms) {
			tact_local_advance(rig.game, frame_ms * US_PER_MS);
			total += tact_axis(update(), rig.player, "Look");
		}
		assert_action("Look", "");
		set(TACT_PAD_RIGHT_X, 0);
		release(KEY_LEFT);
		assert_near(total, 95);
	}
	pass_ms(100);
	assert_near(tact_axis(update(), rig.player, "Look"), 0);
}

LOCAL_TEST(rate_gives_each_tick_its_own_share_however_late_it_is_read)
{
	int ticks = 0;

	define("Look", "KEY_D*100/s");
	tact_set_tick_rate(rig.game, 50, 1);
	update();
	press(KEY_D);
	tact_local_advance(rig.game, 200 * US_PER_MS);
	for (update(); tact_next_tick(rig.game); ticks++)
		assert_near(commanded("Look").value, 2);
	assert_int_equal(ticks, 10);
}

DAEMON_TEST(rate_runs_on_the_daemons_clock_and_stops_with_the_seat)
{
	double total = 0;

	define("Look", "KEY_D*1000/s");
	press(KEY_D);
	update_until(rig.game, (total += tact_axis(frame, rig.player, "Look")) > 20);
	tact_release_seat(rig.game);
	update();
	assert_near(tact_axis(update(), rig.player, "Look"), 0);
}

BOTH_TESTS(curve_and_outer_zone_shape_a_stick_by_its_length)
{
	define_json("X", "'PAD_LEFT_X', 'dead_zone': 0.1, 'outer_zone': 0.1, 'curve': 2");
	define_json("Y", "'PAD_LEFT_Y', 'dead_zone': 0.1, 'outer_zone': 0.1, 'curve': 2");
	define_json("Gas", "'PAD_RIGHT_TRIGGER', 'curve': 3");
	set(TACT_PAD_LEFT_X, 0.3F);
	set(TACT_PAD_LEFT_Y, -0.4F);
	set(TACT_PAD_RIGHT_TRIGGER, 0.5F);
	update();
	assert_near(action("X").value, 0.25 * 0.6);
	assert_near(action("Y").value, 0.25 * -0.8);
	assert_near(action("Gas").value, 0.125);
	set(TACT_PAD_LEFT_X, 0.54F);
	set(TACT_PAD_LEFT_Y, -0.72F);
	update();
	assert_near(action("X").value, 0.6);
	assert_near(action("Y").value, -0.8);
}

BOTH_TESTS(threshold_moves_the_point_at_which_an_action_goes_down)
{
	static const struct {
		float value;
		const char *edges;
	} steps[] = { { 0.09F, "" },
		      { 0.1F, "held +1" },
		      { 0.7F, "held" },
		      { 0.085F, "held" },
		      { 0.07F, "-1" } };

	define_json("Fire", "'PAD_RIGHT_TRIGGER', 'threshold': 0.1, 'each_press': true");
	for (size_t i = 0; i < LENGTH(steps); i++) {
		set(TACT_PAD_RIGHT_TRIGGER, steps[i].value);
		update();
		assert_action("Fire", steps[i].edges);
	}
}
