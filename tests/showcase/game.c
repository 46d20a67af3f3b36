/* The example game's input, in-process and on a stepped clock. The screen is twice the stage. */
#include "examples/kms-game/game.h"

#include <linux/input-event-codes.h>
#include <math.h>
#include <tact-local.h>

#include "tests/support/test.h"

#define game_test(function) cmocka_unit_test_setup_teardown(function, start, stop)

static struct game game;
static const struct ship *const ships = game.world.ships;
static int keyboard, screen;

static void run_ms(uint64_t ms)
{
	for (; ms; ms -= 20) {
		tact_local_advance(game.input, 20000);
		assert_true(game_update(&game));
	}
}

static int start(UNUSED void **state)
{
	cairo_surface_t *canvas =
		cairo_image_surface_create(CAIRO_FORMAT_RGB24, 2 * STAGE_WIDTH, 2 * STAGE_HEIGHT);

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

TEST(pads_join_in_turn_and_a_hit_rumbles_only_its_player)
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

TEST(new_pad_takes_the_ship_of_one_that_was_unplugged)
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

TEST(touch_fires_towards_the_finger_but_not_through_the_ui)
{
	touch(240, 600);
	assert_int_equal(ships[0].shots, 1);
	assert_true(fabsf(ships[0].heading.x) < 0.01F && ships[0].heading.y > 0.99F);
	touch(pause_button.x + 5, pause_button.y + 5);
	assert_true(game.paused);
	touch(100, 600);
	touch(menu_buttons[BUTTON_RESUME].x + 5, menu_buttons[BUTTON_RESUME].y + 5);
	assert_false(game.paused);
	run_ms(100);
	assert_int_equal(ships[0].shots, 1);
}

TEST(escape_closes_the_name_field_and_leaves_the_menu_open)
{
	tap(keyboard, KEY_ESC);
	tap(keyboard, KEY_DOWN);
	tap(keyboard, KEY_ENTER);
	tap(keyboard, KEY_BACKSPACE);
	tap(keyboard, KEY_S);
	tap(keyboard, KEY_ESC);
	assert_string_equal(game.players[0].name, "Novs");
	assert_true(game.paused && !game.editing.id && game.chosen == BUTTON_NAME);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		game_test(pads_join_in_turn_and_a_hit_rumbles_only_its_player),
		game_test(new_pad_takes_the_ship_of_one_that_was_unplugged),
		game_test(touch_fires_towards_the_finger_but_not_through_the_ui),
		game_test(escape_closes_the_name_field_and_leaves_the_menu_open),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
