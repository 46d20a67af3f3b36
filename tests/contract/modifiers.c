/* The options that change when an action goes down and comes up, and the times of its edges. */
#include <signal.h>
#include <stdio.h>

#include "tests/support/internals.h"
#include "tests/support/rig.h"

BOTH_TESTS(opposed_keys_read_as_the_option_says_however_many_each_side_has)
{
	static const struct {
		const char *word;
		float values[4];
	} cases[] = {
		{ "sum", { 0, 1, 0, -1 } },	 { "neutral", { 0, 0, 0, -1 } },
		{ "last", { -1, 1, 1, -1 } },	 { "first", { 1, 1, 1, -1 } },
		{ "positive", { 1, 1, 1, -1 } }, { "negative", { -1, -1, -1, -1 } },
	};
	static const struct {
		uint32_t key;
		float value;
	} steps[] = { { KEY_A, 1 }, { KEY_RIGHT, 1 }, { KEY_D, 0 }, { KEY_RIGHT, 0 } };
	char json[96];

	for (size_t i = 0; i < LENGTH(cases); i++) {
		snprintf(json, sizeof(json), "'KEY_D, KEY_RIGHT, -KEY_A', 'opposed': '%s'",
			 cases[i].word);
		define_json("Right", json);
		press(KEY_D);
		for (size_t j = 0; j < LENGTH(steps); j++) {
			set(steps[j].key, steps[j].value);
			assert_near(tact_axis(update(), rig.player, "Right"), cases[i].values[j]);
		}
		release(KEY_A);
	}
}

BOTH_TESTS(toggle_flips_with_each_press)
{
	define_json("Crouch", "'KEY_C', 'toggle': true");
	tap(KEY_C);
	update();
	assert_action("Crouch", "held +1");
	define("Jump", "KEY_SPACE");
	update();
	assert_action("Crouch", "held");
	tap(KEY_C);
	update();
	assert_action("Crouch", "-1");
}

BOTH_TESTS(toggle_ends_when_its_control_is_taken_away)
{
	define_json("Crouch", "'KEY_C', 'toggle': true");
	define_json("Aim", "'PAD_EAST', 'toggle': true");
	define_json("Zoom", "'BTN_RIGHT', 'toggle': true");
	tap(KEY_C);
	tap(TACT_PAD_EAST);
	tap(BTN_RIGHT);
	update();
	tact_begin_editing(rig.game, 1);
	update();
	assert_action("Crouch", "-1 !1");
	assert_action("Aim", "held");
	unplug(rig.pad);
	update();
	assert_action("Aim", "-1 !1");
	tact_release_seat(rig.game);
	update();
	assert_action("Zoom", "-1 !1");
}

LOCAL_TEST(turbo_begins_with_a_press_and_ends_with_the_focus)
{
	define_json("Fire", "'PAD_SOUTH', 'turbo_hz': 10");
	press(TACT_PAD_SOUTH);
	update();
	assert_action("Fire", "held +1");
	pass_ms(999);
	update();
	assert_action("Fire", "+9 -10");
	pass_ms(1);
	tact_release_seat(rig.game);
	tact_request_seat(rig.game, NULL);
	pass_ms(1000);
	update();
	assert_action("Fire", "held +1 -1 !1");
	assert_true(internal_deadline_us(rig.game) == NEVER);
}

LOCAL_TEST(repeats_are_counted_and_are_not_presses)
{
	define_json("Up", "'PAD_LEFT_Y.NEG', 'repeat_delay_ms': 400, 'repeat_hz': 10");
	set(TACT_PAD_LEFT_Y, -1);
	pass_ms(399);
	assert_int_equal(tact_repeats(update(), rig.player, "Up"), 0);
	pass_ms(501);
	assert_int_equal(tact_repeats(update(), rig.player, "Up"), 6);
	assert_action("Up", "held");
	set(TACT_PAD_LEFT_Y, 0);
	pass_ms(500);
	assert_int_equal(tact_repeats(update(), rig.player, "Up"), 0);
}

LOCAL_TEST(turbo_and_repeat_never_catch_up_after_a_stall)
{
	define_json("Fire", "'PAD_SOUTH', 'turbo_hz': 10");
	define_json("Up", "'PAD_SOUTH', 'repeat_hz': 10");
	press(TACT_PAD_SOUTH);
	update();
	tact_local_advance(rig.game, 60 * US_PER_S);
	update();
	assert_true(action("Fire").presses <= 1 && action("Up").repeats <= 1);
	pass_ms(1000);
	update();
	assert_int_equal(action("Fire").presses, 10);
	assert_int_equal(action("Up").repeats, 10);
}

DAEMON_TEST(turbo_and_repeat_run_in_the_daemon)
{
	uint32_t presses = 0, repeats = 0;

	define_json("Fire", "'PAD_SOUTH', 'turbo_hz': 200");
	define_json("Up", "'PAD_SOUTH', 'repeat_delay_ms': 0, 'repeat_hz': 200");
	press(TACT_PAD_SOUTH);
	update_until(rig.game, (presses += tact_action(frame, rig.player, "Fire").presses,
				repeats += tact_repeats(frame, rig.player, "Up"),
				presses > 3 && repeats > 3));
}

LOCAL_TEST(one_button_taps_to_reload_and_holds_to_swap)
{
	define_json("Reload", "'PAD_WEST', 'tap_ms': 200");
	define_json("Swap", "'PAD_WEST', 'hold_ms': 200");
	press(TACT_PAD_WEST);
	pass_ms(50);
	assert_near(tact_hold_progress(update(), rig.player, "Swap"), 0.25);
	assert_action("Reload", "");
	release(TACT_PAD_WEST);
	assert_near(tact_hold_progress(update(), rig.player, "Swap"), 0);
	assert_action("Reload", "+1 -1");
	assert_action("Swap", "");

	press(TACT_PAD_WEST);
	pass_ms(200);
	assert_near(tact_hold_progress(update(), rig.player, "Swap"), 1);
	release(TACT_PAD_WEST);
	press(TACT_PAD_WEST);
	unplug(rig.pad);
	update();
	assert_action("Reload", "");
	assert_action("Swap", "-1");
}

static void define_fighter(void)
{
	define("Punch", "KEY_J");
	define("Kick", "KEY_K");
	define_json("Throw", "'KEY_J+KEY_K', 'chord_ms': 30");
	tact_capture(rig.game, TACT_CAPTURE_EDGES);
	update();
}

LOCAL_TEST(parts_of_a_chord_arrive_in_any_order_and_fire_nothing_of_their_own)
{
	define_fighter();
	press(KEY_K);
	pass_ms(30);
	press(KEY_J);
	pass_ms(100);
	update();
	assert_action("Throw", "held +1");
	release(KEY_J);
	update();
	assert_action("Throw", "-1");
	release(KEY_K);
	pass_ms(100);
	update();
	assert_action("Punch", "");
	assert_action("Kick", "");
}

LOCAL_TEST(part_that_stays_alone_counts_with_its_true_time_and_is_never_lost)
{
	struct tact_edge edge = { 0 };

	define_fighter();
	pass_ms(5);
	press(KEY_J);
	pass_ms(30);
	update();
	assert_action("Punch", "");
	pass_ms(1);
	tap(KEY_K);
	update();
	assert_action("Punch", "held +1");
	assert_action("Kick", "+1 -1");
	assert_action("Throw", "");
	assert_true(tact_next_edge(rig.frame, rig.player, "Punch", &edge));
	assert_int_equal(edge.time_us, 5000);

	press(KEY_K);
	tact_release_seat(rig.game);
	update();
	assert_action("Kick", "+1 -1 !1");
}

LOCAL_TEST(shorter_chord_waits_to_see_whether_a_longer_one_comes)
{
	define_fighter();
	define_json("Super", "'KEY_J+KEY_K+KEY_L', 'chord_ms': 30");
	press(KEY_J);
	press(KEY_K);
	pass_ms(10);
	tap(KEY_L);
	release(KEY_J);
	release(KEY_K);
	update();
	assert_action("Super", "+1 -1");
	assert_action("Throw", "");
	press(KEY_J);
	press(KEY_K);
	pass_ms(31);
	update();
	assert_action("Throw", "held +1");
}

LOCAL_TEST(part_keeps_the_modifiers_that_it_went_down_with)
{
	define_fighter();
	define("Save", "KEY_LEFTCTRL+KEY_J");
	press(KEY_LEFTCTRL);
	press(KEY_J);
	release(KEY_LEFTCTRL);
	pass_ms(100);
	release(KEY_J);
	update();
	assert_action("Save", "+1 -1");
	assert_action("Punch", "");
	press(KEY_J);
	press(KEY_LEFTCTRL);
	pass_ms(100);
	update();
	assert_action("Save", "");
	assert_action("Punch", "held +1");
}

LOCAL_TEST(lone_part_with_no_binding_of_its_own_is_not_consumed)
{
	struct tact_map *map = tact_map_create();
	struct tact_context_options options = { TACT_CONTEXT_CONSUME, .priority = 1 };

	assert_int_equal(tact_map_define(map, "Special", "KEY_J+KEY_K"), 0);
	assert_int_equal(tact_map_set_option(map, "Special", "chord_ms", 30), 0);
	tact_attach(rig.game, map, &options);
	tact_map_destroy(map);
	define("Block", "KEY_J");
	define("Kick", "KEY_K");
	tap(KEY_J);
	update();
	assert_action("Block", "+1 -1");
	press(KEY_J);
	press(KEY_K);
	update();
	assert_action("Kick", "");
}

LOCAL_TEST(trigger_that_is_down_by_its_threshold_is_not_pressed_again_by_a_window)
{
	define_json("Fire", "'PAD_RIGHT_TRIGGER', 'threshold': 0.2");
	define_json("Both", "'PAD_LEFT_TRIGGER+PAD_RIGHT_TRIGGER', 'chord_ms': 30");
	set(TACT_PAD_RIGHT_TRIGGER, 0.3F);
	set(TACT_PAD_RIGHT_TRIGGER, 1);
	pass_ms(100);
	update();
	assert_action("Fire", "held +1");
}

BOTH_TESTS(toggle_ends_with_the_pad_that_switched_it_on_whatever_another_does)
{
	int second = plug(TACT_DEVICE_PAD);

	define_json("Aim", "'PAD_RIGHT_TRIGGER', 'toggle': true");
	tap(TACT_PAD_RIGHT_TRIGGER);
	set_on(second, TACT_PAD_RIGHT_TRIGGER, 0.01F);
	update();
	unplug(rig.pad);
	update();
	assert_action("Aim", "-1 !1");
}

BOTH_TESTS(toggle_ends_when_it_has_no_binding_left)
{
	define_json("Crouch", "'KEY_C', 'toggle': true");
	tap(KEY_C);
	update();
	define_json("Crouch", "[], 'toggle': true");
	update();
	assert_action("Crouch", "-1 !1");
}

LOCAL_TEST(change_of_direction_repeats_at_once_and_then_waits_the_delay)
{
	define_json("Down", "'KEY_S, -KEY_W', 'opposed': 'last', 'repeat_hz': 10, "
			    "'repeat_delay_ms': 400");
	press(KEY_S);
	pass_ms(200);
	update();
	press(KEY_W);
	pass_ms(200);
	pass_ms(199);
	assert_int_equal(tact_repeats(update(), rig.player, "Down"), 1);
	pass_ms(1);
	assert_int_equal(tact_repeats(update(), rig.player, "Down"), 1);
}

BOTH_TESTS(each_press_counts_a_control_while_another_holds_the_action)
{
	int second = plug(TACT_DEVICE_PAD);

	define_json("Join", "'PAD_START', 'each_press': true");
	press(TACT_PAD_START);
	update();
	set_on(second, TACT_PAD_START, 1);
	update();
	assert_action("Join", "held +1 -1");
	assert_int_equal(
		tact_device_by_id(rig.game, tact_pressed_by(rig.frame, rig.player, "Join"))->player,
		2);
	release(TACT_PAD_START);
	update();
	assert_action("Join", "held");
}

LOCAL_TEST(each_press_counts_both_controls_of_one_report)
{
	struct event event = { .type = EVENT_CONTROL,
			       .device = (uint32_t)rig.keyboard,
			       .value = 1 };

	define_json("Drum", "'KEY_F, KEY_J', 'each_press': true");
	update();
	event.control = KEY_F;
	event.flags = EVENT_MORE;
	internal_feed(rig.game, &event);
	event.control = KEY_J;
	event.flags = 0;
	internal_feed(rig.game, &event);
	update();
	assert_action("Drum", "held +2 -1");
}

LOCAL_TEST(options_compose_in_their_documented_order)
{
	define_json("Auto", "'KEY_A', 'hold_ms': 100, 'toggle': true, 'turbo_hz': 10");
	tap(KEY_A);
	press(KEY_A);
	pass_ms(100);
	release(KEY_A);
	pass_ms(299);
	update();
	assert_action("Auto", "+3 -3");
}

LOCAL_TEST(edges_are_walked_in_order_with_their_times_and_devices)
{
	static const struct {
		const char *action;
		uint32_t phase, time_us;
	} expected[] = { { "Jump", TACT_PHASE_PRESS, 1000 },
			 { TACT_UI_CLICK, TACT_PHASE_PRESS, 3000 },
			 { "Jump", TACT_PHASE_RELEASE, 3000 },
			 { TACT_UI_CLICK, TACT_PHASE_CANCEL, 3000 } };
	struct tact_edge edge = { 0 };

	define("Jump", "KEY_SPACE");
	tact_capture(rig.game, TACT_CAPTURE_EDGES);
	pass_ms(1);
	press(KEY_SPACE);
	pass_ms(2);
	press(BTN_LEFT);
	release(KEY_SPACE);
	unplug(rig.mouse);
	update();
	for (size_t i = 0; i < LENGTH(expected); i++) {
		assert_true(tact_next_edge(rig.frame, rig.player, NULL, &edge));
		assert_string_equal(edge.action, expected[i].action);
		assert_int_equal(edge.phase, expected[i].phase);
		assert_int_equal(edge.time_us, expected[i].time_us);
		assert_int_equal(edge.device, i % 2 ? rig.mouse : rig.keyboard);
	}
	assert_false(tact_next_edge(rig.frame, rig.player, NULL, &edge));
	assert_string_equal(records(), "");
}

DAEMON_TEST(dead_daemon_ends_a_held_action_with_a_cancelling_edge)
{
	struct tact_edge edge = { 0 };

	tact_capture(rig.game, TACT_CAPTURE_EDGES);
	press(BTN_LEFT);
	update();
	daemon_kill(SIGKILL);
	update_until(rig.game, (edge.position = 0, tact_next_edge(frame, rig.player, NULL, &edge)));
	assert_int_equal(edge.phase, TACT_PHASE_CANCEL);
}

LOCAL_TEST(command_says_where_in_its_tick_each_first_press_fell)
{
	unsigned char bytes[TACT_COMMAND_MAX_BYTES];
	struct tact_command decoded;

	tact_map_set_press_times(rig.map, true);
	define("Jump", "KEY_SPACE");
	define("Kick", "KEY_K");
	tact_set_tick_rate(rig.game, 10, 1);
	update();
	pass_ms(125);
	tap(KEY_K);
	pass_ms(50);
	press(KEY_SPACE);
	tap(KEY_K);
	pass_ms(26);
	update();
	assert_true(tact_next_tick(rig.game) && tact_next_tick(rig.game));
	assert_int_equal(tact_tick_start_us(rig.game), 100000);

	struct tact_command command = tact_command(rig.game, rig.player);
	int size = tact_command_encode(&command, bytes, sizeof(bytes));

	assert_int_equal(tact_command_decode(&decoded, bytes, (size_t)size), 0);
	assert_memory_equal(&decoded, &command, sizeof(command));
	assert_float_equal(tact_command_press_time(&decoded, rig.map, "Kick"), 0.25F, 0.005F);
	assert_float_equal(tact_command_press_time(&decoded, rig.map, "Jump"), 0.75F, 0.005F);
	assert_near(tact_command_press_time(&decoded, rig.map, TACT_UI_CLICK), -1);
}

LOCAL_TEST(many_turbo_actions_each_keep_their_own_rate)
{
	char name[16];

	for (int i = 1; i <= 200; i++) {
		snprintf(name, sizeof(name), "T%d", i);
		tact_map_define(rig.map, name, i % 2 ? "KEY_A" : "KEY_B");
		tact_map_set_option(rig.map, name, "turbo_hz", i * 37 % 200 + 0.5);
	}
	tact_remap(rig.game, rig.player, rig.map);
	press(KEY_A);
	press(KEY_B);
	pass_ms(1000);
	release(KEY_B);
	pass_ms(999);
	update();
	for (int i = 1; i <= 200; i++) {
		snprintf(name, sizeof(name), "T%d", i);
		assert_int_equal(action(name).presses, i * 37 % 200 * (i % 2 ? 2 : 1) + 1);
	}
}
