/* A pad's touchpad: its fingers, its click and its player's pointer. */
#include <errno.h>
#include <math.h>
#include <tact-local.h>

#include "tests/support/rig.h"

static int plug_pad(void)
{
	settle();
	return tact_virtual_add(
		rig.game, TACT_DEVICE_PAD,
		&(struct tact_virtual_options){ .device_flags = TACT_DEVICE_HAS_TOUCHPAD });
}

static tact_context attach_for(uint32_t player)
{
	return attach_one(rig.game, "Map", "PAD_TOUCHPAD",
			  (struct tact_context_options){ .player = player });
}

static void finger(int pad, uint32_t number, enum tact_phase phase, float x, float y)
{
	assert_int_equal(tact_virtual_finger(rig.game, pad, number, phase, x, y), 0);
}

BOTH_TESTS(fingers_are_readable_by_the_pads_player)
{
	tact_context one = attach_for(1), two = attach_for(2);
	int pad = plug_pad();

	finger(pad, 7, TACT_PHASE_PRESS, 0.25F, 0.5F);
	finger(pad, 8, TACT_PHASE_PRESS, 0.75F, 2);
	update();
	assert_null(tact_touchpad_finger(rig.frame, one, 0));
	assert_null(tact_contact(rig.frame, 0));
	assert_near(tact_touchpad_finger(rig.frame, two, 0)->x, 0.25);
	assert_near(tact_touchpad_finger(rig.frame, WHOLE_GAME, 1)->y, 1);

	uint32_t second = tact_touchpad_finger(rig.frame, two, 1)->id;

	finger(pad, 7, TACT_PHASE_RELEASE, 0, 0);
	assert_int_equal(tact_touchpad_finger(update(), two, 0)->id, second);
	assert_null(tact_touchpad_finger(rig.frame, two, 1));
}

BOTH_TESTS(first_finger_moves_only_its_players_pointer)
{
	tact_context one = attach_for(1), two = attach_for(2);
	int pad = plug_pad();

	finger(pad, 0, TACT_PHASE_PRESS, 0.25F, 0.5F);
	finger(pad, 1, TACT_PHASE_PRESS, 0, 0);
	finger(pad, 0, TACT_PHASE_MOVE, 0.5F, 0.25F);
	finger(pad, 1, TACT_PHASE_MOVE, 1, 1);
	update();
	assert_near(tact_pointer(rig.frame, two).x, 960 + 300);
	assert_near(tact_pointer(rig.frame, two).y, 540 - 150);
	assert_near(tact_pointer(rig.frame, one).x, 960);
	assert_action(TACT_UI_CLICK, "");
}

BOTH_TESTS(click_is_pad_touchpad_and_clicks_under_the_pointer)
{
	tact_context one = attach_for(1), two = attach_for(2);

	set_on(plug_pad(), TACT_PAD_TOUCHPAD, 1);
	update();
	assert_in(rig.frame, two, "Map", "held +1");
	assert_in(rig.frame, two, TACT_UI_CLICK, "held +1");
	assert_in(rig.frame, one, "Map", "");
}

BOTH_TESTS(fingers_are_records_only_on_request_and_an_unplug_cancels_them)
{
	int pad = plug_pad();
	tact_lease events = tact_capture(rig.game, TACT_CAPTURE_EVENTS);

	update();
	finger(pad, 0, TACT_PHASE_PRESS, 0.25F, 0.5F);
	assert_null(tact_next_record(update(), NULL));

	tact_release(rig.game, events);
	tact_capture(rig.game, TACT_CAPTURE_TOUCHPADS);
	unplug(pad);

	const struct tact_record *record = tact_next_record(update(), NULL);

	assert_true(record->type == TACT_RECORD_FINGER && record->phase == TACT_PHASE_CANCEL);
	assert_near(record->x, 0.25);
	assert_null(tact_touchpad_finger(rig.frame, WHOLE_GAME, 0));
}

BOTH_TESTS(finger_is_not_inherited_with_the_seat)
{
	struct tact *other = join(false);
	int pad = plug_pad();

	finger(pad, 0, TACT_PHASE_PRESS, 0.25F, 0.5F);
	settle();
	tact_request_seat(other, NULL);
	assert_null(tact_touchpad_finger(update(), WHOLE_GAME, 0));
	finger(pad, 0, TACT_PHASE_MOVE, 0.5F, 0.5F);
	assert_null(tact_touchpad_finger(update_of(other), WHOLE_GAME, 0));
}
