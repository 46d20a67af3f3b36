/* What each player has to themselves: a pointer, a first finger and a last-used device. */
#include "tests/support/rig.h"

static int plug_for(enum tact_device_kind kind, uint32_t player)
{
	settle();

	int device = tact_virtual_add(rig.game, kind,
				      &(struct tact_virtual_options){ .player = player });

	settle();
	return device;
}

static tact_context attach_for(uint32_t player, uint32_t flags)
{
	tact_context context =
		tact_attach(rig.game, rig.map,
			    &(struct tact_context_options){ .flags = flags, .player = player });

	update();
	return context;
}

static void assert_pointer(struct tact_pointer pointer, float x, int dx)
{
	assert_near(pointer.x, x);
	assert_int_equal(pointer.dx, dx);
}

BOTH_TESTS(each_player_has_a_pointer_and_a_device_with_no_player_moves_them_all)
{
	tact_context one = attach_for(1, 0), two = attach_for(2, 0);
	int first = plug_for(TACT_DEVICE_MOUSE, 1), second = plug_for(TACT_DEVICE_MOUSE, 2);

	tact_virtual_motion(rig.game, rig.mouse, 3, 0);
	tact_virtual_motion(rig.game, first, 10, 0);
	tact_virtual_scroll(rig.game, first, 1, 0);
	update();
	tact_begin_tick(rig.game);
	assert_pointer(tact_pointer(rig.frame, one), 973, 13);
	assert_pointer(tact_pointer(rig.frame, two), 963, 3);
	assert_pointer(tact_command(rig.game, one).pointer, 973, 13);
	assert_pointer(tact_command(rig.game, two).pointer, 963, 3);
	assert_near(tact_pointer(rig.frame, one).wheel, 1);
	assert_near(tact_pointer(rig.frame, two).wheel, 0);

	tact_virtual_motion(rig.game, second, -100, 0);
	tact_virtual_motion(rig.game, rig.mouse, 1, 0);
	update();
	assert_pointer(tact_pointer(rig.frame, one), 974, 1);
	assert_pointer(tact_pointer(rig.frame, two), 864, -99);
	assert_pointer(tact_pointer(rig.frame, WHOLE_GAME), 874, -99);
}

BOTH_TESTS(player_without_a_mouse_keeps_still_whenever_their_context_is_attached)
{
	tact_context early = attach_for(2, 0);

	tact_virtual_motion(rig.game, plug_for(TACT_DEVICE_MOUSE, 1), 10, 0);
	update();
	assert_pointer(tact_pointer(rig.frame, early), 960, 0);

	tact_context late = attach_for(3, 0), owner = attach_for(1, 0);

	assert_pointer(tact_pointer(rig.frame, late), 960, 0);
	assert_pointer(tact_pointer(rig.frame, owner), 970, 0);
}

BOTH_TESTS(two_guns_aim_apart_and_are_blocked_apart)
{
	tact_context one = attach_for(1, 0), two = attach_for(2, 0);
	int first = plug_for(TACT_DEVICE_TABLET, 1), second = plug_for(TACT_DEVICE_TABLET, 2);

	tact_set_blockers(rig.game, &(struct tact_rect){ 1000, 0, 920, 1080 }, 1);
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	settle();
	tact_virtual_position(rig.game, first, 0.25F, 0.5F);
	tact_virtual_position(rig.game, second, 0.75F, 0.5F);
	update();
	set_on(first, BTN_LEFT, 1);
	set_on(second, BTN_LEFT, 1);
	update();
	tact_begin_tick(rig.game);
	assert_near(tact_next_record(rig.frame, NULL)->x, 480);
	assert_false(tact_context_pointer_blocked(rig.frame, one));
	assert_true(tact_context_pointer_blocked(rig.frame, two));
	assert_int_equal(tact_command(rig.game, one).slots[0].presses, 1);
	assert_int_equal(tact_command(rig.game, two).slots[0].presses, 0);
}

BOTH_TESTS(pointers_are_warped_together_or_apart_and_follow_the_viewport)
{
	tact_context one = attach_for(1, 0), two = attach_for(2, 0);

	assert_int_equal(tact_warp_player_pointer(rig.game, 2, 100, 0), 0);
	tact_set_viewport(rig.game, 960, 540);
	update();
	assert_pointer(tact_pointer(rig.frame, one), 480, 0);
	assert_pointer(tact_pointer(rig.frame, two), 50, 0);
	tact_warp_pointer(rig.game, 7, 7);
	update();
	assert_pointer(tact_pointer(rig.frame, one), 7, 0);
	assert_pointer(tact_pointer(rig.frame, two), 7, 0);
	assert_true(tact_warp_player_pointer(rig.game, 0, 1, 1) < 0);
}

DAEMON_TEST(each_pointer_is_restored_after_a_restart)
{
	tact_context one = attach_for(1, 0), two = attach_for(2, 0);

	tact_virtual_motion(rig.game, plug_for(TACT_DEVICE_MOUSE, 1), 10, 0);
	update();
	daemon_start(NULL);
	update_until(rig.game, !tact_frame_info(frame).focused);
	update_until(rig.game, tact_frame_info(frame).focused);
	settle();
	tact_virtual_motion(rig.game, rig.mouse, 1, 0);
	update();
	assert_pointer(tact_pointer(rig.frame, one), 971, 1);
	assert_pointer(tact_pointer(rig.frame, two), 961, 1);
}

BOTH_TESTS(each_players_first_finger_clicks)
{
	tact_context one = attach_for(1, 0), two = attach_for(2, 0);
	int first = plug_for(TACT_DEVICE_TOUCHSCREEN, 1);
	int second = plug_for(TACT_DEVICE_TOUCHSCREEN, 2);

	tact_virtual_touch(rig.game, first, 0, TACT_PHASE_PRESS, 0.25F, 0.5F);
	tact_virtual_touch(rig.game, second, 0, TACT_PHASE_PRESS, 0.75F, 0.5F);
	tact_virtual_touch(rig.game, second, 0, TACT_PHASE_RELEASE, 0.75F, 0.5F);
	update();
	assert_in(rig.frame, one, TACT_UI_CLICK, "held +1");
	assert_in(rig.frame, two, TACT_UI_CLICK, "+1 -1");
	assert_pointer(tact_pointer(rig.frame, one), 480, 0);
	assert_pointer(tact_pointer(rig.frame, two), 1440, 0);
}

BOTH_TESTS(each_player_has_a_last_used_device)
{
	tact_context one = attach_for(1, TACT_CONTEXT_SHARED), two = attach_for(2, 0);
	int stick = plug_for(TACT_DEVICE_JOYSTICK, 2);

	assert_int_equal(tact_context_last_used(rig.frame, two), TACT_DEVICE_NONE);
	tap(TACT_PAD_SOUTH);
	set_on(stick, BTN_TRIGGER, 1);
	update();
	assert_int_equal(tact_context_last_used(rig.frame, one), TACT_DEVICE_PAD);
	assert_int_equal(tact_context_last_used(rig.frame, WHOLE_GAME), TACT_DEVICE_JOYSTICK);
	tap(KEY_A);
	update();
	assert_int_equal(tact_context_last_used(rig.frame, one), TACT_DEVICE_KEYBOARD);
	assert_int_equal(tact_context_last_used(rig.frame, two), TACT_DEVICE_JOYSTICK);
	assert_int_equal(
		tact_device_by_id(rig.game, tact_context_last_device(rig.frame, two))->player, 2);
}

BOTH_TESTS(listener_is_cancelled_when_its_players_last_device_goes)
{
	char binding[TACT_BINDING_SIZE];
	int spare = plug_for(TACT_DEVICE_PAD, 1);
	tact_lease listener = tact_listen(rig.game, 1, TACT_LISTEN_CHORDS);

	set_on(spare, TACT_PAD_SOUTH, 1);
	unplug(spare);
	assert_int_equal(tact_heard(update(), listener, binding), TACT_LISTEN_WAITING);
	unplug(rig.pad);
	assert_int_equal(tact_heard(update(), listener, binding), TACT_LISTEN_CANCELLED);
}

BOTH_TESTS(listener_is_cancelled_when_its_players_pad_goes_to_another)
{
	char binding[TACT_BINDING_SIZE];
	tact_lease listener = tact_listen(rig.game, 1, 0);

	update();
	tact_assign_device(rig.game, tact_device(rig.game, 2)->id, 2);
	assert_int_equal(tact_heard(update(), listener, binding), TACT_LISTEN_CANCELLED);
}
