/* Which source of input a host picks, and that a game cannot tell them apart. */
#include <stdio.h>

#include "tests/sdl/stage.h"

#define assert_source(expected, words)                                    \
	do {                                                              \
		assert_int_equal(tact_sdl_source(stage.host), expected);  \
		assert_contains(tact_sdl_source_text(stage.host), words); \
	} while (0)

WINDOW_TEST(console_uses_tactd_if_it_is_running_and_else_sdl)
{
	stage_open(NULL);
	assert_source(TACT_SDL_FROM_SDL, "cannot reach tactd");
	daemon_start(NULL);
	stage_open(NULL);
	assert_source(TACT_SDL_FROM_TACTD, "it is running");

	/* SDL may hear the same keyboard, which must not count twice. */
	define("Jump", "KEY_SPACE");
	push(key_event(SDL_SCANCODE_SPACE, true));
	tact_sync(stage.game, TEST_TIMEOUT_MS);
	pump();
	assert_true(tact_frame_info(stage.frame).focused);
	assert_counts("Jump", "0 0 0 0");
}

WINDOW_TEST(game_with_no_window_on_a_desktop_uses_sdl)
{
	daemon_start(NULL);
	SDL_DestroyWindow(stage.window);
	SDL_Quit();
	stage.window = NULL;
	setenv("WAYLAND_DISPLAY", "none", true);
	stage_open(NULL);
	unsetenv("WAYLAND_DISPLAY");
	assert_source(TACT_SDL_FROM_SDL, "on a desktop");
}

WINDOW_TEST(game_or_user_can_choose_and_a_bad_choice_is_named)
{
	setenv("TACT_SDL_SOURCE", "Tactd", true);
	stage_open(NULL);
	assert_source(TACT_SDL_FROM_TACTD, "TACT_SDL_SOURCE");
	assert_int_equal(tact_status(stage.game), TACT_STATUS_NO_DAEMON);
	stage_open(&(struct tact_sdl_options){ .source = TACT_SDL_FROM_SDL });
	assert_source(TACT_SDL_FROM_SDL, "the game chose it");

	setenv("TACT_SDL_SOURCE", "evdev", true);
	assert_null(tact_sdl_open("test", stage.window, NULL));
	assert_contains(SDL_GetError(), "\"evdev\"; it must be tactd, sdl or auto");
	assert_null(tact_sdl_open(NULL, stage.window, NULL));
	assert_null(tact_sdl_open(
		"test", stage.window,
		&(struct tact_sdl_options){ .layout = "none", .source = TACT_SDL_FROM_SDL }));
	assert_contains(SDL_GetError(), "none");
}

enum device { KEYBOARD, MOUSE, PAD, PANEL, DEVICE_COUNT };

static const char *const actions[][2] = {
	{ TACT_UI_CLICK, "BTN_LEFT" },	  { "Run", "KEY_D, -KEY_A, PAD_LEFT_X" },
	{ "Save", "KEY_LEFTCTRL+KEY_S" }, { "Back", "KEY_S" },
	{ "Chat", "KEY_SEMICOLON" },	  { "Look", "REL_X*0.5" },
	{ "Next", "WHEEL_UP" },		  { "Aim", "BTN_RIGHT" },
	{ "Jump", "PAD_SOUTH" },
};

/* A step has a control for tactd, and the same thing's number in SDL. A control of 0 ends a frame. */
static const struct step {
	enum device device;
	uint32_t control;
	int number;
	float value;
} script[] = {
	{ KEYBOARD, KEY_D, SDL_SCANCODE_D, 1 },
	{ KEYBOARD, KEY_SEMICOLON, SDL_SCANCODE_SEMICOLON, 1 },
	{ KEYBOARD, KEY_SEMICOLON, SDL_SCANCODE_SEMICOLON, 0 },
	{ 0 },
	{ KEYBOARD, KEY_D, SDL_SCANCODE_D, 0 },
	{ KEYBOARD, KEY_LEFTCTRL, SDL_SCANCODE_LCTRL, 1 },
	{ KEYBOARD, KEY_S, SDL_SCANCODE_S, 1 },
	{ MOUSE, TACT_REL + REL_X, 0, 30 },
	{ MOUSE, TACT_REL + REL_WHEEL, 0, 2 },
	{ MOUSE, BTN_RIGHT, SDL_BUTTON_RIGHT, 1 },
	{ 0 },
	{ KEYBOARD, KEY_S, SDL_SCANCODE_S, 0 },
	{ KEYBOARD, KEY_LEFTCTRL, SDL_SCANCODE_LCTRL, 0 },
	{ PAD, TACT_PAD_LEFT_X, 0, -0.75F },
	{ PAD, TACT_PAD_SOUTH, 0, 1 },
	{ 0 },
	{ PANEL, BTN_TOUCH, 0, 1 },
	{ PAD, TACT_PAD_SOUTH, 0, 0 },
	{ 0 },
	{ PANEL, BTN_TOUCH, 0, 0 },
	{ 0 },
};

static struct tact *hands;
static int devices[DEVICE_COUNT];
static SDL_Joystick *pad;

static void step_through_tactd(const struct step *step)
{
	if (!step->control)
		assert_true(tact_sync(hands, TEST_TIMEOUT_MS) == 0 &&
			    tact_sync(stage.game, TEST_TIMEOUT_MS) == 0);
	else if (step->device == PANEL)
		tact_virtual_touch(hands, devices[PANEL], 1,
				   step->value > 0 ? TACT_PHASE_PRESS : TACT_PHASE_RELEASE, 0.25F,
				   0.75F);
	else
		tact_virtual_control(hands, devices[step->device], step->control, step->value);
}

static void step_through_sdl(const struct step *step)
{
	bool down = step->value > 0;

	if (!step->control)
		return;
	if (step->device == KEYBOARD)
		push(key_event((SDL_Scancode)step->number, down));
	else if (step->device == PANEL)
		push_finger(down ? SDL_EVENT_FINGER_DOWN : SDL_EVENT_FINGER_UP, 1, 0.25F, 0.75F);
	else if (step->control == TACT_REL + REL_X)
		push_motion(WIDTH / 2 + (int)step->value, HEIGHT / 2, (int)step->value, 0);
	else if (step->control == TACT_REL + REL_WHEEL)
		push_wheel(0, step->value);
	else if (step->device == MOUSE)
		push_button((Uint8)step->number, down);
	else if (step->control == TACT_PAD_LEFT_X)
		SDL_SetJoystickVirtualAxis(pad, step->number,
					   (Sint16)(step->value * SDL_JOYSTICK_AXIS_MAX));
	else
		SDL_SetJoystickVirtualButton(pad, step->number, down);
}

/* The game: the same code for both sources. It writes down what it reads. */
static void play(void (*perform)(const struct step *step), char *log, size_t size)
{
	FILE *out = fmemopen(log, size, "w");

	perform(&(struct step){ 0 });
	pump();
	pump();
	for (const struct step *step = script; step < script + LENGTH(script); step++) {
		perform(step);
		if (step->control)
			continue;
		pump();
		for (size_t i = 0; i < LENGTH(actions); i++)
			fprintf(out, "%s %s %.2f, ", actions[i][0], counts(actions[i][0]),
				value(actions[i][0]));

		struct tact_pointer pointer = tact_pointer(stage.frame, stage.player);

		fprintf(out, "at %.0f %.0f by %d\n", pointer.x, pointer.y, pointer.dx);
	}
	fclose(out);
}

WINDOW_TEST(one_script_gives_the_same_actions_through_tactd_and_through_sdl)
{
	static const enum tact_device_kind kinds[] = { TACT_DEVICE_KEYBOARD, TACT_DEVICE_MOUSE,
						       TACT_DEVICE_PAD, TACT_DEVICE_TOUCHSCREEN };
	char through_sdl[2048], through_tactd[2048];

	for (size_t i = 0; i < LENGTH(actions); i++)
		tact_map_define(stage.map, actions[i][0], actions[i][1]);
	stage_open(NULL);
	assert_source(TACT_SDL_FROM_SDL, "SDL");
	pad = attach(true);
	play(step_through_sdl, through_sdl, sizeof(through_sdl));

	daemon_start(NULL);
	hands = tact_connect("hands", TACT_CONTROL | TACT_NO_SEAT);
	for (size_t i = 0; i < DEVICE_COUNT; i++)
		devices[i] = tact_virtual_add(hands, kinds[i], NULL);
	stage_open(NULL);
	assert_source(TACT_SDL_FROM_TACTD, "tactd");
	play(step_through_tactd, through_tactd, sizeof(through_tactd));
	tact_disconnect(hands);

	assert_string_equal(through_sdl, through_tactd);
	assert_contains(through_sdl,
			"Save 1 1 0 0 1.00, Back 0 0 0 0 0.00, Chat 0 0 0 0 0.00, Look ");
	assert_contains(through_sdl, "Run 1 1 0 0 -0.71");
	assert_contains(through_sdl, "at 200 450");
}
