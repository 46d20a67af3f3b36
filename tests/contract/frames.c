/* Folding polls into frames: counts, stretch, down-time, stalls, retained frames and queries by id. */
#include "tests/support/rig.h"

BOTH_TESTS(instant_taps_all_count_and_do_not_read_as_held)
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

BOTH_TESTS(frame_has_the_last_value_of_its_polls_and_counts_their_cancels)
{
	define("Fire", "PAD_RIGHT_TRIGGER");
	for (int i = 0; i < 2; i++) {
		press(TACT_PAD_RIGHT_TRIGGER);
		settle();
		unplug(rig.pad);
		rig.pad = plug(TACT_DEVICE_PAD);
	}
	set(TACT_PAD_RIGHT_TRIGGER, 0.25F);
	assert_true(tact_frame_info(update()).polls >= 3);
	assert_action("Fire", "+2 -2 !2");
	assert_near(action("Fire").value, 0.25);
}

BOTH_TESTS(stretched_tap_is_held_with_its_sign_for_one_frame)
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

BOTH_TESTS(no_press_is_lost_to_a_stretch)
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

LOCAL_TEST(down_time_scales_a_step)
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

LOCAL_TEST(down_time_of_a_long_hold_is_shared_among_its_frames)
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

LOCAL_TEST(zero_interval_counts_as_all_held_or_none)
{
	define("Walk", "KEY_W");
	press(KEY_W);
	assert_near(tact_scale_step(update(), rig.player, "Walk", 20), 20);
	release(KEY_W);
	assert_near(tact_scale_step(update(), rig.player, "Walk", 20), 0);
}

BOTH_TESTS(retained_frame_outlives_updates_contexts_and_the_connection)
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

LOCAL_TEST(stalled_client_loses_no_count_and_is_told_of_dropped_records)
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

static void assert_same_as_by_name(uint64_t id, const char *name)
{
	struct tact_action_state by_id, by_name = action(name);

	tact_id_action(rig.frame, id, &by_id);
	assert_memory_equal(&by_id, &by_name, sizeof(by_id));
	assert_int_equal(tact_id_held(rig.frame, id), by_name.held);
	assert_int_equal(tact_id_pressed(rig.frame, id), by_name.presses > 0);
	assert_int_equal(tact_id_released(rig.frame, id), by_name.releases > 0);
	assert_int_equal(tact_id_cancelled(rig.frame, id), by_name.cancels > 0);
	assert_true(tact_id_axis(rig.frame, id) == by_name.value);
}

BOTH_TESTS(id_reads_what_the_name_does)
{
	tact_map_set_stretch(rig.map, true);
	define("Left", "-KEY_A");

	uint64_t id = tact_action_id(rig.game, rig.player, "Left");

	assert_in_range(id, 1, UINT64_C(1) << 48);
	tap(KEY_A);
	update();
	assert_action("Left", "held +1");
	assert_same_as_by_name(id, "Left");
	update();
	assert_same_as_by_name(id, "Left");
	press(KEY_A);
	update();
	unplug(rig.keyboard);
	update();
	assert_action("Left", "-1 !1");
	assert_same_as_by_name(id, "Left");
}

BOTH_TESTS(id_outlasts_a_map_that_moves_its_action)
{
	define("Jump", "KEY_SPACE");
	update();

	uint64_t jump = tact_action_id(rig.game, rig.player, "Jump");
	struct tact_frame *old = tact_frame_retain(rig.frame);

	tact_map_reset(rig.map);
	define("Duck", "KEY_C");
	define("Jump", "KEY_J");

	uint64_t duck = tact_action_id(rig.game, rig.player, "Duck");

	press(KEY_J);
	update();
	assert_true(tact_id_held(rig.frame, jump) && !tact_id_held(rig.frame, duck));
	assert_false(tact_id_held(old, jump) || tact_id_held(old, duck));
	tact_frame_release(old);
}

BOTH_TESTS(ids_of_two_contexts_stay_apart_and_stale_ones_are_inactive)
{
	tact_context other = attach_one(rig.game, "Jump", "KEY_J", PLAIN_CONTEXT);
	uint64_t others = tact_action_id(rig.game, other, "Jump");

	define("Jump", "KEY_SPACE");
	press(KEY_J);
	update();
	assert_true(tact_id_held(rig.frame, others));
	assert_false(tact_id_held(rig.frame, tact_action_id(rig.game, rig.player, "Jump")));
	assert_false(tact_id_held(rig.frame, 0) || tact_id_held(rig.frame, others + 5000) ||
		     tact_id_held(rig.frame, others | UINT64_C(1) << 48));
	tact_detach(rig.game, other);
	update();
	update();
	assert_false(tact_id_held(rig.frame, others));
	assert_int_equal(tact_action_id(rig.game, other, "Jump"), 0);
	assert_int_equal(tact_action_id(rig.game, rig.player, "Jmup"), 0);
	assert_contains(tact_error(), "\"Jmup\" is not defined");
}
