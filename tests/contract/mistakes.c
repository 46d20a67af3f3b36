/* An ordinary mistake gets the right answer, or else a warning that names the cure. */
#include <stdio.h>

#include "tests/support/rig.h"

static void tick(void)
{
	update();
	tact_begin_tick(rig.game);
}

static void assert_one_warning(const char *cure)
{
	assert_contains(tact_next_warning(rig.game), cure);
	assert_null(tact_next_warning(rig.game));
}

BOTH_TESTS(action_defined_without_a_remap_leaves_the_earlier_ones_working)
{
	define("Jump", "KEY_SPACE");
	assert_null(tact_next_warning(rig.game));
	tact_map_define(rig.map, "Duck", "KEY_SPACE");
	press(KEY_SPACE);
	tick();
	assert_commanded("Jump", "held +1");
	assert_commanded("Duck", "");
	assert_one_warning("tact_remap()");
}

LOCAL_TEST(option_or_binding_changed_without_a_remap_gets_a_warning)
{
	define("Jump", "KEY_SPACE");
	tact_map_set_option(rig.map, "Jump", "hold_ms", 100);
	assert_one_warning("tact_remap()");
	tact_remap(rig.game, rig.player, rig.map);
	assert_null(tact_next_warning(rig.game));
	tact_map_set_binding(rig.map, "Jump", 0, "KEY_J");
	assert_one_warning("tact_remap()");
}

LOCAL_TEST(map_that_is_used_again_for_another_context_gets_no_warning)
{
	define("Jump", "KEY_SPACE");
	tact_map_reset(rig.map);
	tact_map_define(rig.map, "Back", "KEY_ESC");
	tact_attach(rig.game, rig.map, NULL);
	assert_null(tact_next_warning(rig.game));
}

LOCAL_TEST(command_read_with_another_contexts_map_gets_a_warning)
{
	tact_context menu = attach_one(rig.game, "Back", "KEY_SPACE", PLAIN_CONTEXT);

	define("Jump", "KEY_SPACE");
	press(KEY_SPACE);
	tick();
	assert_false(tact_command_held(&(struct tact_command){ 0 }, rig.map, "Jump"));
	assert_null(tact_next_warning(rig.game));

	struct tact_command command = tact_command(rig.game, menu);

	assert_false(tact_command_held(&command, rig.map, "Jump"));
	assert_one_warning("a map that is not its own");
}

LOCAL_TEST(ordinary_command_of_a_wide_map_gets_a_warning)
{
	char name[16];

	tact_map_set_wide(rig.map, true);
	for (int i = 1; i < 40; i++) {
		snprintf(name, sizeof(name), "A%d", i);
		define(name, "KEY_A");
	}
	press(KEY_A);
	tick();
	assert_null(tact_next_warning(rig.game));
	assert_commanded("A35", "");
	assert_one_warning("tact_wide_get()");
}

BOTH_TESTS(ticks_asked_for_with_no_rate_get_a_warning)
{
	assert_false(tact_next_tick(rig.game));
	assert_false(tact_next_tick(rig.game));
	assert_one_warning("tact_set_tick_rate()");
}

LOCAL_TEST(command_asked_for_before_any_tick_gets_a_warning)
{
	tact_set_tick_rate(rig.game, 60, 1);
	tact_command(rig.game, rig.player);
	assert_null(tact_next_warning(rig.game));
	pass_ms(20);
	update();
	tact_command(rig.game, rig.player);
	assert_one_warning("tact_next_tick()");
}

LOCAL_TEST(edges_asked_for_without_their_capture_get_a_warning)
{
	assert_false(tact_next_edge(update(), rig.player, NULL, &(struct tact_edge){ 0 }));
	assert_one_warning("TACT_CAPTURE_EDGES");
}

LOCAL_TEST(refused_context_gets_a_warning)
{
	tact_attach(rig.game, rig.map, &(struct tact_context_options){ .player = 99 });
	assert_one_warning("there is no player 99");
}

BOTH_TESTS(prompt_shows_what_the_context_has_whatever_map_is_given)
{
	struct tact_map *defaults = tact_map_create();
	struct tact_prompt prompt;

	tact_map_define(defaults, "Jump", "KEY_SPACE");
	tact_map_define(defaults, "Fly", "KEY_F");
	define("Jump", "KEY_J");
	tap(KEY_A);
	update();
	assert_int_equal(tact_action_prompt(rig.game, rig.player, defaults, "Jump", 0, &prompt), 1);
	assert_string_equal(prompt.label, "J");
	assert_null(tact_next_warning(rig.game));
	assert_int_equal(tact_action_prompt(rig.game, rig.player, defaults, "Fly", 0, &prompt), 1);
	assert_one_warning("tact_remap()");
	assert_null(tact_rebind_begin(rig.game, rig.player, defaults, "Fly", NULL));
	assert_contains(tact_error(), "not defined in context");
	tact_map_destroy(defaults);
}

DAEMON_TEST(virtual_input_before_the_first_update_follows_the_requests_before_it)
{
	define_json("Crouch", "'KEY_C', 'toggle': true");
	for (int round = 0; round < 10; round++) {
		struct tact *game = tact_connect("hasty", TACT_CONTROL);
		int keyboard = tact_virtual_add(game, TACT_DEVICE_KEYBOARD, NULL);

		tact_virtual_control(game, keyboard, KEY_A, 1);
		tact_virtual_control(game, keyboard, KEY_A, 0);

		tact_context player = tact_attach(game, rig.map, NULL);

		assert_int_equal(tact_virtual_control(game, keyboard, KEY_C, 1), 0);
		assert_int_equal(tact_sync(game, TEST_TIMEOUT_MS), 0);
		assert_in(tact_update(game), player, "Crouch", "held +1");
		tact_disconnect(game);
	}
}

LOCAL_TEST(polled_input_is_dated_when_it_is_fed_and_reaches_a_tick_in_the_same_frame)
{
	struct tact *game =
		tact_local_create(&(struct tact_local_options){ .flags = TACT_LOCAL_POLLED });
	int keyboard = tact_virtual_add(game, TACT_DEVICE_KEYBOARD, NULL);
	unsigned ticks = 0;

	define("Tap", "KEY_R");
	define_json("Hold", "'KEY_R', 'hold_ms': 400");

	tact_context player = tact_attach(game, rig.map, NULL);

	tact_set_tick_rate(game, 60, 1);
	tact_set_backlog_limit(game, 2000);
	tact_local_advance(game, US_PER_S + 5000);
	tact_virtual_control(game, keyboard, KEY_R, 1);
	for (tact_update(game); tact_next_tick(game);) {
		struct tact_command command = tact_command(game, player);

		assert_int_equal(tact_command_pressed(&command, rig.map, "Tap"), ++ticks == 60);
	}
	assert_int_equal(ticks, 60);
	tact_local_advance(game, 50 * US_PER_MS);
	tact_virtual_control(game, keyboard, KEY_R, 0);
	assert_in(tact_update(game), player, "Hold", "");
	tact_disconnect(game);
}
