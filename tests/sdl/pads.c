/* What SDL's pads and joysticks become, and what the game can ask of them. */
#include <math.h>

#include "tests/sdl/stage.h"

static const struct tact_device *find_pad(void)
{
	const struct tact_device *device, *found = NULL;

	for (size_t i = 0; (device = tact_device(stage.game, i)); i++) {
		if (device->vendor == 1) {
			assert_null(found);
			found = device;
		}
	}
	return found;
}

static SDL_Joystick *plug(bool is_pad)
{
	SDL_Joystick *joystick = attach(is_pad);

	pump();
	pump();
	assert_int_equal(find_pad()->kind, is_pad ? TACT_DEVICE_PAD : TACT_DEVICE_JOYSTICK);
	return joystick;
}

STAGE_TEST(buttons_and_axes_keep_their_places)
{
	static const char *const names[] = {
		[0] = "PAD_SOUTH",	   [2] = "PAD_WEST",	    [6] = "PAD_START",
		[9] = "PAD_LEFT_SHOULDER", [14] = "PAD_DPAD_RIGHT", [19] = "PAD_PADDLE4",
	};
	SDL_Joystick *pad = plug(true);

	for (size_t button = 0; button < LENGTH(names); button++) {
		if (!names[button])
			continue;
		define(names[button], names[button]);
		SDL_SetJoystickVirtualButton(pad, (int)button, true);
		pump();
		assert_counts(names[button], "1 1 0 0");
	}
	define("Down", "PAD_LEFT_Y");
	define("Fire", "PAD_RIGHT_TRIGGER");
	SDL_SetJoystickVirtualAxis(pad, 1, SDL_JOYSTICK_AXIS_MIN);
	SDL_SetJoystickVirtualAxis(pad, 5, SDL_JOYSTICK_AXIS_MAX);
	pump();
	assert_near(value("Down"), -1);
	assert_near(value("Fire"), 1);
}

STAGE_TEST(joystick_that_is_no_pad_works_by_raw_codes)
{
	SDL_Joystick *stick = plug(false);

	define("Fire", "BTN_TRIGGER");
	define("Gear", "BTN_TRIGGER_HAPPY2");
	define("Pitch", "ABS_Y");
	define("View", "ABS_HAT0X");
	SDL_SetJoystickVirtualButton(stick, 0, true);
	SDL_SetJoystickVirtualButton(stick, 17, true);
	SDL_SetJoystickVirtualAxis(stick, 1, SDL_JOYSTICK_AXIS_MAX);
	SDL_SetJoystickVirtualHat(stick, 0, SDL_HAT_LEFT);
	pump();
	assert_counts("Fire", "1 1 0 0");
	assert_counts("Gear", "1 1 0 0");
	assert_near(value("Pitch"), 1);
	assert_near(value("View"), -1);
}

STAGE_TEST(pad_that_was_there_first_is_found_once)
{
	plug(true);
	assert_true(sdl_start(SDL_INIT_GAMEPAD));
	stage_open(NULL);
	assert_string_equal(find_pad()->name, "Test stick");
	assert_int_equal(find_pad()->player, 1);
}

STAGE_TEST(unplug_cancels_what_the_pad_held_and_a_replug_is_the_same_player)
{
	SDL_Joystick *pad = plug(true);

	define("Charge", "PAD_SOUTH");
	define("Draw", "PAD_LEFT_X");
	SDL_SetJoystickVirtualButton(pad, 0, true);
	SDL_SetJoystickVirtualAxis(pad, 0, SDL_JOYSTICK_AXIS_MAX);
	pump();
	detach(pad);
	pump();
	assert_counts("Charge", "0 0 1 1");
	assert_counts("Draw", "0 0 1 1");
	assert_null(find_pad());
	plug(true);
	assert_int_equal(find_pad()->player, 1);
}

STAGE_TEST(rumble_plays_and_stops_with_the_focus)
{
	plug(true);
	tact_rumble_player(stage.game, 1, 1, 0.5F, UINT16_MAX);
	pump();
	assert_true(stage.motors[0] == UINT16_MAX && stage.motors[1] == UINT16_MAX / 2);
	push_focus(false);
	pump();
	assert_true(stage.motors[0] == 0 && stage.motors[1] == 0);
}

STAGE_TEST(lights_follow_the_player_and_the_game)
{
	plug(true);
	tact_assign_device(stage.game, find_pad()->id, 3);
	tact_set_light(stage.game, 3, 0x123456);
	pump();
	pump();
	assert_int_equal(stage.player_index, 2);
	assert_int_equal(stage.colour, 0x123456);
}

static void push_sample(SDL_Joystick *pad, SDL_SensorType sensor, float y, uint64_t time_us)
{
	SDL_Event event = { .gsensor = { .type = SDL_EVENT_GAMEPAD_SENSOR_UPDATE,
					 .which = SDL_GetJoystickID(pad),
					 .sensor = sensor,
					 .data[1] = y } };

#if SDL_API == 3
	event.gsensor.sensor_timestamp = time_us * 1000;
#else
	event.gsensor.timestamp_us = time_us;
#endif
	push(event);
}

STAGE_TEST(gyro_turns_in_degrees_by_the_pads_clock_and_gravity_is_one)
{
	SDL_Joystick *pad = plug(true);

	define("Yaw", "PAD_GYRO_YAW");
	push_sample(pad, SDL_SENSOR_GYRO, 0, 1000);
	for (uint64_t i = 1; i <= 10; i++)
		push_sample(pad, SDL_SENSOR_GYRO, (float)M_PI, 1000 + i * 10000);
	pump();
	assert_near(value("Yaw"), 18);

	tact_capture(stage.game, TACT_CAPTURE_SENSORS);
	push_sample(pad, SDL_SENSOR_ACCEL, SDL_STANDARD_GRAVITY, 1000);
	pump();
	assert_int_equal(tact_next_record(stage.frame, NULL)->type, TACT_RECORD_ACCELEROMETER);
	assert_near(tact_next_record(stage.frame, NULL)->y, 1);
}

STAGE_TEST(touchpad_fingers_are_readable)
{
	SDL_Event event = { .gtouchpad = { .type = SDL_EVENT_GAMEPAD_TOUCHPAD_DOWN,
					   .which = SDL_GetJoystickID(plug(true)),
					   .x = 0.25F } };

	push(event);
	pump();
	assert_near(tact_touchpad_finger(stage.frame, stage.player, 0)->x, 0.25);
	event.type = SDL_EVENT_GAMEPAD_TOUCHPAD_UP;
	push(event);
	pump();
	assert_null(tact_touchpad_finger(stage.frame, stage.player, 0));
}

/* SDL2's virtual pads have no sensors. */
#if SDL_API == 3
STAGE_TEST(sensors_run_only_while_the_game_wants_them)
{
	SDL_Joystick *pad = plug(true);

	assert_true(find_pad()->flags & TACT_DEVICE_HAS_GYRO);
	assert_false(stage.sensors_on);
	define("Yaw", "PAD_GYRO_YAW");
	pump();
	assert_true(stage.sensors_on);
	SDL_SendJoystickVirtualSensorData(pad, SDL_SENSOR_GYRO, 0, (float[]){ 0, (float)M_PI, 0 },
					  3);
	pump();
	assert_near(value("Yaw"), 180.0 / 250);
	define("Yaw", "");
	pump();
	assert_false(stage.sensors_on);
}
#endif

STAGE_TEST(second_pad_of_a_player_never_shows_another_player)
{
	SDL_Joystick *pads[] = { attach(true), attach(true) };
	const struct tact_device *device;

	pump();
	pump();
	for (size_t i = 0; (device = tact_device(stage.game, i)); i++)
		if (device->vendor == 1)
			tact_assign_device(stage.game, device->id, 1);
	pump();
	pump();
	assert_int_equal(SDL_GetJoystickPlayerIndex(pads[0]), 0);
	assert_int_equal(SDL_GetJoystickPlayerIndex(pads[1]), -1);
}
