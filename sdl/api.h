/* The host is written for SDL3. This header gives SDL2 the same names, and covers what differs. */
#pragma once

#include <stdbool.h>

#include "common/util.h"

#if SDL_API == 3
#include <SDL3/SDL.h>

static inline bool sdl_start(Uint32 subsystems)
{
	return SDL_InitSubSystem(subsystems);
}

static inline uint64_t sdl_now_us(void)
{
	return SDL_GetTicksNS() / 1000;
}

/* How long after a time of sdl_now_us() the event happened. It is negative for an earlier one. */
static inline int64_t sdl_event_after_us(const SDL_Event *event, uint64_t time_us)
{
	return (int64_t)(event->common.timestamp / 1000 - time_us);
}

/* Returns the type, but for a window's event its SDL_EVENT_WINDOW_* in both versions. */
static inline Uint32 sdl_event_type(const SDL_Event *event)
{
	return event->type;
}

/* The size of the area in which SDL reports the mouse. */
static inline void sdl_mouse_area(SDL_Window *window, int *width, int *height)
{
	SDL_GetWindowSize(window, width, height);
}

/* What SDL has divided the mouse's counts by. */
static inline SDL_FPoint sdl_mouse_scale(UNUSED SDL_Window *window)
{
	return (SDL_FPoint){ 1, 1 };
}

/* Whether events are stamped when they are pumped, and not with the time at which they happened. */
static inline bool sdl_stamps_when_pumped(void)
{
	const char *driver = SDL_GetCurrentVideoDriver();

	return driver && strcmp(driver, "x11") == 0;
}

/* What a key prints in the desktop's layout, or a code that is no character. */
static inline SDL_Keycode sdl_character_of(const SDL_Event *event)
{
	return SDL_GetKeyFromScancode(event->key.scancode, event->key.mod, false);
}

#define KEY_SCANCODE(event) ((event)->key.scancode)
#define KEY_MODIFIERS(event) ((event)->key.mod)
#define WHEEL_X(event) ((event)->wheel.x)
#define WHEEL_Y(event) ((event)->wheel.y)
#define SENSOR_TIME_US(event) ((event)->gsensor.sensor_timestamp / 1000)
#else
#include <SDL.h>

static inline bool sdl_start(Uint32 subsystems)
{
	return SDL_InitSubSystem(subsystems) == 0;
}

static inline uint64_t sdl_now_us(void)
{
	return SDL_GetTicks64() * US_PER_MS;
}

/* Its stamps are milliseconds that wrap after 49 days. */
static inline int64_t sdl_event_after_us(const SDL_Event *event, uint64_t time_us)
{
	return (int32_t)(event->common.timestamp - (Uint32)(time_us / US_PER_MS)) * INT64_C(1000);
}

#define WINDOW_EVENT(kind) (SDL_LASTEVENT + (Uint32)(kind))

static inline Uint32 sdl_event_type(const SDL_Event *event)
{
	return event->type == SDL_WINDOWEVENT ? WINDOW_EVENT(event->window.event) : event->type;
}

/* A renderer with a logical size converts the mouse's events to it. */
static inline void sdl_mouse_area(SDL_Window *window, int *width, int *height)
{
	SDL_Renderer *renderer = SDL_GetRenderer(window);

	*width = 0;
	if (renderer)
		SDL_RenderGetLogicalSize(renderer, width, height);
	if (!*width)
		SDL_GetWindowSize(window, width, height);
}

static inline SDL_FPoint sdl_mouse_scale(SDL_Window *window)
{
	SDL_Renderer *renderer = SDL_GetRenderer(window);
	SDL_FPoint scale = { 1, 1 };
	int logical = 0, pixels = 0, points = 0;

	if (renderer && SDL_GetHintBoolean(SDL_HINT_MOUSE_RELATIVE_SCALING, SDL_TRUE))
		SDL_RenderGetLogicalSize(renderer, &logical, NULL);
	if (!logical || SDL_GetRendererOutputSize(renderer, &pixels, NULL) < 0 || !pixels)
		return scale;
	SDL_GetWindowSize(window, &points, NULL);
	SDL_RenderGetScale(renderer, &scale.x, &scale.y);
	return (SDL_FPoint){ scale.x * (float)points / (float)pixels,
			     scale.y * (float)points / (float)pixels };
}

static inline bool sdl_stamps_when_pumped(void)
{
	return true;
}

/* SDL2 knows only the first level of the layout. */
static inline SDL_Keycode sdl_character_of(const SDL_Event *event)
{
	SDL_Keycode key = SDL_GetKeyFromScancode(event->key.keysym.scancode);
	Uint16 modifiers = event->key.keysym.mod;
	bool shift = modifiers & KMOD_SHIFT, caps = modifiers & KMOD_CAPS;

	if (modifiers & (KMOD_RALT | KMOD_MODE))
		return SDLK_UNKNOWN;
	if (key >= 'a' && key <= 'z')
		return shift != caps ? key - 'a' + 'A' : key;
	return shift || (caps && key > '~') ? SDLK_UNKNOWN : key;
}

#define KEY_SCANCODE(event) ((event)->key.keysym.scancode)
#define KEY_MODIFIERS(event) ((event)->key.keysym.mod)
#define WHEEL_X(event) ((event)->wheel.preciseX)
#define WHEEL_Y(event) ((event)->wheel.preciseY)
#define SENSOR_TIME_US(event) ((event)->gsensor.timestamp_us)

#define fingerID fingerId
#define touchID touchId
#define gaxis caxis
#define gbutton cbutton
#define gsensor csensor
#define gtouchpad ctouchpad

#define SDL_EVENT_FINGER_DOWN SDL_FINGERDOWN
#define SDL_EVENT_FINGER_MOTION SDL_FINGERMOTION
#define SDL_EVENT_FINGER_UP SDL_FINGERUP
#define SDL_EVENT_GAMEPAD_AXIS_MOTION SDL_CONTROLLERAXISMOTION
#define SDL_EVENT_GAMEPAD_BUTTON_DOWN SDL_CONTROLLERBUTTONDOWN
#define SDL_EVENT_GAMEPAD_BUTTON_UP SDL_CONTROLLERBUTTONUP
#define SDL_EVENT_GAMEPAD_SENSOR_UPDATE SDL_CONTROLLERSENSORUPDATE
#define SDL_EVENT_GAMEPAD_TOUCHPAD_DOWN SDL_CONTROLLERTOUCHPADDOWN
#define SDL_EVENT_GAMEPAD_TOUCHPAD_MOTION SDL_CONTROLLERTOUCHPADMOTION
#define SDL_EVENT_GAMEPAD_TOUCHPAD_UP SDL_CONTROLLERTOUCHPADUP
#define SDL_EVENT_JOYSTICK_ADDED SDL_JOYDEVICEADDED
#define SDL_EVENT_JOYSTICK_AXIS_MOTION SDL_JOYAXISMOTION
#define SDL_EVENT_JOYSTICK_BATTERY_UPDATED SDL_JOYBATTERYUPDATED
#define SDL_EVENT_JOYSTICK_BUTTON_DOWN SDL_JOYBUTTONDOWN
#define SDL_EVENT_JOYSTICK_BUTTON_UP SDL_JOYBUTTONUP
#define SDL_EVENT_JOYSTICK_HAT_MOTION SDL_JOYHATMOTION
#define SDL_EVENT_JOYSTICK_REMOVED SDL_JOYDEVICEREMOVED
#define SDL_EVENT_KEY_DOWN SDL_KEYDOWN
#define SDL_EVENT_KEY_UP SDL_KEYUP
#define SDL_KMOD_CTRL KMOD_CTRL
#define SDL_KMOD_GUI KMOD_GUI
#define SDL_KMOD_LALT KMOD_LALT
#define SDL_EVENT_MOUSE_BUTTON_DOWN SDL_MOUSEBUTTONDOWN
#define SDL_EVENT_MOUSE_BUTTON_UP SDL_MOUSEBUTTONUP
#define SDL_EVENT_MOUSE_MOTION SDL_MOUSEMOTION
#define SDL_EVENT_MOUSE_WHEEL SDL_MOUSEWHEEL
#define SDL_EVENT_QUIT SDL_QUIT
#define SDL_EVENT_TEXT_INPUT SDL_TEXTINPUT
#define SDL_EVENT_WINDOW_FOCUS_GAINED WINDOW_EVENT(SDL_WINDOWEVENT_FOCUS_GAINED)
#define SDL_EVENT_WINDOW_FOCUS_LOST WINDOW_EVENT(SDL_WINDOWEVENT_FOCUS_LOST)
#define SDL_INIT_GAMEPAD SDL_INIT_GAMECONTROLLER
#define SDL_SCANCODE_COUNT SDL_NUM_SCANCODES

#define SDL_Gamepad SDL_GameController
#define SDL_CloseGamepad SDL_GameControllerClose
#define SDL_CloseJoystick SDL_JoystickClose
#define SDL_GamepadHasSensor SDL_GameControllerHasSensor
#define SDL_GetGamepadSensorDataRate SDL_GameControllerGetSensorDataRate
#define SDL_GetJoystickID SDL_JoystickInstanceID
#define SDL_GetJoystickName SDL_JoystickName
#define SDL_GetJoystickPlayerIndex SDL_JoystickGetPlayerIndex
#define SDL_GetJoystickProduct SDL_JoystickGetProduct
#define SDL_GetJoystickSerial SDL_JoystickGetSerial
#define SDL_GetJoystickType SDL_JoystickGetType
#define SDL_GetJoystickVendor SDL_JoystickGetVendor
#define SDL_GetNumGamepadTouchpads SDL_GameControllerGetNumTouchpads
#define SDL_GetWindowRelativeMouseMode(window) SDL_GetRelativeMouseMode()
#define SDL_IsGamepad SDL_IsGameController
#define SDL_JoystickConnected SDL_JoystickGetAttached
#define SDL_OpenGamepad SDL_GameControllerOpen
#define SDL_OpenJoystick SDL_JoystickOpen
#define SDL_RumbleJoystick SDL_JoystickRumble
#define SDL_SetGamepadSensorEnabled SDL_GameControllerSetSensorEnabled
#define SDL_SetJoystickLED SDL_JoystickSetLED
#define SDL_SetJoystickPlayerIndex SDL_JoystickSetPlayerIndex
#define SDL_SetWindowRelativeMouseMode(window, on) SDL_SetRelativeMouseMode(on)
#define SDL_TextInputActive(window) SDL_IsTextInputActive()
#define SDL_StartTextInput(window) SDL_StartTextInput()
#define SDL_StopTextInput(window) SDL_StopTextInput()
#endif

/*
 * The two versions share their names, so a game that links the other's host gets no error from the
 * linker. But starting nothing always succeeds, which SDL2 says with 0 and SDL3 with true.
 */
static inline bool sdl_is_own_version(void)
{
	return sdl_start(0);
}
