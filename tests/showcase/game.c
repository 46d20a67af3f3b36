/* The example game's input, in-process and on a stepped clock. The screen is twice the stage. */
#include <linux/input-event-codes.h>
#include <math.h>
#include <stdio.h>
#include <tact-local.h>

#include "examples/kms-game/menu.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#define GAME_TEST(name) TEST_WITH(name, start, stop)

static struct game game;
static const struct ship *const ships = game.world.ships;
static int keyboard, screen;

static void run_ms(uint64_t ms)
{
	for (; ms; ms -= 20) {
		tact_local_advance(game.input, 20000);
		assert_true(game_update(&game, tact_update(game.input)));
	}
}

static int start(UNUSED void **state)
{
	cairo_surface_t *canvas =
		cairo_image_surface_create(CAIRO_FORMAT_RGB24, 2 * STAGE_WIDTH, 2 * STAGE_HEIGHT);

	setenv("XDG_CONFIG_HOME", scratch_path("config"), true);
	assert_true(game_init(&game, tact_local_create(NULL), canvas));
	keyboard = tact_virtual_add(game.input, TACT_DEVICE_KEYBOARD, NULL);
	screen = tact_virtual_add(game.input, TACT_DEVICE_TOUCHSCREEN, NULL);
	run_ms(20);
	return 0;
}

static int stop(UNUSED void **state)
{
	game_finish(&game);
	tact_disconnect(game.input);
	cairo_surface_destroy(game.canvas);
	return 0;
}

static void tap(int device, uint32_t control)
{
	tact_virtual_control(game.input, device, control, 1);
	tact_virtual_control(game.input, device, control, 0);
	run_ms(40);
}

static void touch(float x, float y)
{
	x /= STAGE_WIDTH, y /= STAGE_HEIGHT;
	tact_virtual_touch(game.input, screen, 0, TACT_PHASE_PRESS, x, y);
	run_ms(40);
	tact_virtual_touch(game.input, screen, 0, TACT_PHASE_RELEASE, x, y);
	run_ms(40);
}

static struct tact_rumble last_rumble(void)
{
	struct tact_rumble rumble, last = { 0 };

	while (tact_local_next_rumble(game.input, &rumble))
		last = rumble;
	return last;
}

GAME_TEST(pads_join_in_turn_and_a_hit_rumbles_only_its_player)
{
	int first = tact_virtual_add(game.input, TACT_DEVICE_PAD, NULL);
	int second = tact_virtual_add(game.input, TACT_DEVICE_PAD, NULL);

	tap(second, TACT_PAD_START);
	assert_int_equal(last_rumble().device, second);
	tap(first, TACT_PAD_START);
	assert_int_equal(last_rumble().device, first);
	tap(second, TACT_PAD_SOUTH);
	assert_true(ships[0].shots == 1 && ships[1].shots == 0);
	run_ms(1100);
	assert_int_not_equal(ships[1].dazed, 0);

	struct tact_rumble rumble = last_rumble();

	assert_true(rumble.device == first && rumble.strong == 1);
}

GAME_TEST(new_pad_takes_the_ship_of_one_that_was_unplugged)
{
	int old = tact_virtual_add(game.input, TACT_DEVICE_PAD, NULL);
	int new = tact_virtual_add(game.input, TACT_DEVICE_PAD, NULL);

	tap(old, TACT_PAD_START);

	uint32_t id = game.players[0].pad;

	assert_int_equal(tact_device_by_id(game.input, id)->player, 1);
	tact_virtual_remove(game.input, old);
	tap(new, TACT_PAD_START);
	assert_null(tact_device_by_id(game.input, id));
	tap(new, TACT_PAD_SOUTH);
	assert_true(ships[0].shots == 1 && ships[1].shots == 0);
}

GAME_TEST(touch_fires_towards_the_finger_but_not_through_the_ui)
{
	touch(240, 600);
	assert_int_equal(ships[0].shots, 1);
	assert_true(fabsf(ships[0].heading.x) < 0.01F && ships[0].heading.y > 0.99F);
	touch(pause_button.x + 5, pause_button.y + 5);
	assert_int_equal(game.screen, SCREEN_MENU);
	touch(100, 600);
	touch(menu_buttons[BUTTON_RESUME].x + 5, menu_buttons[BUTTON_RESUME].y + 5);
	assert_int_equal(game.screen, SCREEN_PLAY);
	run_ms(100);
	assert_int_equal(ships[0].shots, 1);
}

GAME_TEST(escape_closes_the_name_field_and_leaves_the_menu_open)
{
	tap(keyboard, KEY_ESC);
	tap(keyboard, KEY_DOWN);
	tap(keyboard, KEY_ENTER);
	tap(keyboard, KEY_BACKSPACE);
	tap(keyboard, KEY_S);
	tap(keyboard, KEY_ESC);
	assert_string_equal(game.players[0].name, "Novs");
	assert_true(game.screen == SCREEN_MENU && !game.editing.id && game.chosen == BUTTON_NAME);
}

static void screenshot(const char *name)
{
	char path[512];

	snprintf(path, sizeof(path), BUILD_DIR "/tests/showcase/%s.png", name);
	game_draw(&game);
	assert_int_equal(cairo_surface_write_to_png(game.canvas, path), CAIRO_STATUS_SUCCESS);
}

static void push(int pad, uint32_t axis, float value, uint64_t ms)
{
	tact_virtual_control(game.input, pad, axis, value);
	run_ms(ms);
	tact_virtual_control(game.input, pad, axis, 0);
	run_ms(20);
}

static int plug_pad(uint16_t vendor, uint16_t product)
{
	return tact_virtual_add(
		game.input, TACT_DEVICE_PAD,
		&(struct tact_virtual_options){ .vendor = vendor, .product = product });
}

GAME_TEST(stick_drives_the_menu_with_repeat_and_a_pad_enters_a_name)
{
	int pad = plug_pad(0x054c, 0x0ce6);

	tap(pad, TACT_PAD_BACK);
	push(pad, TACT_PAD_LEFT_Y, 1, 420);
	assert_int_equal(game.chosen, BUTTON_CONTROLS);
	push(pad, TACT_PAD_LEFT_Y, -1, 20);
	screenshot("pad-menu");
	tap(pad, TACT_PAD_SOUTH);
	tap(pad, TACT_PAD_WEST);
	push(pad, TACT_PAD_LEFT_X, 1, 660);
	tap(pad, TACT_PAD_SOUTH);
	screenshot("pad-name");
	tap(pad, TACT_PAD_EAST);
	assert_string_equal(game.players[0].name, "NovE");
	assert_int_equal(game.screen, SCREEN_MENU);
}

GAME_TEST(both_players_rebind_at_once_and_keep_their_controls)
{
	int first = plug_pad(0x054c, 0x0ce6), second = plug_pad(0x057e, 0x2009);

	tap(first, TACT_PAD_BACK);
	push(first, TACT_PAD_LEFT_Y, 1, 420);
	tap(first, TACT_PAD_SOUTH);
	push(first, TACT_PAD_LEFT_Y, 1, 660);
	push(second, TACT_PAD_LEFT_Y, -1, 420);
	tap(second, TACT_PAD_SOUTH);
	tap(second, TACT_PAD_DPAD_UP);
	tap(second, TACT_PAD_SOUTH);
	tap(first, TACT_PAD_SOUTH);
	tap(second, TACT_PAD_EAST);
	screenshot("controls");
	tap(first, TACT_PAD_RIGHT_TRIGGER);
	assert_int_equal(game.screen, SCREEN_CONTROLS);

	stop(NULL);
	start(NULL);
	assert_string_equal(tact_map_binding(game.players[0].map, "Fire", 1), "PAD_RIGHT_TRIGGER");
	assert_string_equal(tact_map_binding(game.players[1].map, "Fire", 1), "PAD_EAST");
	assert_true(tact_map_option(game.players[1].map, "Fire", "turbo_hz") == 6);
}
