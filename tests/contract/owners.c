/* Who owns a notch, a part of a chord, and the input that ends idleness. */
#include <signal.h>

#include "tests/support/internals.h"
#include "tests/support/rig.h"

static const struct tact_context_options menu_options = { TACT_CONTEXT_CONSUME, .priority = 1 };

static void scroll(float notches)
{
	settle();
	assert_int_equal(tact_virtual_scroll(rig.game, rig.mouse, notches, 0), 0);
}

static void become_idle(void)
{
	tact_watch_idle(rig.game, 100, TACT_IDLE_SWALLOW);
	update();
	pass_ms(101);
	assert_true(tact_idle(update()));
}

static uint32_t plug_scanner(void)
{
	struct device_info info = device_info_default(TACT_DEVICE_KEYBOARD);

	info.options = DEVICE_TEXT_ONLY;
	internal_feed(rig.game,
		      &(struct event){ .type = EVENT_DEVICE, .device = 99, .info = &info });
	return 99;
}

static void feed_key(uint32_t device, uint16_t key, float value)
{
	internal_feed(rig.game, &(struct event){ .type = EVENT_CONTROL,
						 .device = device,
						 .control = key,
						 .value = value });
}

BOTH_TESTS(menu_that_consumes_a_notch_also_takes_its_deltas)
{
	tact_context menu = attach_one(rig.game, "Up", "WHEEL_UP", menu_options);

	define("Zoom", "REL_WHEEL, REL_WHEEL_HI_RES");
	scroll(0.5F);
	scroll(0.5F);
	update();
	assert_in(rig.frame, menu, "Up", "+1 -1");
	assert_near(action("Zoom").value, 0);
	scroll(-1);
	update();
	assert_near(action("Zoom").value, -121);
}

BOTH_TESTS(menu_that_consumes_the_deltas_also_takes_the_notch)
{
	tact_context menu = attach_one(rig.game, "Scroll", "REL_WHEEL_HI_RES", menu_options);

	define("Next", "WHEEL_UP");
	define("Zoom", "REL_WHEEL");
	scroll(1);
	update();
	assert_near(tact_axis(rig.frame, menu, "Scroll"), 120);
	assert_action("Next", "");
	assert_near(action("Zoom").value, 0);
}

BOTH_TESTS(longer_chord_takes_a_notch_under_both_names)
{
	define("Zoom", "KEY_LEFTCTRL+WHEEL_UP");
	define("Scroll", "REL_WHEEL");
	press(KEY_LEFTCTRL);
	scroll(1);
	update();
	assert_action("Zoom", "+1 -1");
	assert_near(action("Scroll").value, 0);
}

BOTH_TESTS(reserved_notch_does_not_scroll)
{
	tact_lease volume = tact_reserve(rig.game, "WHEEL_UP", 0);

	define("Scroll", "REL_WHEEL");
	scroll(2);
	update();
	assert_int_equal(tact_reserved(rig.frame, volume), 2);
	assert_near(action("Scroll").value, 0);
	assert_near(tact_pointer(rig.frame, rig.player).wheel, 0);
}

LOCAL_TEST(notch_or_detent_that_ends_idleness_is_swallowed_whole)
{
	define("Scroll", "REL_WHEEL, REL_DIAL");
	define("Next", "WHEEL_UP");
	become_idle();
	for (int part = 0; part < 4; part++)
		scroll(0.25F);
	update();
	assert_near(action("Scroll").value, 0);
	assert_near(tact_pointer(rig.frame, rig.player).wheel, 0);
	assert_action("Next", "");
	scroll(1);
	update();
	assert_near(action("Scroll").value, 1);
	assert_action("Next", "+1 -1");

	become_idle();
	set(TACT_REL + REL_DIAL, 1);
	update();
	assert_near(action("Scroll").value, 0);
}

LOCAL_TEST(only_taps_in_one_direction_count)
{
	define_with("Dash", "KEY_D, -KEY_A", (struct tact_action_options){ .taps = 2 });
	tap(KEY_D);
	tap(KEY_A);
	update();
	assert_action("Dash", "");
	press(KEY_A);
	update();
	assert_action("Dash", "held +1");
	assert_near(action("Dash").value, -1);
}

LOCAL_TEST(hold_needs_every_part_until_it_fires)
{
	define_with("Save", "KEY_LEFTCTRL+KEY_S, PAD_BACK+PAD_START",
		    (struct tact_action_options){ .hold_ms = 500 });
	define("Back", "KEY_S");
	press(KEY_LEFTCTRL);
	press(KEY_S);
	press(TACT_PAD_START);
	press(TACT_PAD_BACK);
	pass_ms(10);
	release(KEY_LEFTCTRL);
	release(TACT_PAD_START);
	pass_ms(600);
	update();
	assert_action("Save", "");
	assert_action("Back", "");

	press(TACT_PAD_START);
	pass_ms(500);
	release(TACT_PAD_BACK);
	update();
	assert_action("Save", "held +1");
}

LOCAL_TEST(hold_stops_when_a_text_field_takes_its_modifier)
{
	define_with("Grab", "KEY_LEFTCTRL+BTN_RIGHT",
		    (struct tact_action_options){ .hold_ms = 500 });
	press(KEY_LEFTCTRL);
	press(BTN_RIGHT);
	tact_begin_editing(rig.game, 1);
	pass_ms(600);
	update();
	assert_action("Grab", "");
}

BOTH_TESTS(chord_that_ends_in_a_stick_follows_its_modifiers)
{
	define("Lean", "PAD_LEFT_SHOULDER+PAD_LEFT_X");
	define("Walk", "PAD_LEFT_X");
	set(TACT_PAD_LEFT_X, 1);
	update();
	press(TACT_PAD_LEFT_SHOULDER);
	update();
	assert_action("Lean", "held +1");
	assert_action("Walk", "-1");
	release(TACT_PAD_LEFT_SHOULDER);
	update();
	assert_action("Lean", "-1");
	assert_action("Walk", "held +1");
}

BOTH_TESTS(chord_that_ends_in_a_trigger_ends_with_either_part)
{
	define("Grenade", "PAD_LEFT_SHOULDER+PAD_RIGHT_TRIGGER");
	define("Fire", "PAD_RIGHT_TRIGGER");
	press(TACT_PAD_LEFT_SHOULDER);
	set(TACT_PAD_RIGHT_TRIGGER, 1);
	release(TACT_PAD_LEFT_SHOULDER);
	update();
	assert_action("Grenade", "+1 -1");
	assert_action("Fire", "");
	press(TACT_PAD_LEFT_SHOULDER);
	set(TACT_PAD_RIGHT_TRIGGER, 0);
	update();
	assert_action("Grenade", "+1 -1");
}

LOCAL_TEST(scan_that_ends_idleness_arrives_whole)
{
	uint32_t scanner = plug_scanner();

	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	become_idle();
	for (uint16_t key = KEY_4; key <= KEY_6; key++) {
		feed_key(scanner, key, 1);
		feed_key(scanner, key, 0);
	}
	assert_false(tact_idle(update()));
	assert_string_equal(text_of(WHOLE_GAME), "456");
}

LOCAL_TEST(text_only_device_is_no_part_of_a_hotkey_or_a_reserved_chord)
{
	tact_lease quit = tact_reserve(rig.game, "KEY_LEFTCTRL+KEY_Q", 0);
	uint32_t scanner = plug_scanner();

	internal_set_poll_rate(rig.game, 1000); /* which also unlocks the hotkeys */
	feed_key(scanner, KEY_LEFTCTRL, 1);
	feed_key(scanner, KEY_LEFTALT, 1);
	feed_key(scanner, KEY_BACKSPACE, 1);
	tap(KEY_BACKSPACE);
	tap(KEY_Q);
	assert_true(tact_frame_info(update()).focused);
	assert_int_equal(tact_reserved(rig.frame, quit), 0);
	press(KEY_LEFTCTRL);
	press(KEY_LEFTALT);
	tap(KEY_BACKSPACE);
	assert_false(tact_frame_info(update()).focused);
}

/* With MAME's keys, an encoder sends Ctrl and Alt for player 1's first two buttons. */
LOCAL_TEST(encoder_buttons_are_not_the_ctrl_and_alt_of_a_hotkey)
{
	struct event button = { .type = EVENT_CONTROL, .device = (uint32_t)rig.pad, .value = 1 };

	internal_set_poll_rate(rig.game, 1000); /* which also unlocks the hotkeys */
	button.control = TACT_PAD_SOUTH;
	button.alias = KEY_LEFTCTRL;
	internal_feed(rig.game, &button);
	button.control = TACT_PAD_EAST;
	button.alias = KEY_LEFTALT;
	internal_feed(rig.game, &button);
	tap(KEY_BACKSPACE);
	assert_true(tact_frame_info(update()).focused);
	assert_true(tact_typed(rig.frame, WHOLE_GAME, KEY_BACKSPACE));
}

LOCAL_TEST(stuck_key_lets_idleness_begin)
{
	tact_watch_idle(rig.game, 1000, 0);
	press(KEY_LEFT);
	pass_ms(5500);
	assert_false(tact_idle(update()));
	pass_ms(600);
	assert_true(tact_idle(update()));
	pass_ms(600);
	assert_true(tact_idle(update()));
	tap(KEY_A);
	assert_false(tact_idle(update()));
}

static float last_axis_record(void)
{
	float value = -1;

	for (const struct tact_record *record = NULL;
	     (record = tact_next_record(rig.frame, record));)
		value = record->type == TACT_RECORD_AXIS ? record->value : value;
	return value;
}

static void deflect_trigger(void)
{
	set(TACT_PAD_LEFT_TRIGGER, 0);
	set(TACT_PAD_LEFT_TRIGGER, 0.25F);
	update();
	assert_near(last_axis_record(), 0.25);
}

BOTH_TESTS(record_of_an_axis_returns_to_zero_when_the_axis_is_taken_away)
{
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	deflect_trigger();
	tact_listen(rig.game, 0, 0);
	set(TACT_PAD_LEFT_TRIGGER, 1);
	update();
	assert_near(last_axis_record(), 0);

	deflect_trigger();
	tact_reserve(rig.game, "PAD_LEFT_TRIGGER", 0);
	set(TACT_PAD_LEFT_TRIGGER, 1);
	update();
	assert_near(last_axis_record(), 0);

	deflect_trigger();
	tact_release_seat(rig.game);
	update();
	assert_near(last_axis_record(), 0);
}

DAEMON_TEST(record_of_an_axis_returns_to_zero_when_the_daemon_dies)
{
	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	deflect_trigger();
	daemon_kill(SIGKILL);
	update_until(rig.game, !tact_frame_info(rig.frame = frame).focused);
	assert_near(last_axis_record(), 0);
}
