/* Commands, on the daemon's clock and on the game's. */
#include <math.h>
#include <stdio.h>

#include "tests/support/rig.h"

/* Runs the ticks that are due, and returns an action's edges in each, as "+1 -1||held +1". */
static const char *run_ticks(const char *name)
{
	static char text[1024];
	size_t length = 0;

	update();
	text[0] = '\0';
	while (tact_next_tick(rig.game))
		length += (size_t)snprintf(text + length, sizeof(text) - length, "%s|",
					   edges_of(commanded(name)));
	return text;
}

static struct tact_command command(void)
{
	return tact_command(rig.game, rig.player);
}

LOCAL_TEST(edge_lands_in_the_tick_in_which_it_happened_though_read_late)
{
	define("Jump", "KEY_SPACE");
	tact_set_tick_rate(rig.game, 100, 1);
	pass_ms(19);
	tap(KEY_SPACE);
	pass_ms(1);
	press(KEY_SPACE);
	pass_ms(25);
	release(KEY_SPACE);
	pass_ms(5);
	assert_string_equal(run_ticks("Jump"), "|+1 -1|held +1|held|-1|");
	assert_near(commanded("Jump").down_fraction, 0.5);
	assert_int_equal(command().tick, 4);
	assert_int_equal(command().sequence, 5);
	assert_int_equal(command().fingerprint, tact_map_fingerprint(rig.map));
}

LOCAL_TEST(edges_in_one_slot_are_split_at_the_end_of_a_tick)
{
	define("Jump", "KEY_SPACE");
	tact_set_tick_rate(rig.game, 60, 1);
	tact_local_advance(rig.game, 16666);
	press(KEY_SPACE);
	tact_local_advance(rig.game, 1);
	release(KEY_SPACE);
	pass_ms(17);
	assert_string_equal(run_ticks("Jump"), "held +1|-1|");
}

static void assert_totals_over_slow_and_fast_frames(bool game_clock)
{
	unsigned presses = 0, releases = 0;
	float motion = 0;

	define("Jump", "KEY_SPACE");
	define("Look", "REL_X");
	tact_set_tick_rate(rig.game, game_clock ? 0 : 100, 1);
	tap(KEY_SPACE);
	set(TACT_REL + REL_X, 10);
	pass_ms(5);
	update();
	assert_false(tact_next_tick(rig.game));
	assert_action("Jump", "+1 -1");
	set(TACT_REL + REL_X, 8);
	pass_ms(25);
	update();
	for (int i = 0; i < 3; i++) {
		if (game_clock)
			tact_begin_tick(rig.game);
		else
			assert_true(tact_next_tick(rig.game));
		presses += commanded("Jump").presses;
		releases += commanded("Jump").releases;
		motion += commanded("Look").value + (float)command().pointer.dx;
	}
	assert_true(presses == 1 && releases == 1 && motion == 2 * 18);
	assert_near(action("Look").value, 8);
}

LOCAL_TEST(daemon_clock_gives_each_edge_and_delta_to_one_command)
{
	assert_totals_over_slow_and_fast_frames(false);
}

LOCAL_TEST(game_clock_gives_each_edge_and_delta_to_one_command)
{
	assert_totals_over_slow_and_fast_frames(true);
}

LOCAL_TEST(both_clocks_make_the_same_command_of_the_same_input)
{
	struct tact_command commands[2];

	define("Jump", "KEY_SPACE");
	define("Right", "PAD_LEFT_X");
	for (size_t game_clock = 0; game_clock < 2; game_clock++) {
		tact_set_tick_rate(rig.game, game_clock ? 0 : 100, 1);
		tact_warp_pointer(rig.game, 10, 20);
		set(TACT_REL + REL_X, 5);
		set(TACT_REL + REL_WHEEL, 1);
		set(TACT_PAD_LEFT_X, 0.4F);
		press(KEY_SPACE);
		pass_ms(4);
		release(KEY_SPACE);
		pass_ms(6);
		update();
		if (game_clock)
			tact_begin_tick(rig.game);
		else
			assert_true(tact_next_tick(rig.game));
		commands[game_clock] = command();
	}
	assert_memory_equal(commands[0].slots, commands[1].slots, sizeof(commands[0].slots));
	assert_memory_equal(&commands[0].pointer, &commands[1].pointer,
			    sizeof(commands[0].pointer));
	assert_commanded("Jump", "+1 -1");
	assert_near(commanded("Jump").down_fraction, 0.4);
	assert_true(commanded("Right").value > 0);
	assert_true(command().pointer.x == 15 && command().pointer.dx == 5 &&
		    command().pointer.wheel == 1);
}

DAEMON_TEST(tap_between_ticks_reaches_one_command)
{
	unsigned presses = 0, ticks_since = 0;

	define("Jump", "KEY_SPACE");
	tact_set_tick_rate(rig.game, 500, 1);
	for (int i = 0; i < 100; i++) {
		tap(KEY_SPACE);
		settle();
	}
	while (ticks_since < 10) {
		update_until(rig.game, tact_next_tick(rig.game));
		presses += commanded("Jump").presses;
		ticks_since += presses >= 100;
	}
	assert_int_equal(presses, 100);
}

LOCAL_TEST(fractional_rate_does_not_drift)
{
	unsigned ticks = 0;

	tact_set_tick_rate(rig.game, 60000, 1001);
	for (int i = 0; i < 10010; i++) {
		tact_local_advance(rig.game, 100 * US_PER_MS - (i == 0));
		for (update(); tact_next_tick(rig.game);)
			ticks++;
	}
	assert_int_equal(ticks, 59999);
	tact_local_advance(rig.game, 1);
	assert_string_equal(run_ticks(TACT_UI_CLICK), "|");
}

LOCAL_TEST(all_contexts_step_together_with_commands_of_their_own)
{
	tact_context second = attach_one(rig.game, "Jump", "KEY_UP", PLAIN_CONTEXT);

	define("Jump", "KEY_SPACE");
	tact_set_tick_rate(rig.game, 100, 1);
	tap(KEY_UP);
	pass_ms(10);
	assert_string_equal(run_ticks("Jump"), "|");

	struct tact_command other = tact_command(rig.game, second);

	assert_int_equal(other.tick, command().tick);
	assert_true(tact_command_pressed(&other, rig.map, "Jump"));
}

LOCAL_TEST(game_can_ask_how_far_into_the_next_tick_it_is)
{
	tact_set_tick_rate(rig.game, 100, 1);
	pass_ms(23);
	run_ticks(TACT_UI_CLICK);
	assert_near(tact_tick_fraction(rig.game), 0.3);
}

LOCAL_TEST(ticks_go_on_without_the_seat_with_nothing_held)
{
	struct tact *other = join(false);

	define("Walk", "KEY_W");
	tact_set_tick_rate(rig.game, 100, 1);
	press(KEY_W);
	pass_ms(15);
	tact_request_seat(other, NULL);
	pass_ms(25);
	assert_string_equal(run_ticks("Walk"), "held +1|-1 !1|||");
	leave(other);
	pass_ms(10);
	assert_string_equal(run_ticks("Walk"), "held|");
	assert_int_equal(command().tick, 4);
}

LOCAL_TEST(backlog_is_folded_into_one_flagged_tick_with_its_edges)
{
	define("Jump", "KEY_SPACE");
	tact_set_tick_rate(rig.game, 100, 1);
	for (int i = 0; i < 3; i++, pass_ms(100))
		tap(KEY_SPACE);
	assert_string_equal(run_ticks("Jump"), "+3 -3|");
	assert_int_equal(command().flags, TACT_COMMAND_FOLDED);
	assert_int_equal(command().tick, 29);
	tact_set_backlog_limit(rig.game, 15);
	pass_ms(20);
	assert_string_equal(run_ticks("Jump"), "||");
	assert_int_equal(command().flags, 0);
	assert_int_equal(command().sequence, 3);
	pass_ms(30);
	assert_string_equal(run_ticks("Jump"), "|");
}

LOCAL_TEST(backlog_is_not_folded_up_to_a_quarter_of_a_second)
{
	tact_set_tick_rate(rig.game, 100, 1);
	pass_ms(250);
	assert_int_equal(strlen(run_ticks(TACT_UI_CLICK)), 25);
	pass_ms(270);
	assert_string_equal(run_ticks(TACT_UI_CLICK), "|");
}

BOTH_TESTS(view_is_identity_until_set_and_then_carried)
{
	const float turned[4] = { 0, 1, 0, 0 }, identity[4] = { 0, 0, 0, 1 };

	tact_begin_tick(rig.game);
	assert_memory_equal(command().view, identity, sizeof(identity));
	assert_int_equal(tact_set_view(rig.game, rig.player, turned), 0);
	assert_true(tact_set_view(rig.game, rig.player, (float[4]){ NAN }) < 0);
	assert_memory_equal(command().view, turned, sizeof(turned));
}

BOTH_TESTS(server_with_other_bindings_reads_a_command_as_its_sender_did)
{
	struct tact_map *servers = tact_map_create();
	unsigned char bytes[TACT_COMMAND_MAX_BYTES];
	struct tact_command received;

	tact_map_define(servers, "Right", "KEY_D");
	define("Right", "PAD_LEFT_X");
	set(TACT_PAD_LEFT_X, -0.8F);
	update();
	tact_begin_tick(rig.game);

	struct tact_command sent = command();
	int size = tact_command_encode(&sent, bytes, sizeof(bytes));

	assert_int_equal(tact_command_decode(&received, bytes, (size_t)size), 0);

	struct tact_action_state right = tact_command_action(&received, servers, "Right");

	assert_string_equal(edges_of(right), "held +1");
	assert_true(right.value == commanded("Right").value);
	assert_true(right.down_fraction == commanded("Right").down_fraction);
	tact_map_destroy(servers);
}

LOCAL_TEST(pause_gives_no_ticks_and_drops_its_presses_while_frames_go_on)
{
	define("Jump", "KEY_SPACE");
	tact_set_tick_rate(rig.game, 100, 1);
	tact_set_paused(rig.game, true);
	tap(KEY_SPACE);
	set(TACT_REL + REL_X, 5);
	pass_ms(50);
	assert_string_equal(run_ticks("Jump"), "");
	assert_action("Jump", "+1 -1");

	/* Not yet read when the pause ends. */
	press(KEY_SPACE);
	set(TACT_REL + REL_X, 5);
	pass_ms(5);
	tact_set_paused(rig.game, false);
	pass_ms(10);
	assert_string_equal(run_ticks("Jump"), "held|");
	assert_int_equal(command().pointer.dx, 0);
	release(KEY_SPACE);
	tap(KEY_SPACE);
	pass_ms(10);
	assert_string_equal(run_ticks("Jump"), "+1 -1|");
}

LOCAL_TEST(release_during_a_pause_still_answers_the_press_before_it)
{
	define("Charge", "KEY_SPACE");
	tact_set_tick_rate(rig.game, 100, 1);
	press(KEY_SPACE);
	pass_ms(10);
	assert_string_equal(run_ticks("Charge"), "held +1|");
	tact_set_paused(rig.game, true);
	release(KEY_SPACE);
	tap(KEY_SPACE);
	update();
	update();
	tact_set_paused(rig.game, false);
	pass_ms(20);
	assert_string_equal(run_ticks("Charge"), "-1 !1||");
}

BOTH_TESTS(game_clock_single_steps_during_a_pause)
{
	define("Jump", "KEY_SPACE");
	tact_set_paused(rig.game, true);
	tap(KEY_SPACE);
	update();
	press(KEY_SPACE);
	update();
	tact_begin_tick(rig.game);
	assert_commanded("Jump", "held +1");
}

BOTH_TESTS(commands_follow_a_new_maps_slots_without_losing_an_edge)
{
	define("Duck", "KEY_C");
	define("Jump", "KEY_SPACE");
	tap(KEY_SPACE);
	update();
	tact_map_reset(rig.map);
	define("Jump", "KEY_SPACE");
	define("New", "KEY_N");
	tact_begin_tick(rig.game);
	assert_commanded("Jump", "+1 -1");
	assert_commanded("New", "");
}

BOTH_TESTS(press_just_before_the_end_of_a_pause_reaches_no_tick)
{
	define("Jump", "KEY_SPACE");
	tact_set_paused(rig.game, true);
	tap(KEY_SPACE);
	settle();
	tact_set_paused(rig.game, false);
	press(KEY_SPACE);
	update();
	tact_begin_tick(rig.game);
	assert_commanded("Jump", "held +1");
}

LOCAL_TEST(leap_of_a_year_is_one_tick_and_no_work)
{
	tact_set_tick_rate(rig.game, 1000, 1);
	tap(BTN_LEFT);
	tact_local_advance(rig.game, US_PER_S * 86400 * 365);
	assert_string_equal(run_ticks(TACT_UI_CLICK), "+1 -1|");
	assert_int_equal(command().tick, UINT64_C(1000) * 86400 * 365 - 1);
}
