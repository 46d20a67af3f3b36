/* A game on tact-sdl, in a window of SDL's dummy driver, with pushed events and virtual pads. */
#pragma once

#include <linux/input-event-codes.h>
#include <tact-sdl.h>

#include "sdl/api.h"
#include "tests/support/daemon.h"

#define WIDTH 800
#define HEIGHT 600

#if SDL_API == 2
#define SDL_KMOD_LSHIFT KMOD_LSHIFT
#define SDL_SetJoystickVirtualAxis SDL_JoystickSetVirtualAxis
#define SDL_SetJoystickVirtualButton SDL_JoystickSetVirtualButton
#define SDL_SetJoystickVirtualHat SDL_JoystickSetVirtualHat
#endif

struct stage {
	SDL_Window *window;
	struct tact_sdl *host;
	struct tact *game;
	struct tact_map *map;
	tact_context player;
	const struct tact_frame *frame;

	/* What the last virtual pad was told. */
	Uint16 motors[2];
	uint32_t colour;
	int player_index;
	bool sensors_on;
};

extern struct stage stage;

/* The first makes only the window. The second also opens a host that reads SDL. */
int stage_start_window(void **state);
int stage_start(void **state);
int stage_stop(void **state);
void stage_open(const struct tact_sdl_options *options);

#define STAGE_TEST(name) TEST_WITH(name, stage_start, stage_stop)
#define WINDOW_TEST(name) TEST_WITH(name, stage_start_window, stage_stop)

void define(const char *action, const char *bindings);

/* Hands over SDL's events and updates. */
void pump(void);

void push(SDL_Event event);
SDL_Event key_event(SDL_Scancode scancode, bool down);
void push_text(const char *text);
void push_motion(int x, int y, int dx, int dy);
void push_button(Uint8 button, bool down);
void push_wheel(float x, float y);
void push_finger(Uint32 type, SDL_FingerID finger, float x, float y);
void push_focus(bool gained);

/* A pad's buttons and axes have the numbers of SDL's gamepad. The other is a flight stick. */
SDL_Joystick *attach(bool is_pad);
void detach(SDL_Joystick *joystick);

/* An action in the frame as "held presses releases cancels", such as "1 1 0 0". */
const char *counts(const char *action);
float value(const char *action);

#define assert_counts(action, expected) assert_string_equal(counts(action), expected)
#define assert_near(value, expected) assert_float_equal((float)(value), (float)(expected), 0.002F)
