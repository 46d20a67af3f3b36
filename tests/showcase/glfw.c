/* The GLFW host in a real window. */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <linux/input-event-codes.h>
#include <tact-glfw.h>

#include "tests/showcase/x-server.h"
#include "tests/support/daemon.h"

static GLFWwindow *window;
static struct tact_glfw *host;
static struct tact *input;
static tact_context player;
static const struct tact_frame *frame;

/* Xvfb has no pads, so these stand in for GLFW's own calls. */
static bool has_pad;
static GLFWgamepadstate pad = { .axes = { [4] = -1, [5] = -1 } };

const char *glfwGetJoystickGUID(int jid)
{
	return has_pad && jid == 1 ? "030000004c050000e60c000011810000" : NULL;
}

int glfwJoystickIsGamepad(UNUSED int jid)
{
	return has_pad;
}

int glfwGetGamepadState(UNUSED int jid, GLFWgamepadstate *state)
{
	*state = pad;
	return has_pad;
}

#define play(steps, condition)                                           \
	do {                                                             \
		uint64_t until_us_ = clock_deadline_us(TEST_TIMEOUT_MS); \
                                                                         \
		if (*(steps))                                            \
			xdotool(steps);                                  \
		do {                                                     \
			assert_true(clock_remaining_ms(until_us_));      \
			glfwWaitEventsTimeout(0.005);                    \
			frame = tact_glfw_update(host);                  \
		} while (!(condition));                                  \
	} while (0)

static bool pressed(const char *action)
{
	return tact_pressed(frame, player, action);
}

static void open_host(void)
{
	struct tact_map *map = tact_map_create();

	host = tact_glfw_open("game", window, NULL);
	assert_non_null(host);
	input = tact_glfw_connection(host);
	tact_map_define(map, "Fire", "KEY_SPACE, BTN_RIGHT, PAD_SOUTH");
	tact_map_define(map, "Look", "REL_X");
	tact_map_define(map, "Next", "WHEEL_UP");
	tact_map_define(map, "Mute", "KEY_MUTE");
	tact_map_define(map, "Brake", "PAD_LEFT_TRIGGER");
	player = tact_attach(input, map, NULL);
	tact_map_destroy(map);
	play("", tact_frame_info(frame).focused &&
			 tact_context_state(input, player) == TACT_CONTEXT_LIVE);
}

static int start(void **state)
{
	x_server_start(state);
	assert_true(glfwInit());
	glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
	window = glfwCreateWindow(800, 600, "game", NULL, NULL);
	assert_non_null(window);
	xdotool("search --sync --onlyvisible --name game windowfocus --sync");
	open_host();
	return 0;
}

static int stop(void **state)
{
	tact_glfw_close(host);
	glfwTerminate();
	unsetenv("TACT_GLFW_SOURCE");
	return x_server_stop(state) || daemon_stop();
}

#define WINDOW_TEST(name) TEST_WITH(name, start, stop)

WINDOW_TEST(keys_buttons_and_the_wheel_fire_actions_and_the_viewport_follows_the_window)
{
	assert_int_equal(tact_glfw_source(host), TACT_SOURCE_WINDOW);
	play("key space", pressed("Fire"));
	play("key XF86AudioMute", pressed("Mute"));
	play("mousemove 200 150 click 3", pressed("Fire"));
	assert_float_equal(tact_pointer(frame, player).x, 200, 0.01);
	play("click 4", pressed("Next"));
	glfwSetWindowSize(window, 1200, 600);
	glfwGetCursorPos(window, NULL, NULL); /* a round trip to the server */
	play("mousemove 1000 150 click 3", pressed("Fire"));
	assert_float_equal(tact_pointer(frame, player).x, 1000, 0.01);
}

WINDOW_TEST(text_is_typed_once_and_fires_nothing)
{
	uint32_t text[8] = { 0 };
	struct tact_field field = { text, LENGTH(text) };
	tact_lease lease = tact_begin_editing(input, 1);

	play("key H i space ctrl+x super+x exclam Return",
	     pressed("Fire") || tact_edit(frame, lease, &field) & TACT_EDIT_ENTER);
	assert_memory_equal(text, U"Hi !", sizeof(U"Hi !"));
}

WINDOW_TEST(losing_the_focus_cancels_a_charged_shot)
{
	play("keydown space", pressed("Fire"));
	glfwCreateWindow(10, 10, "other", NULL, NULL);
	play("search --sync --onlyvisible --name other windowfocus --sync",
	     tact_released(frame, player, "Fire"));
	assert_true(tact_cancelled(frame, player, "Fire"));
	play("keyup space search --name game windowfocus --sync key space", pressed("Fire"));
}

WINDOW_TEST(captured_pointer_is_grabbed_with_no_jump_and_passes_blockers)
{
	float turned = 0;

	tact_set_blockers(input, &(struct tact_rect){ 0, 0, 800, 600 }, 1);
	play("mousemove 200 150", tact_pointer(frame, player).x == 200);

	tact_lease lease = tact_capture(input, TACT_CAPTURE_POINTER);

	play("", glfwGetInputMode(window, GLFW_CURSOR) == GLFW_CURSOR_DISABLED);
	play("mousemove_relative 30 0 click 4",
	     (turned += tact_axis(frame, player, "Look"), pressed("Next")));
	tact_release(input, lease);
	play("", (turned += tact_axis(frame, player, "Look"),
		  glfwGetInputMode(window, GLFW_CURSOR) == GLFW_CURSOR_NORMAL));
	play("key space", (turned += tact_axis(frame, player, "Look"), pressed("Fire")));
	assert_float_equal(turned, 30, 0.01);
}

WINDOW_TEST(press_reaches_a_tick_in_the_frame_that_finds_it_and_is_not_dated_earlier)
{
	unsigned presses = 0;
	struct tact_edge edge = { 0 };

	tact_capture(input, TACT_CAPTURE_EDGES);
	tact_set_tick_rate(input, 1000, 1);
	xdotool("sleep 0.01 key space");

	uint64_t before_us = clock_now_us();

	play("", pressed("Fire"));
	while (tact_next_tick(input))
		presses += tact_command(input, player).slots[1].presses;
	assert_int_equal(presses, 1);
	assert_true(tact_next_edge(frame, player, "Fire", &edge));
	assert_true(edge.time_us >= before_us);
}

static unsigned earlier_keys, later_keys;
static GLFWkeyfun replaced;

static void earlier_callback(UNUSED GLFWwindow *from, UNUSED int key, UNUSED int scancode,
			     int action, UNUSED int modifiers)
{
	earlier_keys += action == GLFW_PRESS;
}

static void later_callback(GLFWwindow *from, int key, int scancode, int action, int modifiers)
{
	later_keys += action == GLFW_PRESS;
	if (replaced)
		replaced(from, key, scancode, action, modifiers);
}

static void tap_after_a_poll(unsigned earlier, unsigned later)
{
	tact_glfw_poll(host);
	play("key space", pressed("Fire"));
	assert_int_equal(tact_action(frame, player, "Fire").presses, 1);
	assert_int_equal(earlier_keys, earlier);
	assert_int_equal(later_keys, later);
}

WINDOW_TEST(games_own_callbacks_work_whenever_and_however_they_are_set)
{
	tact_glfw_close(host);
	assert_null(glfwSetKeyCallback(window, earlier_callback));
	open_host();
	tap_after_a_poll(1, 0);
	replaced = glfwSetKeyCallback(window, later_callback);
	tap_after_a_poll(2, 1);
	glfwSetKeyCallback(window, replaced);
	tap_after_a_poll(3, 1);
	replaced = NULL;
	glfwSetKeyCallback(window, later_callback);
	tap_after_a_poll(3, 2);
}

WINDOW_TEST(pad_plays_and_its_unplug_cancels)
{
	has_pad = true;
	play("", tact_device(input, 2));
	assert_int_equal(tact_device(input, 2)->vendor, 0x054c);
	assert_float_equal(tact_axis(frame, player, "Brake"), 0, 0);
	pad.buttons[GLFW_GAMEPAD_BUTTON_A] = GLFW_PRESS;
	pad.axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] = 1;
	play("", pressed("Fire") && pressed("Brake"));
	has_pad = false;
	play("", tact_cancelled(frame, player, "Fire"));
}

WINDOW_TEST(same_binary_reads_tactd_and_then_ignores_the_window)
{
	daemon_start(NULL);
	tact_glfw_close(host);
	setenv("TACT_GLFW_SOURCE", "tactd", 1);
	open_host();
	assert_int_equal(tact_glfw_source(host), TACT_SOURCE_TACTD);
	xdotool("key XF86AudioMute");
	run_tactctl(0, "inject", "tap", "KEY_SPACE");
	play("", pressed("Fire"));
	assert_false(pressed("Mute"));
	assert_float_equal(tact_pointer(frame, player).x, 400, 0.01);
}
