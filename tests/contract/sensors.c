/* A pad's gyro and accelerometer. */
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
