/* Mice, spinners, touchpads and absolute pointers. */
#include <signal.h>

#include "tests/kernel/rig.h"

KERNEL_TEST(quick_clicks_all_count_and_motion_adds_up)
{
	daemon_start("pointer-speed = 1");

	struct game *game = game_start("BTN_LEFT; BTN_RIGHT; REL_X; REL_WHEEL", 0);
	struct gadget *pointer = plug(mouse);

	for (int i = 0; i < 20; i++) {
		put(pointer, REL(REL_X), i - 3);
		put(pointer, REL(REL_Y), -1);
		put(pointer, REL(REL_WHEEL), i % 2);
		set(pointer, BTN_LEFT, i % 2 == 0);
		pause_ms(2);
	}
	settle();
	assert_edges(heard(game, "BTN_LEFT"), 10, 10, 0);
	assert_int_equal(game->pointer.dx, 130);
	assert_int_equal(game->pointer.dy, -20);
	assert_float_equal(game->pointer.wheel, 10, 0);
	assert_float_equal(heard(game, "REL_X").sum, 130, 0);
	assert_float_equal(heard(game, "REL_WHEEL").sum, 10, 0);

	put(pointer, BTN_LEFT, 1);
	set(pointer, BTN_RIGHT, 1);
	settle();
	assert_true(heard(game, "BTN_LEFT").held && heard(game, "BTN_RIGHT").held);
	assert_string_equal(node_status(pointer, "reader"), "libinput");
}

KERNEL_TEST(wheel_notches_tap_an_action_as_a_key_does)
{
	daemon_start("");

	struct game *game = game_start("WHEEL_UP, KEY_E", 0);
	struct gadget *pointer = plug(mouse), *keys = plug(keyboard);

	set(pointer, REL(REL_WHEEL), 1);
	set(pointer, REL(REL_WHEEL), 1);
	set(pointer, REL(REL_WHEEL), -1);
	tap(keys, KEY_E);
	settle();
	assert_edges(heard(game, "WHEEL_UP, KEY_E"), 3, 3, 0);
}

KERNEL_TEST(each_edge_and_count_reaches_one_command_on_either_clock)
{
	daemon_start("");

	struct gadget *pointer = plug(mouse), *keys = plug(keyboard);

	for (int own_clock = 0; own_clock <= 1; own_clock++) {
		struct game *game = game_start("KEY_SPACE; REL_X", 0);

		game->has_tick_rate = !own_clock;
		tact_set_tick_rate(game->tact, own_clock ? 0 : 10, 1);
		settle();
		tap(keys, KEY_SPACE);
		set(pointer, REL(REL_X), 10);
		settle();
		set(pointer, REL(REL_X), 8);
		game->own_clock = own_clock;
		await(commanded(game, "REL_X").sum >= 18);
		assert_float_equal(commanded(game, "REL_X").sum, 18, 0);
		assert_edges(commanded(game, "KEY_SPACE"), 1, 1, 0);
		game_stop(game);
	}
}

KERNEL_TEST(eight_kilohertz_mouse_loses_nothing_unflagged)
{
	daemon_start("");

	struct game *game = game_start("BTN_LEFT", 0);
	struct gadget *pointer = plug(mouse);

	for (int count = 0; count < 16000; count++) {
		set(pointer, REL(REL_X), 1);
		if (count == 8000)
			tap(pointer, BTN_LEFT);
		/* The guest cannot promise to keep up, so the mouse waits after each 5 ms's worth. */
		if (count % 40 == 39)
			games_sync();
	}
	settle();
	assert_int_equal(game->pointer.dx, 16000);
	assert_edges(heard(game, "BTN_LEFT"), 1, 1, 0);
	assert_false(game->overflowed);
}

KERNEL_TEST(overflow_is_flagged_and_state_matches_the_device_again)
{
	daemon_start("");

	struct game *game = game_start("BTN_LEFT, BTN_SOUTH; BTN_RIGHT, BTN_EAST", 0);
	const struct {
		struct gadget *gadget;
		uint16_t lost_up, lost_down, flood;
	} cases[] = {
		{ plug(mouse), BTN_LEFT, BTN_RIGHT, REL(REL_X) },
		{ plug(pad), BTN_SOUTH, BTN_EAST, ABS(ABS_X) },
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		set(cases[i].gadget, cases[i].lost_up, 1);
		await(heard(game, "BTN_LEFT, BTN_SOUTH").held);
		game->overflowed = false;
		daemon_freeze();
		set(cases[i].gadget, cases[i].lost_up, 0);
		set(cases[i].gadget, cases[i].lost_down, 1);
		for (int value = 1; value < 2000; value++)
			set(cases[i].gadget, cases[i].flood, value);
		kill(daemon_pid, SIGCONT);
		await(game->overflowed && heard(game, "BTN_RIGHT, BTN_EAST").held);
		assert_false(heard(game, "BTN_LEFT, BTN_SOUTH").held);
		set(cases[i].gadget, cases[i].lost_down, 0);
		await(!heard(game, "BTN_RIGHT, BTN_EAST").held);
	}
}

KERNEL_TEST(touchpad_moves_the_pointer_and_clicks)
{
	struct design touchpad = {
		"Touchpad",
		.maximum = 4095,
		.controls = CONTROLS(BTN_LEFT, BTN_RIGHT, BTN_TOUCH, BTN_TOOL_FINGER, ABS(ABS_X),
				     ABS(ABS_Y)),
	};

	daemon_start("");

	struct game *game = game_start("BTN_LEFT", 0);
	struct gadget *gadget = plug(touchpad);

	assert_string_equal(node_status(gadget, "kind"), "touchpad");
	assert_string_equal(node_status(gadget, "reader"), "libinput");
	put(gadget, BTN_TOUCH, 1);
	put(gadget, BTN_TOOL_FINGER, 1);
	put(gadget, ABS(ABS_Y), 2000);
	for (int32_t x = 1500; x < 2500; x += 25) {
		set(gadget, ABS(ABS_X), x);
		pause_ms(5);
		games_sync();
	}
	tap(gadget, BTN_LEFT);
	await(heard(game, "BTN_LEFT").releases == 1);
	assert_true(game->pointer.dx > 0 && game->pointer.x > 960);
	assert_int_equal(game->contact_count, 0);
}

KERNEL_TEST(spinner_and_dial_turn_actions_and_leave_the_pointer)
{
	daemon_start("");

	struct game *game = game_start("REL_X; REL_DIAL; BTN_0", 0);
	struct gadget *spinner =
		plug((struct design){ "Spinner", .controls = CONTROLS(REL(REL_X)) });
	struct gadget *dial =
		plug((struct design){ "Knob", .controls = CONTROLS(REL(REL_DIAL), BTN_0) });

	set(spinner, REL(REL_X), 7);
	set(dial, REL(REL_DIAL), -3);
	tap(dial, BTN_0);
	settle();
	assert_float_equal(heard(game, "REL_X").sum, 7, 0);
	assert_float_equal(heard(game, "REL_DIAL").sum, -3, 0);
	assert_edges(heard(game, "BTN_0"), 1, 1, 0);
	assert_at(&game->pointer, 960, 540);
	assert_string_equal(node_status(dial, "player"), "0");
}

KERNEL_TEST(trackball_with_a_spinner_keeps_every_axis)
{
	daemon_start("");

	struct game *game = game_start("REL_X; REL_Z; REL_DIAL; BTN_LEFT+REL_MISC", 0);
	struct gadget *both = plug((struct design){
		"Trackball", .controls = CONTROLS(REL(REL_X), REL(REL_Y), REL(REL_Z), REL(REL_DIAL),
						  REL(REL_MISC), BTN_LEFT, BTN_RIGHT) });

	assert_string_equal(node_status(both, "reader"), "libinput");
	daemon_freeze();
	put(both, REL(REL_X), 3);
	put(both, REL(REL_Z), 7);
	set(both, REL(REL_DIAL), -5);
	set(both, REL(REL_MISC), 1);
	set(both, BTN_LEFT, 1);
	set(both, REL(REL_MISC), 2);
	kill(daemon_pid, SIGCONT);
	settle();
	assert_float_equal(heard(game, "REL_X").sum, 3, 0);
	assert_float_equal(heard(game, "REL_Z").sum, 7, 0);
	assert_float_equal(heard(game, "REL_DIAL").sum, -5, 0);
	assert_float_equal(heard(game, "BTN_LEFT+REL_MISC").sum, 2, 0);
}

KERNEL_TEST(absolute_pointer_clicks_where_it_points)
{
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *tablet = plug((struct design){
		"Tablet", .controls = CONTROLS(ABS(ABS_X), ABS(ABS_Y), BTN_LEFT, BTN_RIGHT),
		.maximum = 999 });

	put(tablet, BTN_LEFT, 1);
	put(tablet, ABS(ABS_X), 250);
	set(tablet, ABS(ABS_Y), 750);
	await(heard(game, TACT_UI_CLICK).held);
	assert_at(last_record(game, TACT_RECORD_BUTTON, TACT_PHASE_PRESS), 480, 810);
	assert_string_equal(node_status(tablet, "reader"), "libinput");
}
