/* Mice, spinners and touch panels. */
#include <signal.h>

#include "tests/kernel/rig.h"

static void quick_clicks_all_count_and_motion_adds_up(UNUSED void **state)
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

static void wheel_notches_tap_an_action_as_a_key_does(UNUSED void **state)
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

static void each_edge_and_count_reaches_one_command_on_either_clock(UNUSED void **state)
{
	daemon_start("");

	struct gadget *pointer = plug(mouse), *keys = plug(keyboard);

	for (int own_clock = 0; own_clock <= 1; own_clock++) {
		struct game *game = game_start("KEY_SPACE; REL_X", 0);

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

static void eight_kilohertz_mouse_loses_nothing_unflagged(UNUSED void **state)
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

static void overflow_is_flagged_and_state_matches_the_device_again(UNUSED void **state)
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

static void spinner_and_dial_turn_actions_and_leave_the_pointer(UNUSED void **state)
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
	assert_near(&game->pointer, 960, 540);
	assert_string_equal(node_status(dial, "player"), "0");
}

/* The press comes before the position, as on the panels that caught other stacks out. */
static void tap_panel(struct gadget *panel, int32_t x, int32_t y)
{
	put(panel, BTN_TOUCH, 1);
	put(panel, ABS(ABS_X), x);
	set(panel, ABS(ABS_Y), y);
	put(panel, ABS(ABS_X), 0);
	put(panel, ABS(ABS_Y), 0);
	set(panel, BTN_TOUCH, 0);
	settle();
}

static void rotation_turns_touches_without_a_restart(UNUSED void **state)
{
	daemon_start("");

	struct game *game = game_start("BTN_LEFT", 0);
	struct gadget *panel = plug(single_touch);

	tact_set_viewport(game->tact, 800, 480);
	settle();
	tap_panel(panel, 1024, 1024);
	assert_near(&game->pointer, 200, 120);
	daemon_reload("[device]\nkind = touchscreen\nrotation = 180");
	tap_panel(panel, 1024, 1024);
	assert_near(&game->pointer, 600, 360);
	assert_edges(heard(game, "BTN_LEFT"), 2, 2, 0);
	assert_int_equal(count_records(game, TACT_RECORD_DEVICE_REMOVED, 0, 0), 0);
}

static void touch_presses_where_it_lands_and_meets_the_blockers_there(UNUSED void **state)
{
	daemon_start("");

	struct game *game = game_start("BTN_LEFT", 0);
	struct gadget *panel = plug(single_touch);

	tact_set_viewport(game->tact, 4096, 4096);
	tact_set_blockers(game->tact, &(struct tact_rect){ 2900, 2900, 200, 200 }, 1);
	settle();
	tap_panel(panel, 100, 100);
	tap_panel(panel, 3000, 3000);
	assert_near(last_record(game, TACT_RECORD_BUTTON, TACT_PHASE_PRESS), 3000, 3000);
	assert_edges(heard(game, TACT_UI_CLICK), 2, 2, 0);
	assert_edges(heard(game, "BTN_LEFT"), 1, 1, 0);
}

static void list_finger(struct gadget *panel, int32_t id, int32_t x, int32_t y)
{
	if (id >= 0)
		put(panel, ABS(ABS_MT_TRACKING_ID), id);
	put(panel, ABS(ABS_MT_POSITION_X), x);
	put(panel, ABS(ABS_MT_POSITION_Y), y);
	put_event(panel, EV_SYN, SYN_MT_REPORT, 0);
}

static void slotless_panel_keeps_its_fingers_apart_and_lifts_them_in_place(UNUSED void **state)
{
	struct design slotless = single_touch;

	slotless.controls = CONTROLS(BTN_TOUCH, ABS(ABS_X), ABS(ABS_Y), ABS(ABS_MT_TRACKING_ID),
				     ABS(ABS_MT_POSITION_X), ABS(ABS_MT_POSITION_Y));
	daemon_start("");

	struct game *game = game_start("BTN_LEFT", 0);
	struct gadget *panel = plug(slotless);

	tact_set_viewport(game->tact, 4096, 4096);
	settle();
	list_finger(panel, 0, 500, 300);
	set(panel, BTN_TOUCH, 1);
	set(panel, BTN_TOUCH, 0);
	settle();
	assert_near(last_record(game, TACT_RECORD_TOUCH, TACT_PHASE_RELEASE), 500, 300);
	assert_edges(heard(game, "BTN_LEFT"), 1, 1, 0);

	list_finger(panel, -1, 100, 100);
	list_finger(panel, -1, 2000, 2000);
	set(panel, BTN_TOUCH, 1);
	list_finger(panel, -1, 2010, 2000);
	end(panel);
	settle();
	assert_near(last_record(game, TACT_RECORD_TOUCH, TACT_PHASE_RELEASE), 100, 100);
	assert_int_equal(count_records(game, TACT_RECORD_TOUCH, 0, TACT_PHASE_PRESS), 3);
	assert_int_equal(game->contact_count, 1);
}

static void tap_between_two_updates_is_a_press_and_a_release(UNUSED void **state)
{
	daemon_start("");

	struct game *game = game_start("BTN_LEFT; KEY_SPACE", 0);
	struct gadget *panel = plug(multitouch), *keys = plug(keyboard);

	touch(panel, 0, 100, 100);
	pause_ms(1);
	touch(panel, 0, -1, 0);
	tap(keys, KEY_SPACE);
	settle();
	assert_edges(heard(game, "BTN_LEFT"), 1, 1, 0);
	assert_edges(heard(game, "KEY_SPACE"), 1, 1, 0);
	assert_false(heard(game, "BTN_LEFT").held);
	assert_string_equal(node_status(panel, "reader"), "libinput");
}

static void two_panels_share_one_viewport_and_cancel_on_unplug(UNUSED void **state)
{
	daemon_start("[device]\nport = upper\nregion = 0 0 1 0.5\n"
		     "[device]\nport = lower\nregion = 0 0.5 1 0.5");

	struct game *game = game_start("", 0);
	struct gadget *upper = plug(in_port(multitouch, "upper"));
	struct gadget *lower = plug(in_port(multitouch, "lower"));

	tact_set_viewport(game->tact, 800, 960);
	settle();
	touch(upper, 0, 2048, 2048);
	touch(lower, 0, 2048, 2048);
	await(game->contact_count == 2);

	const struct tact_frame *frame = tact_update(game->tact);

	assert_near(tact_contact(frame, 0), 400, 240);
	assert_near(tact_contact(frame, 1), 400, 720);
	assert_int_not_equal(tact_contact(frame, 0)->id, tact_contact(frame, 1)->id);
	unplug(lower);
	await(game->contact_count == 1);
	assert_near(last_record(game, TACT_RECORD_TOUCH, TACT_PHASE_CANCEL), 400, 720);
}

static void absolute_pointer_clicks_where_it_points(UNUSED void **state)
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
	assert_near(last_record(game, TACT_RECORD_BUTTON, TACT_PHASE_PRESS), 480, 810);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		kernel_test(quick_clicks_all_count_and_motion_adds_up),
		kernel_test(wheel_notches_tap_an_action_as_a_key_does),
		kernel_test(each_edge_and_count_reaches_one_command_on_either_clock),
		kernel_test(eight_kilohertz_mouse_loses_nothing_unflagged),
		kernel_test(overflow_is_flagged_and_state_matches_the_device_again),
		kernel_test(spinner_and_dial_turn_actions_and_leave_the_pointer),
		kernel_test(rotation_turns_touches_without_a_restart),
		kernel_test(touch_presses_where_it_lands_and_meets_the_blockers_there),
		kernel_test(slotless_panel_keeps_its_fingers_apart_and_lifts_them_in_place),
		kernel_test(tap_between_two_updates_is_a_press_and_a_release),
		kernel_test(two_panels_share_one_viewport_and_cancel_on_unplug),
		kernel_test(absolute_pointer_clicks_where_it_points),
	};

	return run_kernel_tests(tests);
}
