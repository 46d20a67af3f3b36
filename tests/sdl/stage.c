#include "tests/sdl/stage.h"

#include <stdio.h>

struct stage stage;

int stage_start_window(UNUSED void **state)
{
	daemon_set_environment();
	unsetenv("TACT_SDL_SOURCE");
	setenv("SDL_VIDEODRIVER", "dummy", true);
	SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
	/* Whatever is plugged into this machine stays out of it. */
	SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
	SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x0001/0x0001");
#if SDL_API == 3
	SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "dummy");
	assert_true(sdl_start(SDL_INIT_VIDEO));
	stage = (struct stage){ .window = SDL_CreateWindow("test", WIDTH, HEIGHT,
							   SDL_WINDOW_RESIZABLE) };
#else
	assert_true(sdl_start(SDL_INIT_VIDEO));
	stage = (struct stage){ .window = SDL_CreateWindow("test", 0, 0, WIDTH, HEIGHT, 0) };
#endif
	stage.map = tact_map_create();
	return !stage.window;
}

void stage_open(const struct tact_sdl_options *options)
{
	tact_sdl_close(stage.host);
	stage.host = tact_sdl_open("test", stage.window, options);
	if (!stage.host)
		fail_msg("%s", SDL_GetError());
	stage.game = tact_sdl_connection(stage.host);
	stage.player = tact_attach(stage.game, stage.map, NULL);
	pump();
}

int stage_start(void **state)
{
	stage_start_window(state);
	stage_open(&(struct tact_sdl_options){ .source = TACT_SDL_FROM_SDL });
	return 0;
}

int stage_stop(UNUSED void **state)
{
	tact_sdl_close(stage.host);
	tact_map_destroy(stage.map);
	SDL_DestroyWindow(stage.window);
	SDL_Quit();
	return daemon_pid() > 0 ? daemon_stop() : 0;
}

void define(const char *action, const char *bindings)
{
	assert_int_equal(tact_map_define(stage.map, action, bindings), 0);
	assert_int_equal(tact_remap(stage.game, stage.player, stage.map), 0);
}

void pump(void)
{
	for (SDL_Event event; SDL_PollEvent(&event);)
		tact_sdl_event(stage.host, &event);
	stage.frame = tact_sdl_update(stage.host);
}

void push(SDL_Event event)
{
	assert_int_equal(SDL_PushEvent(&event), 1);
}

SDL_Event key_event(SDL_Scancode scancode, bool down)
{
	SDL_Event event = { .key = { .type = down ? SDL_EVENT_KEY_DOWN : SDL_EVENT_KEY_UP } };

	KEY_SCANCODE(&event) = scancode;
	return event;
}

void push_text(const char *text)
{
	SDL_Event event = { .text = { .type = SDL_EVENT_TEXT_INPUT } };

#if SDL_API == 3
	event.text.text = text;
#else
	snprintf(event.text.text, sizeof(event.text.text), "%s", text);
#endif
	push(event);
}

void push_motion(int x, int y, int dx, int dy)
{
	push((SDL_Event){ .motion = { .type = SDL_EVENT_MOUSE_MOTION,
				      .x = (int16_t)x,
				      .y = (int16_t)y,
				      .xrel = (int16_t)dx,
				      .yrel = (int16_t)dy } });
}

void push_button(Uint8 button, bool down)
{
	push((SDL_Event){
		.button = { .type = down ? SDL_EVENT_MOUSE_BUTTON_DOWN : SDL_EVENT_MOUSE_BUTTON_UP,
			    .button = button } });
}

void push_wheel(float x, float y)
{
	SDL_Event event = { .wheel = { .type = SDL_EVENT_MOUSE_WHEEL } };

	WHEEL_X(&event) = x;
	WHEEL_Y(&event) = y;
	push(event);
}

void push_finger(Uint32 type, SDL_FingerID finger, float x, float y)
{
	push((SDL_Event){
		.tfinger = { .type = type, .touchID = 1, .fingerID = finger, .x = x, .y = y } });
}

static void set_player(UNUSED void *data, int index)
{
	stage.player_index = index;
}

#if SDL_API == 3
typedef bool result;
#define SUCCESS true
#else
typedef int result;
#define SUCCESS 0
#endif

static result set_motors(UNUSED void *data, Uint16 strong, Uint16 weak)
{
	stage.motors[0] = strong;
	stage.motors[1] = weak;
	return SUCCESS;
}

static result set_light(UNUSED void *data, Uint8 red, Uint8 green, Uint8 blue)
{
	stage.colour = (uint32_t)(red << 16 | green << 8 | blue);
	return SUCCESS;
}

static SDL_VirtualJoystickDesc describe(void)
{
	return (SDL_VirtualJoystickDesc){
		.name = "Test stick",
		.type = SDL_JOYSTICK_TYPE_FLIGHT_STICK,
		.naxes = 6,
		.nbuttons = 21,
		.nhats = 1,
		.vendor_id = 1,
		.product_id = 1,
		.SetPlayerIndex = set_player,
		.Rumble = set_motors,
		.SetLED = set_light,
	};
}

#if SDL_API == 3
static bool set_sensors(UNUSED void *data, bool on)
{
	stage.sensors_on = on;
	return true;
}

void push_focus(bool gained)
{
	push((SDL_Event){ .window = { .type = gained ? SDL_EVENT_WINDOW_FOCUS_GAINED :
						       SDL_EVENT_WINDOW_FOCUS_LOST } });
}

SDL_Joystick *attach(bool is_pad)
{
	static const SDL_VirtualJoystickSensorDesc sensors[] = { { SDL_SENSOR_GYRO, 250 },
								 { SDL_SENSOR_ACCEL, 250 } };
	SDL_VirtualJoystickDesc description = describe();

	description.version = sizeof(description);
	if (is_pad) {
		description.type = SDL_JOYSTICK_TYPE_GAMEPAD;
		description.sensors = sensors;
		description.nsensors = LENGTH(sensors);
		description.SetSensorsEnabled = set_sensors;
	}
	return SDL_OpenJoystick(SDL_AttachVirtualJoystick(&description));
}

void detach(SDL_Joystick *joystick)
{
	assert_true(SDL_DetachVirtualJoystick(SDL_GetJoystickID(joystick)));
}
#else
void push_focus(bool gained)
{
	push((SDL_Event){ .window = { .type = SDL_WINDOWEVENT,
				      .event = gained ? SDL_WINDOWEVENT_FOCUS_GAINED :
							SDL_WINDOWEVENT_FOCUS_LOST } });
}

SDL_Joystick *attach(bool is_pad)
{
	SDL_VirtualJoystickDesc description = describe();

	description.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION;
	if (is_pad)
		description.type = SDL_JOYSTICK_TYPE_GAMECONTROLLER;
	return SDL_OpenJoystick(SDL_JoystickAttachVirtualEx(&description));
}

void detach(SDL_Joystick *joystick)
{
	for (int i = 0; i < SDL_NumJoysticks(); i++)
		if (SDL_JoystickGetDeviceInstanceID(i) == SDL_GetJoystickID(joystick))
			assert_int_equal(SDL_JoystickDetachVirtual(i), 0);
}
#endif

const char *counts(const char *action)
{
	static char text[64];
	struct tact_action_state state = tact_action(stage.frame, stage.player, action);

	snprintf(text, sizeof(text), "%d %u %u %u", state.held, state.presses, state.releases,
		 state.cancels);
	return text;
}

float value(const char *action)
{
	return tact_axis(stage.frame, stage.player, action);
}
