/* What a launcher hears: coins, exit chords and held buttons that it has reserved, and idleness. */
#include "libclient/api/connection.h"
#include "tests/support/rig.h"

BOTH_TESTS(longer_reserved_chord_fires_alone_in_either_order)
{
	struct tact *coin_counter = join(true);
	tact_lease coin = tact_reserve(coin_counter, "PAD_BACK", 0);
	tact_lease quit = tact_reserve(rig.game, "PAD_BACK+PAD_START", 0);

	press(TACT_PAD_BACK);
	tap(TACT_PAD_START);
	release(TACT_PAD_BACK);
	press(TACT_PAD_START);
	tap(TACT_PAD_BACK);
	release(TACT_PAD_START);
	assert_int_equal(tact_reserved(update(), quit), 2);
	assert_int_equal(tact_reserved(update_of(coin_counter), coin), 0);
	tap(TACT_PAD_BACK);
	assert_int_equal(tact_reserved(update_of(coin_counter), coin), 1);
}

LOCAL_TEST(firing_has_its_time_device_and_player)
{
	tact_lease coin = tact_reserve(rig.game, "PAD_BACK", 0);

	tact_reserve(rig.game, "PAD_BACK+PAD_START", 0);
	pass_ms(7);
	press(TACT_PAD_BACK);
	pass_ms(50);
	release(TACT_PAD_BACK);

	const struct tact_firing *firing = tact_reserved_firing(update(), 0);

	assert_int_equal(firing->reservation.id, coin.id);
	assert_int_equal(firing->time_us, 7000);
	assert_int_equal(firing->device, rig.pad);
	assert_int_equal(firing->player, 1);
	assert_true(firing->device_flags & TACT_DEVICE_VIRTUAL);
	assert_null(tact_reserved_firing(rig.frame, 1));
	assert_null(tact_reserved_firing(update(), 0));
}

BOTH_TESTS(firings_past_the_limit_are_still_counted)
{
	tact_lease coin = tact_reserve(rig.game, "KEY_5", 0);

	for (int i = 0; i <= TACT_MAX_FIRINGS; i++)
		tap(KEY_5);
	assert_int_equal(tact_reserved(update(), coin), TACT_MAX_FIRINGS + 1);
	assert_non_null(tact_reserved_firing(rig.frame, TACT_MAX_FIRINGS - 1));
	assert_null(tact_reserved_firing(rig.frame, TACT_MAX_FIRINGS));
}

BOTH_TESTS(reservation_for_one_player_leaves_the_others_to_the_game)
{
	int second = plug(TACT_DEVICE_PAD);
	tact_lease coin = tact_reserve_with(rig.game, "PAD_BACK",
					    &(struct tact_reserve_options){ .player = 2 });

	define("Map", "PAD_BACK");
	tap(TACT_PAD_BACK);
	set_on(second, TACT_PAD_BACK, 1);
	assert_int_equal(tact_reserved(update(), coin), 1);
	assert_int_equal(tact_reserved_firing(rig.frame, 0)->player, 2);
	assert_action("Map", "+1 -1");
}

LOCAL_TEST(two_players_hold_one_reserved_button_independently)
{
	int second = plug(TACT_DEVICE_PAD);
	tact_lease menu = tact_reserve(rig.game, "PAD_START", 1000);

	press(TACT_PAD_START);
	pass_ms(500);
	set_on(second, TACT_PAD_START, 1);
	set_on(second, TACT_PAD_START, 0);
	pass_ms(500);
	assert_int_equal(tact_reserved(update(), menu), 1);
}

LOCAL_TEST(tap_that_is_too_short_for_a_hold_reaches_the_game)
{
	struct tact_reserve_options options = { TACT_RESERVE_PASS_TAPS, .hold_ms = 2000 };
	tact_lease menu = tact_reserve_with(rig.game, "KEY_1", &options);

	tact_reserve(rig.game, "KEY_2", 2000);
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	define("Start", "KEY_1, KEY_2");
	tap(KEY_2);
	update();
	assert_action("Start", "+1 -1");
	assert_string_equal(records(), "+KEY_2 '2' -KEY_2");
	press(KEY_1);
	pass_ms(100);
	update();
	assert_action("Start", "");
	release(KEY_1);
	update();
	assert_action("Start", "+1 -1");
	assert_string_equal(records(), "+KEY_1 '1' -KEY_1");

	press(KEY_1);
	pass_ms(2000);
	release(KEY_1);
	assert_int_equal(tact_reserved(update(), menu), 1);
	assert_action("Start", "");

	/* A long hold is no tap, even if the reservation ends before it can fire. */
	press(KEY_1);
	settle();
	tact_release(rig.game, menu);
	settle();
	pass_ms(2000);
	release(KEY_1);
	update();
	assert_action("Start", "");
}

LOCAL_TEST(coins_that_fall_while_start_is_held_reach_the_game_if_the_exit_chord_never_fires)
{
	tact_lease quit = tact_reserve(rig.game, "PAD_BACK+PAD_START", 1000);

	define("Coin", "PAD_BACK");
	press(TACT_PAD_START);
	for (int i = 0; i < 3; i++)
		tap(TACT_PAD_BACK);
	press(TACT_PAD_BACK);
	release(TACT_PAD_START);
	pass_ms(2000);
	release(TACT_PAD_BACK);
	assert_int_equal(tact_reserved(update(), quit), 0);
	assert_action("Coin", "+4 -4");
}

DAEMON_TEST(launcher_is_told_of_the_time_in_which_coins_could_be_missed)
{
	uint64_t from_us = 0, until_us = 0;

	tact_reserve(rig.game, "KEY_5", 0);
	assert_false(tact_reserved_gap(update(), &from_us, &until_us));

	uint64_t before_us = clock_now_us();

	daemon_start(NULL);

	uint64_t after_us = clock_now_us();

	update_until(rig.game, tact_reserved_gap(frame, &from_us, &until_us));
	assert_true(from_us > 0 && from_us <= before_us && until_us >= after_us);
	assert_contains(tact_next_warning(rig.game), "tactd was away");
	assert_false(tact_reserved_gap(update(), &from_us, &until_us));
}

LOCAL_TEST(launcher_hears_of_idleness_whoever_has_the_seat)
{
	tact_request_seat(join(false), NULL);
	tact_watch_idle(rig.game, 1000, 0);
	pass_ms(900);
	tap(KEY_A);
	pass_ms(900);
	set(TACT_PAD_LEFT_X, 0.2F);
	assert_false(tact_idle(update()));
	pass_ms(100);
	assert_true(tact_idle(update()));
	set(TACT_REL + REL_X, 1);
	assert_false(tact_idle(update()));
}

LOCAL_TEST(ordinary_client_without_the_seat_hears_nothing_of_idleness)
{
	struct tact *behind = join(false);

	tact_watch_idle(behind, 100, TACT_IDLE_SWALLOW);
	pass_ms(200);
	assert_false(tact_idle(update_of(behind)));
	tap(KEY_A);
	assert_true(tact_typed(update(), WHOLE_GAME, KEY_A));
}

LOCAL_TEST(touch_or_key_that_ends_idleness_is_swallowed_whole)
{
	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT);
	tact_watch_idle(rig.game, 1000, TACT_IDLE_SWALLOW);
	pass_ms(1000);
	assert_true(tact_idle(update()));
	touch(0, TACT_PHASE_PRESS, 0.1F, 0.1F);
	pass_ms(10);
	touch(1, TACT_PHASE_PRESS, 0.3F, 0.1F);
	touch(0, TACT_PHASE_MOVE, 0.2F, 0.1F);
	touch(0, TACT_PHASE_RELEASE, 0, 0);
	touch(1, TACT_PHASE_RELEASE, 0, 0);
	assert_false(tact_idle(update()));
	assert_string_equal(records(), "");
	assert_near(tact_pointer(rig.frame, WHOLE_GAME).x, 960);
	pass_ms(1000);
	press(KEY_A);
	pass_ms(600);
	release(KEY_A);
	tap(KEY_B);
	update();
	assert_string_equal(records(), "+KEY_B 'b' -KEY_B");
}

LOCAL_TEST(walking_or_steering_gently_is_not_idleness)
{
	tact_watch_idle(rig.game, 1000, TACT_IDLE_SWALLOW);
	press(KEY_W);
	pass_ms(3000);
	assert_false(tact_idle(update()));
	release(KEY_W);
	for (int i = 0; i < 6; i++, pass_ms(500))
		set(TACT_PAD_LEFT_X, i % 2 ? 0.3F : -0.3F);
	assert_false(tact_idle(update()));
	pass_ms(500);
	assert_true(tact_idle(update()));
	tap(KEY_W);
	tap(KEY_SPACE);
	assert_false(tact_typed(update(), WHOLE_GAME, KEY_W));
	assert_true(tact_typed(rig.frame, WHOLE_GAME, KEY_SPACE));
}

LOCAL_TEST(touches_soon_after_the_one_that_wakes_the_screen_are_swallowed_too)
{
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	connection_set_wake_time(rig.game, 1000);
	tact_watch_idle(rig.game, 5000, TACT_IDLE_SWALLOW);
	pass_ms(5000);
	assert_true(tact_idle(update()));
	for (int i = 0; i < 3; i++) {
		touch(0, TACT_PHASE_PRESS, 0.1F, 0.1F);
		pass_ms(400);
		touch(0, TACT_PHASE_RELEASE, 0, 0);
	}
	update();
	assert_string_equal(records(), "");
	touch(0, TACT_PHASE_PRESS, 0.1F, 0.1F);
	assert_non_null(tact_contact(update(), 0));
}
