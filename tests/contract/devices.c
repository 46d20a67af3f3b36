/* Devices as a game sees them: the list, an unplug, and rumble. */
#include "tests/support/rig.h"

BOTH_TESTS(game_lists_devices_and_sees_which_kind_was_used_last)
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

BOTH_TESTS(unplug_cancels_keys_sticks_and_touches)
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

BOTH_TESTS(rumble_is_refused_outside_its_range)
{
	assert_int_equal(tact_rumble_player(rig.game, 1, 1, 0, UINT16_MAX), 0);
	assert_true(tact_rumble_player(rig.game, 1, 1.5F, 0, 10) < 0);
	assert_true(tact_rumble_player(rig.game, 1, 1, 0, UINT16_MAX + 1) < 0);
	assert_contains(tact_error(), "65535 ms");
}

LOCAL_TEST(rumble_is_the_seat_holders_and_stops_with_the_seat)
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
