/* Focus inside one client: keyboard leases, UI blockers and the host's hold. */
#include "tests/support/rig.h"

static const struct tact_rect panel = { 0, 0, 100, 100 };

BOTH_TESTS(exclusive_lease_makes_space_text_while_other_devices_go_on)
{
	define("Jump", "KEY_SPACE, PAD_SOUTH");
	tact_begin_editing(rig.game, 1);
	tap(KEY_B);
	tap(KEY_SPACE);
	tap(KEY_C);
	press(TACT_PAD_SOUTH);
	update();
	assert_string_equal(text_of(rig.player), "b c");
	assert_action("Jump", "held +1");
}

BOTH_TESTS(pass_through_lease_feeds_both)
{
	define("Jump", "KEY_SPACE");
	tact_capture(rig.game, TACT_CAPTURE_TEXT);

	tact_lease lease = tact_lease_keyboard(rig.game, 1, TACT_LEASE_PASS);

	tap(KEY_SPACE);
	assert_int_equal(tact_next_lease_record(update(), lease, NULL)->codepoint, ' ');
	assert_action("Jump", "+1 -1");
}

BOTH_TESTS(newest_lease_wins_and_releasing_it_restores_nobody)
{
	tact_lease first = tact_lease_keyboard(rig.game, 1, TACT_LEASE_EXCLUSIVE);
	tact_lease second = tact_lease_keyboard(rig.game, 2, TACT_LEASE_EXCLUSIVE);
	tact_lease third = tact_lease_keyboard(rig.game, 2, TACT_LEASE_EXCLUSIVE);

	assert_int_not_equal(second.id, third.id);
	tact_release(rig.game, second);
	assert_true(tact_has_keyboard(update(), third));
	tact_release(rig.game, third);
	define("Jump", "KEY_SPACE");
	tap(KEY_SPACE);
	assert_false(tact_has_keyboard(update(), first) || tact_has_keyboard(rig.frame, third));
	assert_action("Jump", "+1 -1");
}

BOTH_TESTS(lease_cancels_a_held_action_but_not_a_frame_already_taken)
{
	define("Charge", "KEY_SPACE");
	define("Walk", "KEY_W, PAD_DPAD_UP");
	press(KEY_SPACE);
	press(KEY_W);
	press(TACT_PAD_DPAD_UP);
	update();
	tact_begin_editing(rig.game, 1);
	settle();
	assert_action("Charge", "held +1");
	update();
	assert_action("Charge", "-1 !1");
	assert_action("Walk", "held");
}

BOTH_TESTS(escape_that_closed_a_field_does_not_also_pause)
{
	define("Pause", "KEY_ESC");

	tact_lease lease = tact_begin_editing(rig.game, 1);

	press(KEY_ESC);
	tact_release(rig.game, lease);

	tact_context late = attach_one(rig.game, "Pause", "KEY_ESC", PLAIN_CONTEXT);

	update();
	assert_action("Pause", "held");
	assert_in(rig.frame, late, "Pause", "held");
	release(KEY_ESC);
	update();
	assert_action("Pause", "");
	tap(KEY_ESC);
	update();
	assert_action("Pause", "+1 -1");
	assert_in(rig.frame, late, "Pause", "+1 -1");
}

BOTH_TESTS(click_on_a_menu_never_fires_the_gun)
{
	define("Fire", "BTN_LEFT");
	define("Aim", "BTN_RIGHT");
	tact_set_blockers(rig.game, &panel, 1);
	tact_warp_pointer(rig.game, 50, 50);
	press(BTN_LEFT);
	press(BTN_RIGHT);
	assert_true(tact_pointer_blocked(update()));
	assert_action(TACT_UI_CLICK, "held +1");
	assert_action("Aim", "held +1");
	set(TACT_REL + REL_X, 500);
	tact_set_blockers(rig.game, NULL, 0);
	define("Other", "KEY_A");
	assert_false(tact_pointer_blocked(update()));
	assert_action(TACT_UI_CLICK, "held");
	assert_action("Fire", "");
	tact_begin_tick(rig.game);
	assert_commanded("Fire", "");
	assert_commanded(TACT_UI_CLICK, "");
}

BOTH_TESTS(blockers_catch_whatever_the_click_is_bound_to)
{
	define(TACT_UI_CLICK, "PAD_SOUTH");
	define("Jump", "PAD_SOUTH");
	define("Fire", "BTN_LEFT");
	tact_set_blockers(rig.game, &panel, 1);
	tact_warp_pointer(rig.game, 50, 50);
	tap(TACT_PAD_SOUTH);
	tap(BTN_LEFT);
	update();
	assert_action(TACT_UI_CLICK, "+1 -1");
	assert_action("Jump", "");
	assert_action("Fire", "+1 -1");
}

BOTH_TESTS(drag_that_began_in_the_world_stays_the_guns)
{
	define("Fire", "BTN_LEFT");
	tact_set_blockers(rig.game, &panel, 1);
	press(BTN_LEFT);
	tact_warp_pointer(rig.game, 50, 50);
	define("Other", "KEY_A");
	update();
	tact_begin_tick(rig.game);
	assert_action("Fire", "held +1");
	assert_commanded("Fire", "held +1");
	assert_commanded(TACT_UI_CLICK, "held +1");
}

BOTH_TESTS(touch_is_tested_against_blockers_where_it_lands)
{
	define("Fire", "BTN_LEFT");
	tact_set_blockers(rig.game, &panel, 1);
	touch(0, TACT_PHASE_PRESS, 0.01F, 0.01F);
	touch(0, TACT_PHASE_RELEASE, 0, 0);
	touch(0, TACT_PHASE_PRESS, 0.7F, 0.7F);
	update();
	assert_action(TACT_UI_CLICK, "held +2 -1");
	assert_action("Fire", "held +1");
}

BOTH_TESTS(wheel_reads_zero_over_a_blocker_but_its_records_come)
{
	define("Next", "WHEEL_UP");
	define("Zoom", "REL_WHEEL");
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	tact_set_blockers(rig.game, &panel, 1);
	tact_warp_pointer(rig.game, 50, 50);
	set(TACT_REL + REL_WHEEL, 2);
	assert_near(tact_pointer(update(), rig.player).wheel, 0);
	assert_action("Next", "");
	assert_near(action("Zoom").value, 0);
	assert_near(tact_next_record(rig.frame, NULL)->dy, 2);
}

BOTH_TESTS(blockers_have_a_limit_that_is_named)
{
	struct tact_rect rects[TACT_MAX_BLOCKERS + 1] = { [TACT_MAX_BLOCKERS - 1] = { 0, 0, 5000,
										      5000 } };

	assert_int_equal(tact_set_blockers(rig.game, rects, TACT_MAX_BLOCKERS), 0);
	assert_true(tact_set_blockers(rig.game, rects, LENGTH(rects)) < 0);
	assert_contains(tact_error(), "limit of 256");
	assert_true(tact_pointer_blocked(update()));
}

static tact_context attach_host(const char *bindings)
{
	return attach_one(rig.game, "Fly", bindings,
			  (struct tact_context_options){ .flags = TACT_CONTEXT_HOST });
}

BOTH_TESTS(game_reads_the_keyboard_as_untouched_while_the_host_holds_it)
{
	tact_context host = attach_host("KEY_W");
	tact_lease field = tact_begin_editing(rig.game, 1);

	define("Forward", "KEY_W");
	tact_set_host_hold(rig.game, TACT_HOLD_KEYBOARD);
	press(KEY_W);
	update();
	assert_in(rig.frame, host, "Fly", "held +1");
	assert_string_equal(text_of(host), "w");
	assert_true(tact_typed(rig.frame, host, KEY_W));
	assert_action("Forward", "");
	assert_string_equal(text_of(rig.player), "");
	assert_false(tact_typed(rig.frame, rig.player, KEY_W));
	assert_null(tact_next_lease_record(rig.frame, field, NULL));

	tact_release(rig.game, field);
	tact_set_host_hold(rig.game, 0);
	update();
	assert_action("Forward", "held");
	assert_in(rig.frame, host, "Fly", "held");
}

BOTH_TESTS(hosts_own_field_types_while_it_holds_the_keyboard)
{
	tact_context host = attach_host("KEY_W");
	tact_lease field = tact_lease_keyboard(rig.game, 1, TACT_LEASE_HOST);

	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	tact_set_host_hold(rig.game, TACT_HOLD_KEYBOARD);
	tap(KEY_W);
	assert_int_equal(tact_next_lease_record(update(), field, NULL)->codepoint, 'w');
	assert_in(rig.frame, host, "Fly", "");
}

BOTH_TESTS(game_sees_only_the_position_while_the_host_holds_the_pointer)
{
	tact_context host = attach_host("BTN_RIGHT");

	define("Aim", "BTN_RIGHT");
	define("Look", "REL_X");
	press(BTN_RIGHT);
	tact_set_host_hold(rig.game, TACT_HOLD_POINTER);
	set(TACT_REL + REL_X, 10);
	set(TACT_REL + REL_WHEEL, 1);
	tact_set_host_hold(rig.game, 0);

	struct tact_pointer games = tact_pointer(update(), rig.player),
			    hosts = tact_pointer(rig.frame, host);

	assert_true(games.x == 970 && games.dx == 0 && games.wheel == 0);
	assert_true(hosts.x == 970 && hosts.dx == 10 && hosts.wheel == 1);
	assert_action("Aim", "+1 -1 !1");
	assert_near(action("Look").value, 0);
	assert_in(rig.frame, host, "Fly", "held +1");
	tact_begin_tick(rig.game);
	assert_int_equal(tact_command(rig.game, rig.player).pointer.dx, 0);
}

BOTH_TESTS(host_holds_only_the_device_that_it_names)
{
	define("Fire", "KEY_SPACE, BTN_LEFT, PAD_SOUTH");
	tact_set_host_hold(rig.game, TACT_HOLD_KEYBOARD);
	tap(BTN_LEFT);
	tact_set_host_hold(rig.game, TACT_HOLD_POINTER);
	tap(KEY_SPACE);
	tact_set_host_hold(rig.game, TACT_HOLD_KEYBOARD | TACT_HOLD_POINTER);
	tap(TACT_PAD_SOUTH);
	update();
	assert_action("Fire", "+3 -3");
}

BOTH_TESTS(host_context_is_apart_from_the_games_and_outlives_its_reset)
{
	tact_context host = attach_host("KEY_W");

	attach_one(rig.game, "Up", "KEY_W",
		   (struct tact_context_options){ TACT_CONTEXT_CONSUME, 0, 9 });
	tact_map_reset(rig.map);
	tact_remap(rig.game, rig.player, rig.map);
	tap(KEY_W);
	assert_in(update(), host, "Fly", "+1 -1");
}

BOTH_TESTS(contacts_say_whether_the_host_or_the_ui_has_them)
{
	tact_set_blockers(rig.game, &panel, 1);
	touch(0, TACT_PHASE_PRESS, 0.5F, 0.5F);
	touch(1, TACT_PHASE_PRESS, 0.01F, 0.01F);
	assert_int_equal(tact_contact(update(), 0)->flags, 0);
	assert_int_equal(tact_contact(rig.frame, 1)->flags, TACT_RECORD_BLOCKED);
	tact_set_host_hold(rig.game, TACT_HOLD_POINTER);
	touch(2, TACT_PHASE_PRESS, 0.7F, 0.7F);
	tact_set_host_hold(rig.game, 0);
	update();
	for (size_t i = 0; i < 3; i++)
		assert_int_equal(tact_contact(rig.frame, i)->flags, TACT_RECORD_HOST);
}

BOTH_TESTS(press_goes_to_the_first_in_line_and_to_nobody_else)
{
	enum { LAUNCHER, HOST, FIELD, UI, MENU, GAME, OWNERS };
	struct tact_context_options on_top = { .flags = TACT_CONTEXT_CONSUME, .priority = 1 };
	tact_lease reservation = tact_reserve(rig.game, "KEY_E", 0);
	tact_lease field = tact_begin_editing(rig.game, 1);
	tact_context host = attach_host("KEY_E");
	tact_context menu = attach_one(rig.game, "Accept", "KEY_E", on_top);

	define(TACT_UI_CLICK, "KEY_E");
	define("Use", "KEY_E");
	tact_set_host_hold(rig.game, TACT_HOLD_KEYBOARD);
	tact_set_blockers(rig.game, &panel, 1);
	tact_warp_pointer(rig.game, 50, 50);
	for (int first = 0; first < OWNERS; first++) {
		tap(KEY_E);
		update();
		assert_int_equal(tact_reserved(rig.frame, reservation), first == LAUNCHER);
		assert_int_equal(!!tact_next_lease_record(rig.frame, field, NULL), first == FIELD);
		assert_int_equal(action(TACT_UI_CLICK).presses, first == UI);
		assert_int_equal(tact_pressed(rig.frame, menu, "Accept"), first == MENU);
		assert_int_equal(action("Use").presses, first == GAME);
		if (first <= HOST)
			assert_int_equal(tact_pressed(rig.frame, host, "Fly"), first == HOST);

		if (first == LAUNCHER)
			tact_release(rig.game, reservation);
		else if (first == HOST)
			tact_set_host_hold(rig.game, 0);
		else if (first == FIELD)
			tact_release(rig.game, field);
		else if (first == UI)
			define(TACT_UI_CLICK, "");
		else
			tact_detach(rig.game, menu);
	}
}
