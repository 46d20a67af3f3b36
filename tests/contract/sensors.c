/* A pad's gyro, accelerometer and touchpad. */
#include <errno.h>
#include <math.h>
#include <tact-local.h>

#include "tests/support/rig.h"

static const float level[3] = { 0, 1, 0 };

/* Samples 10 ms apart by the sensor's clock. Each is off by "tremor", one way and then the other. */
static void turn(float pitch, float yaw, float roll, float tremor, int samples)
{
	settle();
	for (int i = 0; i < samples; i++) {
		float noise = i % 2 ? tremor : -tremor;
		const float gyro[3] = { pitch + noise, yaw + noise, roll + noise };

		assert_int_equal(tact_virtual_sensors(rig.game, rig.pad, gyro, level, 10000), 0);
	}
	update();
}

BOTH_TESTS(gyro_gives_degrees_by_the_sensors_own_clock)
{
	define("Pitch", "PAD_GYRO_PITCH");
	define("Yaw", "PAD_GYRO_YAW");
	define("Roll", "PAD_GYRO_ROLL*2");
	turn(90, -40, 10, 0, 50);
	assert_near(action("Pitch").value, 45);
	assert_near(action("Yaw").value, -20);
	assert_near(action("Roll").value, 10);
}

BOTH_TESTS(gyro_joins_the_mouse_in_one_look_action)
{
	define("Look", "REL_X*0.1, -PAD_GYRO_YAW, PAD_RIGHT_X*180/s");
	set(TACT_REL + REL_X, 30);
	turn(0, -100, 0, 0, 2);
	assert_near(action("Look").value, 5);
}

BOTH_TESTS(chord_turns_the_gyro_on_while_aiming)
{
	define("Look", "PAD_LEFT_SHOULDER+PAD_GYRO_YAW");
	turn(0, 100, 0, 0, 2);
	assert_near(action("Look").value, 0);
	press(TACT_PAD_LEFT_SHOULDER);
	turn(0, 100, 0, 0, 2);
	assert_near(action("Look").value, 2);
}

BOTH_TESTS(resting_pads_drift_is_learnt_and_removed)
{
	define("Yaw", "PAD_GYRO_YAW");
	turn(1, 2, -3, 0.3F, 100);
	turn(1, 2, -3, 0.3F, 100);
	assert_near(action("Yaw").value, 0);
	turn(1, 92, -3, 0, 50);
	assert_near(action("Yaw").value, 45);
}

BOTH_TESTS(steady_turn_is_not_taken_for_drift)
{
	define("Yaw", "PAD_GYRO_YAW");
	turn(0, 6, 0, 0, 300);
	assert_near(action("Yaw").value, 18);
}

BOTH_TESTS(slow_aim_in_a_hand_is_not_taken_for_drift)
{
	define("Yaw", "PAD_GYRO_YAW");
	turn(0, 2, 0, 1.5F, 300);
	assert_near(action("Yaw").value, 6);
}

BOTH_TESTS(slow_tilt_that_moves_gravity_is_not_taken_for_drift)
{
	define("Pitch", "PAD_GYRO_PITCH");
	settle();
	for (int i = 0; i < 300; i++)
		tact_virtual_sensors(
			rig.game, rig.pad, (float[3]){ 4.5F },
			(float[3]){ 0, cosf((float)i * 0.000785F), -sinf((float)i * 0.000785F) },
			10000);
	update();
	assert_near(action("Pitch").value, 13.5);
}

BOTH_TESTS(raw_samples_are_records_only_on_request)
{
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	turn(1, 2, 3, 0, 200);
	assert_null(tact_next_record(rig.frame, NULL));

	tact_capture(rig.game, TACT_CAPTURE_SENSORS);
	turn(1, 2, 3, 0, 2);

	const struct tact_record *gyro = tact_next_record(rig.frame, NULL);
	const struct tact_record *gravity = tact_next_record(rig.frame, gyro);

	assert_true(gyro->type == TACT_RECORD_GYRO && gyro->player == 1);
	assert_true(gyro->x == 1 && gyro->y == 2 && gyro->z == 3 && gyro->value == 0.01F);
	assert_true(gravity->type == TACT_RECORD_ACCELEROMETER && gravity->y == 1);
	assert_int_equal(tact_next_record(rig.frame, gravity)->type, TACT_RECORD_GYRO);
}

LOCAL_TEST(samples_leave_room_for_keys_in_a_stall)
{
	const struct tact_record *last = NULL;

	tact_capture(rig.game, TACT_CAPTURE_EVENTS | TACT_CAPTURE_SENSORS);
	settle();
	for (int i = 0; i < TACT_MAX_RECORDS; i++)
		tact_virtual_sensors(rig.game, rig.pad, level, level, 1000);
	press(KEY_A);
	update();
	for (const struct tact_record *next; (next = tact_next_record(rig.frame, last));)
		last = next;
	assert_true(last && last->control == KEY_A);
	assert_true(tact_frame_info(rig.frame).dropped > 0);
}

LOCAL_TEST(sensor_never_ends_idleness)
{
	define("Yaw", "PAD_GYRO_YAW");
	tap(KEY_A);
	tact_watch_idle(rig.game, 10, TACT_IDLE_SWALLOW);
	update();
	pass_ms(20);
	turn(0, 200, 0, 0, 10);
	assert_near(action("Yaw").value, 20);
	assert_true(tact_idle(rig.frame));
	assert_int_equal(tact_last_used(rig.frame), TACT_DEVICE_KEYBOARD);
}

LOCAL_TEST(sensors_are_wanted_only_while_the_seat_holder_uses_them)
{
	assert_false(tact_local_wants_sensors(rig.game));
	define("Yaw", "PAD_GYRO_YAW");
	assert_true(tact_local_wants_sensors(rig.game));
	define("Yaw", "REL_X");
	assert_false(tact_local_wants_sensors(rig.game));
	tact_capture(rig.game, TACT_CAPTURE_SENSORS);
	assert_true(tact_local_wants_sensors(rig.game));
	tact_release_seat(rig.game);
	assert_false(tact_local_wants_sensors(rig.game));
}

BOTH_TESTS(nonsense_sample_is_refused)
{
	assert_int_equal(tact_virtual_sensors(rig.game, rig.pad, (float[3]){ NAN }, NULL, 1),
			 -EINVAL);
	assert_int_equal(
		tact_virtual_sensors(rig.game, rig.pad, NULL, (float[3]){ 0, 0, INFINITY }, 1),
		-EINVAL);
	assert_int_equal(tact_virtual_sensors(rig.game, rig.pad, level, NULL, 1000001), -EINVAL);
	assert_contains(tact_error(), "a second at most");
}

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

BOTH_TESTS(finger_past_the_limit_of_touchpads_is_named)
{
	int pad = plug_pad();

	for (uint32_t number = 0; number <= TACT_MAX_FINGERS; number++)
		finger(pad, number, TACT_PHASE_PRESS, 0.5F, 0.5F);
	update();
	assert_contains(tact_next_warning(rig.game), "touchpads");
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
