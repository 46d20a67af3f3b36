/* Folding polls into frames: counts, stretch, down-time, the pointer, touch and retained frames. */
#include "tests/support/rig.h"

TEST(instant_taps_all_count_and_do_not_read_as_held)
{
	define("Jump", "KEY_SPACE");
	for (int i = 0; i < 100; i++)
		tap(KEY_SPACE);
	update();
	assert_action("Jump", "+100 -100");
	assert_action("Jump", "+100 -100");
	assert_true(tact_released(rig.frame, rig.player, "Jump"));
	assert_false(tact_cancelled(rig.frame, rig.player, "Jump"));
	update();
	assert_action("Jump", "");
}

TEST(stretched_tap_is_held_with_its_sign_for_one_frame)
{
	tact_map_set_stretch(rig.map, true);
	define("Right", "-KEY_A");
	tap(KEY_A);
	update();
	assert_action("Right", "held +1");
	assert_true(tact_held(rig.frame, rig.player, "Right"));
	assert_near(action("Right").value, -1);
	assert_int_equal(tact_wait(rig.game, 0), 1);
	update();
	assert_action("Right", "-1");
	assert_near(action("Right").value, 0);
	update();
	assert_action("Right", "");
}

TEST(no_press_is_lost_to_a_stretch)
{
	tact_map_set_stretch(rig.map, true);
	define("Jump", "KEY_SPACE");
	tap(KEY_SPACE);
	update();
	tact_begin_tick(rig.game);
	tap(KEY_SPACE);
	tap(KEY_SPACE);
	update();
	tact_begin_tick(rig.game);
	assert_action("Jump", "held +2 -2");
	assert_commanded("Jump", "held +2 -2");
	tact_begin_tick(rig.game);
	assert_commanded("Jump", "-1");
}

TEST(down_time_scales_a_step)
{
	define("Walk", "KEY_W");
	pass_ms(100);
	press(KEY_W);
	pass_ms(50);
	release(KEY_W);
	pass_ms(350);
	update();
	assert_int_equal(tact_frame_info(rig.frame).interval_us, 500 * US_PER_MS);
	assert_int_equal(tact_down_us(rig.frame, rig.player, "Walk"), 50 * US_PER_MS);
	assert_near(tact_scale_step(rig.frame, rig.player, "Walk", 20), 2);
}

TEST(down_time_of_a_long_hold_is_shared_among_its_frames)
{
	static const unsigned expected_ms[] = { 6, 10, 10, 3, 0 };

	define("Walk", "KEY_LEFTSHIFT");
	for (unsigned ms = 0; ms < 50; ms++) {
		set(KEY_LEFTSHIFT, ms >= 4 && ms < 33 ? 1 : 0);
		pass_ms(1);
		if (ms % 10 == 9)
			assert_int_equal(tact_down_us(update(), rig.player, "Walk"),
					 expected_ms[ms / 10] * US_PER_MS);
	}
}

TEST(zero_interval_counts_as_all_held_or_none)
{
	define("Walk", "KEY_W");
	press(KEY_W);
	assert_near(tact_scale_step(update(), rig.player, "Walk", 20), 20);
	release(KEY_W);
	assert_near(tact_scale_step(update(), rig.player, "Walk", 20), 0);
}

static void assert_pointer(float x, float y, int dx, int dy)
{
	struct tact_pointer pointer = tact_pointer(update(), rig.player);

	assert_near(pointer.x, x);
	assert_near(pointer.y, y);
	assert_int_equal(pointer.dx, dx);
	assert_int_equal(pointer.dy, dy);
}

TEST(pointer_starts_centred_and_is_confined_but_its_delta_is_not)
{
	assert_pointer(960, 540, 0, 0);
	tact_set_viewport(rig.game, 800, 480);
	assert_pointer(400, 240, 0, 0);
	tact_virtual_motion(rig.game, rig.mouse, 1000, -1000);
	assert_pointer(799, 0, 1000, -1000);
	tact_warp_pointer(rig.game, 10, 20);
	assert_pointer(10, 20, 0, 0);
	tact_virtual_position(rig.game, rig.mouse, 0.25F, 0.75F);
	assert_pointer(200, 360, 0, 0);
}

TEST(fractions_of_a_count_are_carried_over)
{
	for (int i = 0; i < 8; i++)
		tact_virtual_motion(rig.game, rig.mouse, 0.25F, -0.5F);
	assert_pointer(962, 536, 2, -4);
}

TEST(wheel_is_fractional_and_has_two_directions)
{
	tact_virtual_scroll(rig.game, rig.mouse, 0.5F, -2);
	tact_virtual_scroll(rig.game, rig.mouse, 1, 0);
	update();
	assert_near(tact_pointer(rig.frame, rig.player).wheel, 1.5);
	assert_near(tact_pointer(rig.frame, rig.player).hwheel, -2);
}

TEST(each_client_has_its_own_pointer)
{
	struct tact *other = join(false);

	set(TACT_REL + REL_X, 100);
	tact_request_seat(other, NULL);
	set(TACT_REL + REL_X, -10);
	assert_near(tact_pointer(update_of(other), WHOLE_GAME).x, 950);
	assert_pointer(1060, 540, 100, 0);
}

TEST(first_finger_drives_the_pointer_and_the_click)
{
	tact_set_viewport(rig.game, 800, 480);
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	touch(7, TACT_PHASE_PRESS, 0.25F, 0.25F);
	touch(8, TACT_PHASE_PRESS, 0.5F, 0.5F);
	assert_pointer(200, 120, 0, 0);
	assert_string_equal(records(), "+touch +BTN_LEFT +touch");
	assert_near(tact_next_record(rig.frame, tact_next_record(rig.frame, NULL))->x, 200);

	uint32_t second = tact_contact(rig.frame, 1)->id;

	assert_int_not_equal(second, tact_contact(rig.frame, 0)->id);
	touch(7, TACT_PHASE_RELEASE, 0, 0);
	touch(8, TACT_PHASE_MOVE, 0.75F, 0.5F);
	assert_pointer(200, 120, 0, 0);
	assert_action(TACT_UI_CLICK, "-1");
	assert_int_equal(tact_contact(rig.frame, 0)->id, second);
	assert_near(tact_contact(rig.frame, 0)->x, 600);
	assert_null(tact_contact(rig.frame, 1));
}

TEST(finger_past_the_limit_is_ignored_with_a_warning)
{
	for (uint32_t finger = 0; finger < TACT_MAX_CONTACTS; finger++)
		touch(finger, TACT_PHASE_PRESS, 0.5F, 0.5F);
	assert_non_null(tact_contact(update(), TACT_MAX_CONTACTS - 1));
	assert_null(tact_next_warning(rig.game));

	touch(TACT_MAX_CONTACTS, TACT_PHASE_PRESS, 0.5F, 0.5F);
	touch(0, TACT_PHASE_RELEASE, 0.5F, 0.5F);
	touch(TACT_MAX_CONTACTS, TACT_PHASE_MOVE, 0.6F, 0.6F);
	assert_null(tact_contact(update(), TACT_MAX_CONTACTS - 1));
	assert_contains(tact_next_warning(rig.game), "limited to 64");
}

TEST(unplug_cancels_keys_sticks_and_touches)
{
	define("Jump", "KEY_SPACE");
	define("Right", "PAD_LEFT_X");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	press(KEY_SPACE);
	set(TACT_PAD_LEFT_X, 1);
	touch(0, TACT_PHASE_PRESS, 0.5F, 0.5F);
	update();
	unplug(rig.keyboard);
	unplug(rig.pad);
	unplug(rig.panel);
	update();
	assert_action("Jump", "-1 !1");
	assert_action("Right", "-1 !1");
	assert_action(TACT_UI_CLICK, "-1 !1");
	assert_string_equal(records(),
			    "!KEY_SPACE removed PAD_LEFT_X removed !touch !BTN_LEFT removed");
	assert_null(tact_contact(rig.frame, 0));
}

TEST(game_lists_devices_and_sees_which_kind_was_used_last)
{
	assert_string_equal(tact_device(rig.game, 2)->name, "Virtual pad");
	assert_int_equal(tact_device(rig.game, 2)->player, 1);
	assert_null(tact_device(rig.game, 4));
	tap(TACT_PAD_SOUTH);
	tap(KEY_A);
	set(TACT_PAD_LEFT_X, 0.1F);
	assert_int_equal(tact_last_used(update()), TACT_DEVICE_KEYBOARD);
	assert_false(tact_frame_info(rig.frame).devices_changed);
	tact_virtual_add(rig.game, TACT_DEVICE_OTHER,
			 &(struct tact_virtual_options){ .name = "a\033[2J\xff" });
	assert_true(tact_frame_info(update()).devices_changed);
	assert_string_equal(tact_device(rig.game, 4)->name, "a?[2J?");
}

TEST(retained_frame_outlives_updates_contexts_and_the_connection)
{
	struct tact *client = join(false);
	tact_context context = attach_one(client, "Jump", "KEY_J", PLAIN_CONTEXT);

	tact_capture(client, TACT_CAPTURE_TEXT);
	tact_request_seat(client, NULL);
	press(KEY_J);

	struct tact_frame *kept = tact_frame_retain(update_of(client));

	release(KEY_J);
	tap(KEY_K);
	tact_detach(client, context);
	update_of(client);
	update_of(client);
	leave(client);
	rig.frame = kept;
	assert_in(kept, context, "Jump", "held +1");
	assert_string_equal(text_of(context), "j");
	assert_string_equal(records(), "'j'");
	assert_true(tact_typed(kept, context, KEY_J));
	tact_frame_release(kept);
}

TEST(stalled_client_loses_no_count_and_is_told_of_dropped_records)
{
	unsigned presses = 0, kept = 0, dropped = 0, ticked = 0;
	const unsigned taps = 30000;
	int motion = 0;

	define("Jump", "KEY_SPACE");
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	tact_set_tick_rate(rig.game, 60, 1);
	for (unsigned i = 0; i < taps; i++) {
		tap(KEY_SPACE);
		set(TACT_REL + REL_X, 2);
		pass_ms(1);
	}
	for (int frame = 0; frame < 3; frame++, pass_ms(17)) {
		size_t length;

		tact_text(update(), rig.player, &length);
		kept += (unsigned)length;
		dropped += tact_frame_info(rig.frame).dropped;
		presses += action("Jump").presses;
		motion += tact_pointer(rig.frame, rig.player).dx;
		while (tact_next_tick(rig.game))
			ticked += commanded("Jump").presses;
	}
	assert_int_equal(presses, taps);
	assert_int_equal(ticked, taps);
	assert_int_equal(motion, 2 * taps);
	assert_true(kept >= TACT_MAX_RECORDS && dropped > 0);
	assert_int_equal(kept + dropped, taps);
}

TEST(rumble_is_refused_outside_its_range)
{
	assert_int_equal(tact_rumble_player(rig.game, 1, 1, 0, UINT16_MAX), 0);
	assert_true(tact_rumble_player(rig.game, 1, 1.5F, 0, 10) < 0);
	assert_true(tact_rumble_player(rig.game, 1, 1, 0, UINT16_MAX + 1) < 0);
	assert_contains(tact_error(), "65535 ms");
}

TEST(rumble_is_the_seat_holders_and_stops_with_the_seat)
{
	struct tact *other = join(false);
	struct tact_rumble rumble;

	tact_rumble_player(other, 1, 1, 1, 100);
	assert_false(tact_local_next_rumble(rig.game, &rumble));
	tact_rumble_player(rig.game, 1, 0.5F, 0.25F, 100);
	assert_true(tact_local_next_rumble(rig.game, &rumble));
	assert_true(rumble.device == rig.pad && rumble.strong == 0.5F && rumble.ms == 100);
	tact_request_seat(other, NULL);
	assert_true(tact_local_next_rumble(rig.game, &rumble));
	assert_true(rumble.strong == 0 && rumble.weak == 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		both_tests(instant_taps_all_count_and_do_not_read_as_held),
		both_tests(stretched_tap_is_held_with_its_sign_for_one_frame),
		both_tests(no_press_is_lost_to_a_stretch),
		local_test(down_time_scales_a_step),
		local_test(down_time_of_a_long_hold_is_shared_among_its_frames),
		local_test(zero_interval_counts_as_all_held_or_none),
		both_tests(pointer_starts_centred_and_is_confined_but_its_delta_is_not),
		both_tests(fractions_of_a_count_are_carried_over),
		both_tests(wheel_is_fractional_and_has_two_directions),
		both_tests(each_client_has_its_own_pointer),
		both_tests(first_finger_drives_the_pointer_and_the_click),
		both_tests(finger_past_the_limit_is_ignored_with_a_warning),
		both_tests(unplug_cancels_keys_sticks_and_touches),
		both_tests(game_lists_devices_and_sees_which_kind_was_used_last),
		both_tests(retained_frame_outlives_updates_contexts_and_the_connection),
		local_test(stalled_client_loses_no_count_and_is_told_of_dropped_records),
		both_tests(rumble_is_refused_outside_its_range),
		local_test(rumble_is_the_seat_holders_and_stops_with_the_seat),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
