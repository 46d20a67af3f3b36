/* Idleness, and the press that ends it. */
#include "tests/support/rig.h"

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
