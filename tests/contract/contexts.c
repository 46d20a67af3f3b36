/* Several contexts, and attaching, remapping and detaching them while controls are held. */
#include <errno.h>
#include <stdio.h>

#include "tests/support/rig.h"

#define MENU ((struct tact_context_options){ .flags = TACT_CONTEXT_CONSUME, .priority = 1 })

BOTH_TESTS(contexts_share_names_and_controls_independently)
{
	tact_context second = attach_one(rig.game, "Jump", "KEY_SPACE, KEY_UP", PLAIN_CONTEXT);

	define("Jump", "KEY_SPACE");
	tap(KEY_SPACE);
	tap(KEY_UP);
	update();
	assert_action("Jump", "+1 -1");
	assert_in(rig.frame, second, "Jump", "+2 -2");
}

BOTH_TESTS(context_keeps_the_map_as_it_was_when_given)
{
	define("Jump", "KEY_SPACE");
	tact_map_define(rig.map, "Jump", "KEY_J");
	tap(KEY_SPACE);
	press(KEY_J);
	update();
	assert_action("Jump", "+1 -1");
}

BOTH_TESTS(consuming_context_hides_its_controls_from_lower_ones_only)
{
	tact_context menu = attach_one(rig.game, "Accept", "KEY_SPACE, BTN_LEFT", MENU);
	tact_context peer = attach_one(rig.game, "Also", "KEY_SPACE",
				       (struct tact_context_options){ .priority = 1 });

	define("Jump", "KEY_SPACE, KEY_W");
	tap(KEY_SPACE);
	tap(KEY_W);
	tap(BTN_LEFT);
	update();
	assert_in(rig.frame, menu, "Accept", "+2 -2");
	assert_in(rig.frame, peer, "Also", "+1 -1");
	assert_action("Jump", "+1 -1");
	assert_action(TACT_UI_CLICK, "+1 -1");
}

BOTH_TESTS(consuming_context_takes_a_held_key_and_gives_it_back)
{
	define("Forward", "KEY_W");
	press(KEY_W);

	tact_context menu = attach_one(rig.game, "Up", "KEY_W", MENU);

	update();
	assert_action("Forward", "+1 -1 !1");
	assert_in(rig.frame, menu, "Up", "held");
	tact_detach(rig.game, menu);
	update();
	assert_action("Forward", "held");
}

BOTH_TESTS(context_is_pending_then_live_then_gone)
{
	tact_context context = tact_attach(rig.game, rig.map, NULL);

	assert_int_equal(tact_context_state(rig.game, context), TACT_CONTEXT_PENDING);
	update();
	assert_int_equal(tact_context_state(rig.game, context), TACT_CONTEXT_LIVE);
	tact_detach(rig.game, context);
	assert_int_equal(tact_context_state(rig.game, context), TACT_CONTEXT_GONE);
}

BOTH_TESTS(refused_context_says_why_and_changes_nothing)
{
	tact_context bad =
		tact_attach(rig.game, rig.map, &(struct tact_context_options){ .player = 17 });

	press(BTN_LEFT);
	update();
	assert_int_equal(tact_context_state(rig.game, bad), TACT_CONTEXT_REFUSED);
	assert_contains(tact_error(), "no player 17");
	assert_in(rig.frame, bad, TACT_UI_CLICK, "");
	assert_action(TACT_UI_CLICK, "held +1");
	assert_true(tact_remap(rig.game, rig.player, NULL) < 0);
	assert_int_equal(tact_context_state(rig.game, rig.player), TACT_CONTEXT_LIVE);
}

BOTH_TESTS(stale_context_is_harmless)
{
	tact_context old = attach_one(rig.game, "Jump", "KEY_SPACE", PLAIN_CONTEXT);

	tact_detach(rig.game, old);
	update();

	tact_context fresh = attach_one(rig.game, "Jump", "KEY_SPACE", PLAIN_CONTEXT);

	tact_detach(rig.game, old);
	assert_true(tact_remap(rig.game, old, rig.map) < 0);
	tap(KEY_SPACE);
	update();
	assert_in(rig.frame, old, "Jump", "");
	assert_in(rig.frame, fresh, "Jump", "+1 -1");
	assert_int_equal(tact_command(rig.game, old).fingerprint, 0);
}

BOTH_TESTS(request_never_alters_an_earlier_poll)
{
	tact_context leaving = attach_one(rig.game, "Jump", "KEY_SPACE", PLAIN_CONTEXT);

	define("Jump", "KEY_SPACE");
	tap(KEY_SPACE);
	press(KEY_SPACE);
	tact_map_reset(rig.map);
	tact_remap(rig.game, rig.player, rig.map);
	tact_detach(rig.game, leaving);

	tact_context late = attach_one(rig.game, "Jump", "KEY_SPACE", PLAIN_CONTEXT);

	update();
	assert_action("Jump", "+2 -2 !1");
	assert_in(rig.frame, leaving, "Jump", "+2 -2 !1");
	assert_in(rig.frame, late, "Jump", "held");
	update();
	assert_in(rig.frame, leaving, "Jump", "");
}

BOTH_TESTS(rebinding_cancels_the_old_key_and_inherits_the_new)
{
	define("Charge", "KEY_A");
	define("Save", "KEY_LEFTCTRL+KEY_S");
	press(KEY_A);
	press(KEY_B);
	press(KEY_LEFTCTRL);
	press(KEY_S);
	update();
	define("Charge", "KEY_C");
	define("Guard", "KEY_B");
	define("Back", "KEY_S");
	update();
	assert_action("Charge", "-1 !1");
	assert_action("Guard", "held");
	assert_action("Save", "held");
	assert_action("Back", "");
	release(KEY_B);
	release(KEY_S);
	update();
	assert_action("Guard", "");
	assert_action("Save", "-1");
}

BOTH_TESTS(inherited_key_that_is_taken_away_is_neither_released_nor_cancelled)
{
	press(KEY_W);
	define("Walk", "KEY_W");
	update();
	assert_action("Walk", "held");
	unplug(rig.keyboard);
	update();
	assert_action("Walk", "");
}

BOTH_TESTS(inherited_key_is_a_modifier_but_completes_no_chord)
{
	press(KEY_LEFTCTRL);
	press(KEY_S);
	define("Save", "KEY_LEFTCTRL+KEY_S");
	define("Open", "KEY_LEFTCTRL+KEY_O");
	tap(KEY_O);
	update();
	assert_action("Save", "");
	assert_action("Open", "+1 -1");
}

BOTH_TESTS(pointer_buttons_and_motion_are_never_inherited)
{
	press(BTN_RIGHT);
	set(TACT_REL + REL_X, 7);
	define("Aim", "BTN_RIGHT");
	define("Look", "REL_X");
	update();
	assert_action("Aim", "");
	assert_near(action("Look").value, 0);
	release(BTN_RIGHT);
	update();
	assert_action("Aim", "");
}

BOTH_TESTS(context_hears_one_player_or_also_the_shared_devices)
{
	int second_pad = plug(TACT_DEVICE_PAD);
	const char *bindings = "PAD_SOUTH, KEY_SPACE";
	tact_context one = attach_one(rig.game, "Jump", bindings,
				      (struct tact_context_options){ .player = 1 });
	tact_context two = attach_one(
		rig.game, "Jump", bindings,
		(struct tact_context_options){ .player = 2, .flags = TACT_CONTEXT_SHARED });

	tap(TACT_PAD_SOUTH);
	tap(KEY_SPACE);
	set_on(second_pad, TACT_PAD_SOUTH, 1);
	update();
	assert_in(rig.frame, one, "Jump", "+1 -1");
	assert_in(rig.frame, two, "Jump", "held +2 -1");
	assert_false(tact_typed(rig.frame, one, KEY_SPACE));
	assert_true(tact_typed(rig.frame, two, KEY_SPACE));
}

BOTH_TESTS(pressing_start_joins_a_device_to_a_player)
{
	tact_context third = attach_one(rig.game, "Join", "KEY_ENTER",
					(struct tact_context_options){ .player = 3 });

	define("Join", "KEY_ENTER");
	press(KEY_ENTER);
	assert_int_equal(
		tact_assign_device(rig.game, tact_pressed_by(update(), rig.player, "Join"), 3), 0);
	update();
	assert_in(rig.frame, third, "Join", "held");
	assert_int_equal(tact_device(rig.game, 0)->player, 3);
	release(KEY_ENTER);
	tap(KEY_ENTER);
	assert_in(update(), third, "Join", "+1 -1");
}

static void define_many(struct tact_map *map, const char *prefix, int count)
{
	for (int i = 0; i < count; i++) {
		char name[32];

		snprintf(name, sizeof(name), "%s%d", prefix, i);
		assert_int_equal(tact_map_define(map, name, "KEY_A, KEY_B, KEY_C, KEY_D"), 0);
	}
}

BOTH_TESTS(action_past_the_slots_works_in_frames_and_is_named_in_a_warning)
{
	define_many(rig.map, "A", TACT_SLOTS - 1);
	define("Extra", "KEY_X");
	define("More", "KEY_X");
	tap(KEY_X);
	tap(KEY_A);
	update();
	tact_begin_tick(rig.game);
	assert_action("Extra", "+1 -1");
	assert_commanded("Extra", "");
	assert_commanded("A30", "+1 -1");
	assert_contains(tact_next_warning(rig.game), "\"Extra\"");
	assert_contains(tact_next_warning(rig.game), "\"More\"");
	assert_null(tact_next_warning(rig.game));
}

BOTH_TESTS(contexts_work_up_to_their_limit_which_is_then_named)
{
	tact_context last = { 0 };

	for (int i = 1; i < TACT_MAX_CONTEXTS; i++)
		last = tact_attach(rig.game, rig.map, NULL);
	assert_int_equal(tact_context_state(rig.game, tact_attach(rig.game, rig.map, NULL)),
			 TACT_CONTEXT_REFUSED);
	assert_contains(tact_error(), "limited to 64 contexts");
	tap(BTN_LEFT);
	assert_in(update(), last, TACT_UI_CLICK, "+1 -1");
	tact_detach(rig.game, last);
	last = tact_attach(rig.game, rig.map, NULL);
	update();
	assert_int_equal(tact_context_state(rig.game, last), TACT_CONTEXT_LIVE);
}

BOTH_TESTS(largest_maps_work_up_to_the_limit_on_all_actions)
{
	tact_context largest = { 0 }, last = { 0 };

	define_many(rig.map, "A", TACT_MAX_ACTIONS - 1);
	for (int i = 0; i < 5; i++)
		largest = tact_attach(rig.game, rig.map, NULL);

	/* Each context counts UI/Click twice, and the rig's has nothing else. */
	for (int past = 1; past >= 0; past--) {
		tact_map_reset(rig.map);
		define_many(rig.map, "A", 6144 - 5 * (TACT_MAX_ACTIONS + 1) - 2 - 2 + past);
		last = tact_attach(rig.game, rig.map, NULL);
		assert_int_equal(tact_context_state(rig.game, last) == TACT_CONTEXT_REFUSED, past);
	}
	assert_contains(tact_error(), "limited to 6144 actions");

	/* One poll of so many actions can fill the ring, so the game must read while it waits. */
	update_until(rig.game, tact_context_state(rig.game, last) == TACT_CONTEXT_LIVE);
	press(KEY_D);
	update_until(rig.game, tact_held(rig.frame = frame, last, "A1014"));
	assert_in(rig.frame, last, "A1014", "held +1");
	assert_in(rig.frame, largest, "A1022", "held +1");
}

LOCAL_TEST(names_over_all_of_a_contexts_maps_have_a_limit)
{
	for (int round = 0; round < 3; round++) {
		tact_map_reset(rig.map);
		define_many(rig.map, (const char *[]){ "A", "B", "C" }[round],
			    round < 2 ? 1023 : 1);
		assert_int_equal(tact_remap(rig.game, rig.player, rig.map) == 0, round < 2);
	}
	assert_contains(tact_error(), "limited to 2048 action names");
	tap(KEY_A);
	update();
	assert_action("B0", "+1 -1");
}

/* ---- Switching, and modal contexts ----------------------------------------------------------- */

#define MODAL(...) \
	((struct tact_context_options){ .flags = TACT_CONTEXT_MODAL, .priority = 1, __VA_ARGS__ })

BOTH_TESTS(context_that_is_switched_off_cancels_and_inherits_and_keeps_its_ids)
{
	define("Fire", "KEY_F");

	uint64_t id = tact_action_id(rig.game, rig.player, "Fire");

	press(KEY_F);
	update();
	assert_int_equal(tact_switch_context(rig.game, rig.player, false), 0);
	update();
	assert_action("Fire", "-1 !1");
	release(KEY_F);
	press(KEY_F);
	tact_virtual_motion(rig.game, rig.mouse, 5, 0);
	update();
	assert_action("Fire", "");
	assert_int_equal(tact_pointer(rig.frame, rig.player).dx, 0);
	tact_switch_context(rig.game, rig.player, true);
	update();
	assert_action("Fire", "held");
	assert_true(tact_id_held(rig.frame, id));
	release(KEY_F);
	update();
	assert_action("Fire", "");
	assert_int_equal(tact_switch_context(rig.game, (tact_context){ 99 }, true), -ENOENT);
}

BOTH_TESTS(context_stays_off_over_a_remap)
{
	tact_switch_context(rig.game, rig.player, false);
	define("Jump", "KEY_SPACE");
	tap(KEY_SPACE);
	update();
	assert_action("Jump", "");
}

BOTH_TESTS(modal_context_hides_what_it_does_not_bind_from_frames_and_commands)
{
	struct tact_context_options options = MODAL();

	options.flags |= TACT_CONTEXT_OFF;

	tact_context menu = attach_one(rig.game, "Accept", "KEY_ENTER", options);

	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	define("Fire", "BTN_LEFT, KEY_F");
	define("Look", "REL_X");
	define("Walk", "PAD_LEFT_X");
	press(BTN_LEFT);
	set(TACT_PAD_LEFT_X, 1);
	update();
	tact_begin_tick(rig.game);
	assert_action("Fire", "held +1");

	tact_switch_context(rig.game, menu, true);
	tap(KEY_F);
	tap(KEY_ENTER);
	tact_virtual_motion(rig.game, rig.mouse, 5, 0);
	update();
	tact_begin_tick(rig.game);
	assert_action("Fire", "-1 !1");
	assert_commanded("Fire", "-1 !1");
	assert_near(action("Look").value, 0);
	assert_near(action("Walk").value, 0);
	assert_int_equal(tact_command(rig.game, rig.player).pointer.dx, 0);
	assert_string_equal(text_of(rig.player), "");
	assert_string_equal(text_of(menu), "f");
	assert_in(rig.frame, menu, "Accept", "+1 -1");

	tact_switch_context(rig.game, menu, false);
	update();
	assert_action("Fire", ""); /* a mouse's button is never inherited */
	assert_near(action("Walk").value, 1);
}

BOTH_TESTS(one_players_modal_menu_leaves_the_others_playing)
{
	int other = tact_virtual_add(rig.game, TACT_DEVICE_PAD,
				     &(struct tact_virtual_options){ .player = 2 });
	tact_context two = attach_one(rig.game, "Jump", "PAD_SOUTH",
				      (struct tact_context_options){ .player = 2 });

	define("Jump", "PAD_SOUTH");
	attach_one(rig.game, "Close", "PAD_START", MODAL(.player = 1));
	press(TACT_PAD_SOUTH);
	update();
	assert_action("Jump", "");
	set_on(other, TACT_PAD_SOUTH, 1);
	assert_in(update(), two, "Jump", "held +1");
}

static tact_context attach_menu(uint32_t flags)
{
	return attach_one(rig.game, "Accept", "KEY_ENTER",
			  (struct tact_context_options){ TACT_CONTEXT_MODAL | flags });
}

BOTH_TESTS(modal_context_hides_plain_ones_of_its_own_priority_and_no_other_modal_one)
{
	tact_context menu = attach_menu(TACT_CONTEXT_CONSUME), other = attach_menu(0);

	define("Fire", "KEY_F, KEY_ENTER");
	tap(KEY_F);
	tap(KEY_ENTER);
	tact_virtual_motion(rig.game, rig.mouse, 5, 0);
	update();
	assert_action("Fire", "");
	assert_int_equal(tact_pointer(rig.frame, rig.player).dx, 0);
	assert_in(rig.frame, menu, "Accept", "+1 -1");
	assert_in(rig.frame, other, "Accept", "+1 -1");
}

static void type_and_move(uint32_t key, float dx)
{
	tap(key);
	tact_virtual_motion(rig.game, rig.mouse, dx, 0);
	settle();
}

static void assert_share(tact_context context, const char *text, int dx)
{
	assert_string_equal(text_of(context), text);
	assert_int_equal(tact_typed(rig.frame, context, KEY_A), *text == 'a');
	assert_int_equal(tact_typed(rig.frame, context, KEY_B), *text == 'b');
	assert_int_equal(tact_pointer(rig.frame, context).dx, dx);
}

BOTH_TESTS(text_and_motion_go_to_whichever_context_had_them_as_a_menu_opens_and_closes)
{
	tact_context menu = attach_menu(TACT_CONTEXT_OFF);

	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	update();
	for (int on = 1; on >= 0; on--) {
		type_and_move(KEY_A, 3);
		tact_switch_context(rig.game, menu, on);
		type_and_move(KEY_B, 40);
		update();
		assert_share(on ? rig.player : menu, "a", 3);
		assert_share(on ? menu : rig.player, "b", 40);
		update();
		assert_share(menu, "", 0);
		assert_share(rig.player, "", 0);
	}

	type_and_move(KEY_A, 3);
	menu = attach_menu(0);
	type_and_move(KEY_B, 40);
	update();
	assert_share(rig.player, "a", 3);
	assert_share(menu, "b", 40);
	type_and_move(KEY_A, 3);
	tact_detach(rig.game, menu);
	type_and_move(KEY_B, 40);
	update();
	assert_share(menu, "a", 3);
	assert_share(rig.player, "b", 40);
}

LOCAL_TEST(motion_under_a_menu_reaches_no_later_command_on_either_clock)
{
	tact_context menu = attach_menu(TACT_CONTEXT_OFF);

	for (uint32_t rate = 0; rate < 2; rate++) {
		tact_set_tick_rate(rig.game, rate, 1);
		update();
		type_and_move(KEY_A, 3);
		tact_switch_context(rig.game, menu, true);
		type_and_move(KEY_A, 40);
		update();
		tact_switch_context(rig.game, menu, false);
		type_and_move(KEY_A, 500);
		pass_ms(1000);
		update();
		if (rate)
			assert_true(tact_next_tick(rig.game));
		else
			tact_begin_tick(rig.game);
		assert_int_equal(tact_command(rig.game, rig.player).pointer.dx, 503);
		assert_int_equal(tact_command(rig.game, menu).pointer.dx, 40);
	}
}
