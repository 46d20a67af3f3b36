/* Devices as a game sees them: the list, an unplug, rumble, lights, batteries and forces. */
#include <errno.h>
#include <math.h>
#include <tact-local.h>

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
	tact_virtual_add(rig.game, TACT_DEVICE_OTHER,
			 &(struct tact_virtual_options){
				 .name = (char[]){ 'b', '\xe2', '\x80', '\xae', 'c', 0 } });
	update();
	assert_string_equal(tact_device(rig.game, 5)->name, "b?c"); /* it would reverse its line */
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

static int plug_with(uint32_t flags, uint32_t forces)
{
	int handle = tact_virtual_add(
		rig.game, TACT_DEVICE_JOYSTICK,
		&(struct tact_virtual_options){ .device_flags = flags, .forces = forces });

	update();
	return handle;
}

static const struct tact_device *newest(void)
{
	return tact_device(rig.game, 4);
}

static struct tact_light next_light(void)
{
	struct tact_light light;

	assert_true(tact_local_next_light(rig.game, &light));
	return light;
}

LOCAL_TEST(player_lights_follow_the_player)
{
	struct tact_light light;
	int pad = plug_with(TACT_DEVICE_HAS_PLAYER_LIGHTS, 0);

	light = next_light();
	assert_true(light.device == pad && light.player == 2);
	tact_assign_device(rig.game, newest()->id, 3);
	assert_int_equal(next_light().player, 3);
	tact_claim_device(rig.game, newest()->id, 4);
	assert_int_equal(next_light().player, 4);
	tact_release_seat(rig.game);
	assert_int_equal(next_light().player, 3);
	assert_false(tact_local_next_light(rig.game, &light));
}

LOCAL_TEST(lights_colour_goes_back_when_the_seat_is_lost)
{
	struct tact *other = join(false);
	struct tact_light light;

	plug_with(TACT_DEVICE_HAS_LIGHT, 0);

	uint32_t usual = next_light().colour;

	tact_set_light(other, 2, 0x00ff00);
	tact_set_light(rig.game, 1, 0x0000ff);
	assert_false(tact_local_next_light(rig.game, &light));
	tact_set_light(rig.game, 2, 0xff8000);
	assert_int_equal(next_light().colour, 0xff8000);
	tact_release_seat(rig.game);
	assert_int_equal(next_light().colour, usual);
	tact_request_seat(rig.game, NULL);
	assert_int_equal(next_light().colour, 0xff8000);
	tact_set_light(rig.game, 0, TACT_LIGHT_DEFAULT);
	assert_int_equal(next_light().colour, usual);
}

BOTH_TESTS(battery_is_in_the_device_list_and_a_change_is_an_event)
{
	int pad = plug_with(0, 0);

	assert_false(newest()->flags & TACT_DEVICE_HAS_BATTERY);
	tact_capture(rig.game, TACT_CAPTURE_BATTERIES);
	update();
	assert_int_equal(tact_virtual_battery(rig.game, pad, 35, true), 0);

	const struct tact_record *record = tact_next_record(update(), NULL);

	assert_true(record->type == TACT_RECORD_BATTERY && record->value == 35 && record->x == 1);
	assert_true(tact_frame_info(rig.frame).devices_changed);
	assert_int_equal(newest()->battery, 35);
	assert_true(newest()->flags & TACT_DEVICE_HAS_BATTERY &&
		    newest()->flags & TACT_DEVICE_CHARGING);

	tact_virtual_battery(rig.game, pad, 35, true);
	assert_null(tact_next_record(update(), NULL));
	assert_int_equal(tact_virtual_battery(rig.game, pad, 101, false), -EINVAL);
}

LOCAL_TEST(forces_and_autocentre_are_the_seat_holders_and_stop_with_the_seat)
{
	const struct tact_force spring = { TACT_FORCE_SPRING, .strength = 0.5F };
	struct tact *other = join(false);
	struct tact_force_change change;
	int wheel = plug_with(TACT_DEVICE_AUTOCENTRES, 1 << TACT_FORCE_SPRING);

	assert_int_equal(tact_play_force(other, newest()->id, 0, &spring), 0);
	assert_false(tact_local_next_force(rig.game, &change));
	tact_play_force(rig.game, newest()->id, 3, &spring);
	tact_set_autocentre(rig.game, newest()->id, 0.25F);
	assert_true(tact_local_next_force(rig.game, &change));
	assert_true(change.device == wheel && change.slot == 3 && change.force.strength == 0.5F);
	assert_true(tact_local_next_force(rig.game, &change));
	assert_true(change.slot == TACT_AUTOCENTRE_SLOT && change.force.strength == 0.25F);

	tact_request_seat(other, NULL);
	for (int i = 0; i < 2; i++) {
		assert_true(tact_local_next_force(rig.game, &change));
		assert_true(change.force.type == TACT_FORCE_NONE && change.force.strength == 0);
	}
	assert_false(tact_local_next_force(rig.game, &change));
}

BOTH_TESTS(force_that_the_device_lacks_is_one_warning)
{
	plug_with(0, 1 << TACT_FORCE_SPRING);
	for (int i = 0; i < 2; i++)
		tact_play_force(rig.game, newest()->id, 0,
				&(struct tact_force){ TACT_FORCE_DAMPER });
	update();
	assert_contains(tact_next_warning(rig.game), "cannot play a force");
	assert_null(tact_next_warning(rig.game));
}

BOTH_TESTS(force_or_colour_out_of_range_is_refused)
{
	const struct tact_force bad[] = {
		{ TACT_FORCE_SAW_DOWN + 1 },
		{ TACT_FORCE_CONSTANT, .strength = NAN },
		{ TACT_FORCE_CONSTANT, .ms = 32768 },
		{ TACT_FORCE_SPRING, .dead_band = -1 },
		{ TACT_FORCE_SINE },
	};

	for (size_t i = 0; i < LENGTH(bad); i++)
		assert_int_equal(tact_play_force(rig.game, 1, 0, &bad[i]), -EINVAL);
	assert_int_equal(tact_play_force(rig.game, 1, TACT_MAX_FORCES, NULL), -EINVAL);
	assert_contains(tact_error(), "limited to 8 forces");
	assert_int_equal(tact_set_autocentre(rig.game, 1, -0.5F), -EINVAL);
	assert_int_equal(tact_set_light(rig.game, 1, 0xff000000), -EINVAL);
}
