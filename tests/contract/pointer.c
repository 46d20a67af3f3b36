/* The pointer, the wheel and touch. */
#include "tests/support/internals.h"
#include "tests/support/rig.h"

static void assert_pointer(float x, float y, int dx, int dy)
{
	struct tact_pointer pointer = tact_pointer(update(), rig.player);

	assert_near(pointer.x, x);
	assert_near(pointer.y, y);
	assert_int_equal(pointer.dx, dx);
	assert_int_equal(pointer.dy, dy);
}

BOTH_TESTS(pointer_starts_centred_and_is_confined_but_its_delta_is_not)
{
	assert_pointer(960, 540, 0, 0);
	tact_set_viewport(rig.game, 800, 480);
	assert_pointer(400, 240, 0, 0);
	tact_virtual_motion(rig.game, rig.mouse, 1000, -1000);
	assert_pointer(799, 0, 1000, -1000);
	tact_warp_pointer(rig.game, 10, 20);
	assert_pointer(10, 20, 0, 0);
	tact_virtual_position(rig.game, rig.mouse, 0.25F, 0.75F);
	assert_pointer(200, 360, 0, 0);
}

LOCAL_TEST(position_is_accelerated_but_deltas_and_actions_are_not)
{
	define("Look", "REL_X");
	update();
	internal_feed(rig.game, &(struct event){ .type = EVENT_MOTION,
						 .device = (uint32_t)rig.mouse,
						 .dx = 10,
						 .x = 25 });
	assert_pointer(985, 540, 10, 0);
	assert_near(action("Look").value, 10);
}

BOTH_TESTS(fractions_of_a_count_are_carried_over)
{
	for (int i = 0; i < 8; i++)
		tact_virtual_motion(rig.game, rig.mouse, 0.25F, -0.5F);
	assert_pointer(962, 536, 2, -4);
}

BOTH_TESTS(wheel_is_fractional_and_has_two_directions)
{
	tact_virtual_scroll(rig.game, rig.mouse, 0.5F, -2);
	tact_virtual_scroll(rig.game, rig.mouse, 1, 0);
	update();
	assert_near(tact_pointer(rig.frame, rig.player).wheel, 1.5);
	assert_near(tact_pointer(rig.frame, rig.player).hwheel, -2);
}

BOTH_TESTS(each_client_has_its_own_pointer)
{
	struct tact *other = join(false);

	set(TACT_REL + REL_X, 100);
	tact_request_seat(other, NULL);
	set(TACT_REL + REL_X, -10);
	assert_near(tact_pointer(update_of(other), WHOLE_GAME).x, 950);
	assert_pointer(1060, 540, 100, 0);
}

BOTH_TESTS(first_finger_drives_the_pointer_and_the_click)
{
	tact_set_viewport(rig.game, 800, 480);
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	touch(7, TACT_PHASE_PRESS, 0.25F, 0.25F);
	touch(8, TACT_PHASE_PRESS, 0.5F, 0.5F);
	assert_pointer(200, 120, 0, 0);
	assert_string_equal(records(), "+touch +BTN_LEFT +touch");
	assert_near(tact_next_record(rig.frame, tact_next_record(rig.frame, NULL))->x, 200);

	uint32_t second = tact_contact(rig.frame, 1)->id;

	assert_int_not_equal(second, tact_contact(rig.frame, 0)->id);
	touch(7, TACT_PHASE_RELEASE, 0, 0);
	touch(8, TACT_PHASE_MOVE, 0.75F, 0.5F);
	assert_pointer(200, 120, 0, 0);
	assert_action(TACT_UI_CLICK, "-1");
	assert_int_equal(tact_contact(rig.frame, 0)->id, second);
	assert_near(tact_contact(rig.frame, 0)->x, 600);
	assert_null(tact_contact(rig.frame, 1));
}

BOTH_TESTS(finger_past_the_limit_is_ignored_with_a_warning)
{
	for (uint32_t finger = 0; finger < TACT_MAX_CONTACTS; finger++)
		touch(finger, TACT_PHASE_PRESS, 0.5F, 0.5F);
	assert_non_null(tact_contact(update(), TACT_MAX_CONTACTS - 1));
	assert_null(tact_next_warning(rig.game));

	touch(TACT_MAX_CONTACTS, TACT_PHASE_PRESS, 0.5F, 0.5F);
	touch(0, TACT_PHASE_RELEASE, 0.5F, 0.5F);
	touch(TACT_MAX_CONTACTS, TACT_PHASE_MOVE, 0.6F, 0.6F);
	assert_null(tact_contact(update(), TACT_MAX_CONTACTS - 1));
	assert_contains(tact_next_warning(rig.game), "limited to 64");
}

BOTH_TESTS(blockers_take_nothing_while_the_pointer_is_captured)
{
	tact_lease capture = tact_capture(rig.game, TACT_CAPTURE_POINTER);

	define("Fire", "BTN_LEFT");
	tact_set_blockers(rig.game, &(struct tact_rect){ 1800, 0, 120, 1080 }, 1);
	set(TACT_REL + REL_X, 5000);
	tap(BTN_LEFT);
	set(TACT_REL + REL_WHEEL, 1);
	assert_false(tact_pointer_blocked(update()));
	assert_action("Fire", "+1 -1");
	assert_near(tact_pointer(rig.frame, rig.player).wheel, 1);

	tact_release(rig.game, capture);
	tap(BTN_LEFT);
	assert_true(tact_pointer_blocked(update()));
	assert_action("Fire", "");
}
