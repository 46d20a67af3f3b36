/* The SDL host's pads and fingers, which an X server cannot fake. window.c has its keys and mouse. */
#include "examples/kms-game/sdl-input.h"

#include "tests/support/rig.h"

#define sdl_test(test) cmocka_unit_test_setup_teardown(test, start, stop)

static struct sdl_input sdl;
static Uint16 motors[2];

static int start(void **state)
{
	rig_start_local(state);
	unplug(rig.pad);
	/* Whatever is plugged into this machine stays out of it. */
	SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
	SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x0001/0x0001");
	sdl_input_init(&sdl, rig.game, 1920, 1080);
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	update();
	return 0;
}

static int stop(void **state)
{
	SDL_Quit();
	return rig_stop(state);
}

static void pump(void)
{
	assert_true(sdl_input_pump(&sdl));
	update();
}

static int set_motors(UNUSED void *data, Uint16 strong, Uint16 weak)
{
	motors[0] = strong;
	motors[1] = weak;
	return 0;
}

/* Its buttons and axes have the numbers of SDL's controller. */
static SDL_Joystick *attach_pad(void)
{
	int index = SDL_JoystickAttachVirtualEx(&(SDL_VirtualJoystickDesc){
		.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
		.type = SDL_JOYSTICK_TYPE_GAMECONTROLLER,
		.naxes = SDL_CONTROLLER_AXIS_MAX,
		.nbuttons = SDL_CONTROLLER_BUTTON_MAX,
		.vendor_id = 1,
		.product_id = 1,
		.Rumble = set_motors,
	});

	pump();
	assert_string_equal(records(), "added");
	return SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
}

TEST(buttons_and_axes_keep_their_places)
{
	static const struct {
		SDL_GameControllerButton button;
		const char *record;
	} buttons[] = {
		{ SDL_CONTROLLER_BUTTON_A, "+PAD_SOUTH" },
		{ SDL_CONTROLLER_BUTTON_X, "+PAD_WEST" },
		{ SDL_CONTROLLER_BUTTON_START, "+PAD_START" },
		{ SDL_CONTROLLER_BUTTON_LEFTSHOULDER, "+PAD_LEFT_SHOULDER" },
		{ SDL_CONTROLLER_BUTTON_DPAD_RIGHT, "+PAD_DPAD_RIGHT" },
		{ SDL_CONTROLLER_BUTTON_PADDLE4, "+PAD_PADDLE4" },
	};
	SDL_Joystick *pad = attach_pad();

	for (size_t i = 0; i < LENGTH(buttons); i++) {
		SDL_JoystickSetVirtualButton(pad, buttons[i].button, SDL_PRESSED);
		pump();
		assert_string_equal(records(), buttons[i].record);
	}
	define("Down", "PAD_LEFT_Y");
	define("Fire", "PAD_RIGHT_TRIGGER");
	SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
	SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
	pump();
	assert_near(action("Down").value, -1);
	assert_near(action("Fire").value, 1);
}

TEST(pad_rumbles_and_its_unplug_cancels_what_it_held)
{
	SDL_Joystick *pad = attach_pad();

	define("Charge", "PAD_SOUTH");
	SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
	tact_rumble_player(rig.game, 1, 1, 0.5F, UINT16_MAX);
	pump();
	assert_action("Charge", "held +1");
	assert_true(motors[0] == UINT16_MAX && motors[1] == UINT16_MAX / 2);
	SDL_JoystickDetachVirtual(0);
	pump();
	assert_action("Charge", "-1 !1");
	attach_pad();
}

static void push_finger(Uint32 type, SDL_FingerID finger, float x, float y)
{
	SDL_PushEvent(&(SDL_Event){ .tfinger = { type, .fingerId = finger, .x = x, .y = y } });
}

TEST(fingers_stay_apart_and_the_first_clicks)
{
	push_finger(SDL_FINGERDOWN, 70, 0.25F, 0.5F);
	push_finger(SDL_FINGERDOWN, 71, 0.75F, 0.5F);
	push_finger(SDL_FINGERMOTION, 70, 0.5F, 0.25F);
	pump();
	assert_action(TACT_UI_CLICK, "held +1");
	assert_near(tact_pointer(rig.frame, rig.player).y, 270);
	assert_near(tact_contact(rig.frame, 1)->x, 1440);
	push_finger(SDL_FINGERUP, 70, 1.5F, 0.25F);
	pump();
	assert_action(TACT_UI_CLICK, "-1");
	assert_near(tact_contact(rig.frame, 0)->x, 1440);
	assert_null(tact_contact(rig.frame, 1));
}

static void push_space(Uint32 type)
{
	SDL_PushEvent(&(SDL_Event){ .key = { .type = type,
					     .state = type == SDL_KEYDOWN,
					     .keysym.scancode = SDL_SCANCODE_SPACE } });
}

static void push_focus(Uint8 change)
{
	SDL_PushEvent(&(SDL_Event){ .window = { .type = SDL_WINDOWEVENT, .event = change } });
}

TEST(window_that_loses_focus_cancels_its_keys)
{
	define("Charge", "KEY_SPACE");
	push_space(SDL_KEYDOWN);
	pump();
	push_space(SDL_KEYUP);
	push_focus(SDL_WINDOWEVENT_FOCUS_LOST);
	pump();
	assert_action("Charge", "-1 !1");

	push_focus(SDL_WINDOWEVENT_FOCUS_GAINED);
	push_space(SDL_KEYDOWN);
	push_space(SDL_KEYUP);
	pump();
	assert_action("Charge", "+1 -1");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sdl_test(buttons_and_axes_keep_their_places),
		sdl_test(pad_rumbles_and_its_unplug_cancels_what_it_held),
		sdl_test(fingers_stay_apart_and_the_first_clicks),
		sdl_test(window_that_loses_focus_cancels_its_keys),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
