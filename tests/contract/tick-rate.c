/* A daemon clock whose rate changes while it runs, and a local clock that nobody moves. */
#include "tests/support/rig.h"

static unsigned presses;

static unsigned run_ticks(void)
{
	unsigned count = 0;

	for (update(); tact_next_tick(rig.game); count++)
		presses += commanded("Jump").presses;
	return count;
}

LOCAL_TEST(rate_that_changes_every_frame_gives_its_average)
{
	static const unsigned frames_ms[] = { 1, 4, 16, 17, 50 };

	define("Jump", "KEY_SPACE");
	for (size_t i = 0; i < LENGTH(frames_ms); i++) {
		unsigned ticks = 0, frames = 10000 / frames_ms[i];

		presses = 0;
		for (unsigned frame = 0; frame < frames; frame++) {
			tact_set_tick_rate(rig.game, frame % 2 ? 601 : 600, 10);
			tap(KEY_SPACE);
			pass_ms(frames_ms[i]);
			ticks += run_ticks();
		}
		assert_in_range(ticks, 599, 601);
		pass_ms(17);
		run_ticks();
		assert_int_equal(presses, frames);
	}
}

DAEMON_TEST(slewed_clock_keeps_up_with_real_time)
{
	uint64_t elapsed_us = 0;

	tact_set_tick_rate(rig.game, 200, 1);

	uint64_t start_us = clock_now_us();

	for (unsigned frame = 0; elapsed_us < 250 * US_PER_MS; frame++) {
		tact_set_tick_rate(rig.game, 200 + frame % 2, 1);
		elapsed_us = clock_now_us() - start_us;
		for (update(); tact_next_tick(rig.game);)
			continue;
	}
	assert_true(tact_command(rig.game, rig.player).tick >= 48);
}

LOCAL_TEST(change_of_rate_keeps_the_phase)
{
	define("Jump", "KEY_SPACE");
	tact_set_tick_rate(rig.game, 100, 1);
	pass_ms(5);
	tact_set_tick_rate(rig.game, 25, 1);
	assert_near(tact_tick_fraction(rig.game), 0.5);
	pass_ms(19);
	tap(KEY_SPACE);
	assert_int_equal(run_ticks(), 0);
	pass_ms(1);
	tap(KEY_SPACE);
	assert_int_equal(run_ticks(), 1);
	assert_commanded("Jump", "+1 -1");
	pass_ms(40);
	assert_int_equal(run_ticks(), 1);
	assert_commanded("Jump", "+1 -1");
}

LOCAL_TEST(changes_of_rate_keep_the_waiting_ticks_with_their_own_input)
{
	static const char *const expected[] = { "", "+1 -1", "", "held +1", "held", "-1" };

	define("Jump", "KEY_SPACE");
	tact_set_tick_rate(rig.game, 100, 1);
	pass_ms(19);
	tap(KEY_SPACE);
	pass_ms(1);
	tact_set_tick_rate(rig.game, 20, 1);
	pass_ms(50);
	press(KEY_SPACE);
	pass_ms(50);
	tact_set_tick_rate(rig.game, 500, 1);
	pass_ms(2);
	release(KEY_SPACE);
	pass_ms(2);
	update();
	for (size_t tick = 0; tick < LENGTH(expected); tick++) {
		assert_true(tact_next_tick(rig.game));
		assert_int_equal(tact_command(rig.game, rig.player).tick, tick);
		assert_commanded("Jump", expected[tick]);
	}
	assert_false(tact_next_tick(rig.game));
}

LOCAL_TEST(backlog_from_before_a_change_of_rate_is_folded_and_counted)
{
	define("Jump", "KEY_SPACE");
	tact_set_tick_rate(rig.game, 1000, 1);
	tap(KEY_SPACE);
	tact_local_advance(rig.game, 3600 * US_PER_S);
	tact_set_tick_rate(rig.game, 100, 1);
	pass_ms(20);
	assert_int_equal(run_ticks(), 1);
	assert_commanded("Jump", "+1 -1");
	assert_int_equal(tact_command(rig.game, rig.player).tick, 3600 * 1000 + 1);
}

LOCAL_TEST(waiting_on_a_local_clock_that_never_moved_gets_one_warning)
{
	for (int i = 0; i < 3; i++, tact_update(rig.game))
		tact_wait(rig.game, -1);
	assert_contains(tact_next_warning(rig.game), "call tact_local_advance()");
	assert_null(tact_next_warning(rig.game));
}

LOCAL_TEST(drawing_loop_on_a_local_clock_that_never_moved_gets_a_warning)
{
	tact_set_tick_rate(rig.game, 60, 1);
	for (int i = 0; i < 1000; i++)
		tact_update(rig.game);
	assert_contains(tact_next_warning(rig.game), "there are no ticks");
}

LOCAL_TEST(loop_that_moves_the_local_clock_gets_no_warning)
{
	tact_set_tick_rate(rig.game, 60, 1);
	for (int i = 0; i < 2000; i++) {
		pass_ms(1);
		tact_update(rig.game);
		tact_wait(rig.game, -1);
	}
	assert_null(tact_next_warning(rig.game));
}
