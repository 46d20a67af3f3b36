/* The grid of polls, seen as the daemon keeps it: nothing is published before its time. */
#include "tests/support/internals.h"
#include "tests/support/rig.h"

/* In place of the rig's game: one at 100 polls a second, so that a slot is 10 ms. */
static void start_on_grid(bool eager)
{
	tact_disconnect(rig.game);
	rig.game = internal_create(
		(struct internal_options){ .rate_hz = 100, .eager = eager, .on_grid = true });
	rig.player = tact_attach(rig.game, rig.map, NULL);
	define("Jump", "KEY_SPACE");
	tact_request_seat(rig.game, NULL);
	rig.keyboard = tact_virtual_add(rig.game, TACT_DEVICE_KEYBOARD, NULL);
	pass_ms(100);
	tact_update(rig.game);
}

static void feed(uint32_t control, float value)
{
	assert_int_equal(tact_virtual_control(rig.game, rig.keyboard, control, value), 0);
}

static struct tact_frame_info look(void)
{
	rig.frame = tact_update(rig.game);
	return tact_frame_info(rig.frame);
}

LOCAL_TEST(poll_is_published_at_the_end_of_its_slot_and_empty_slots_are_skipped)
{
	start_on_grid(false);
	assert_int_equal(internal_deadline_us(rig.game), NEVER);
	pass_ms(2);
	feed(KEY_SPACE, 1);
	pass_ms(7);
	assert_int_equal(look().polls, 0);
	pass_ms(1);
	assert_int_equal(look().poll, 11);
	assert_action("Jump", "held +1");
	pass_ms(50);
	feed(KEY_SPACE, 0);
	pass_ms(50);
	assert_int_equal(look().polls, 1);
	assert_int_equal(look().poll, 17);
	assert_int_equal(internal_deadline_us(rig.game), NEVER);
}

LOCAL_TEST(eager_slot_is_published_at_its_first_edge_only)
{
	start_on_grid(true);
	feed(TACT_REL + REL_X, 1);
	assert_int_equal(look().polls, 0);
	feed(KEY_SPACE, 1);
	assert_int_equal(look().poll, 11);
	assert_action("Jump", "held +1");
	feed(KEY_SPACE, 0);
	pass_ms(9);
	assert_int_equal(look().polls, 0);
	pass_ms(1);
	assert_int_equal(look().poll, 12);
	assert_action("Jump", "-1");
}

LOCAL_TEST(one_snapshot_governs_the_state_and_records_of_a_poll)
{
	start_on_grid(false);
	feed(KEY_SPACE, 1);
	feed(KEY_SPACE, 0);
	tact_begin_editing(rig.game, 1);
	feed(KEY_SPACE, 1);
	feed(KEY_SPACE, 0);
	pass_ms(10);
	look();
	assert_action("Jump", "+2 -2");
	assert_string_equal(records(), "");
	feed(KEY_SPACE, 1);
	pass_ms(10);
	look();
	assert_action("Jump", "");
	assert_string_equal(records(), "+KEY_SPACE");
}

LOCAL_TEST(blockers_and_maps_wait_for_the_next_poll_too)
{
	start_on_grid(false);
	feed(KEY_SPACE, 1);
	tact_set_blockers(rig.game, &(struct tact_rect){ 0, 0, 1920, 1080 }, 1);
	define("Duck", "KEY_C");
	for (uint32_t poll = 0; poll < 2; poll++) {
		feed(KEY_C, 1);
		feed(KEY_C, 0);
		feed(TACT_REL + REL_WHEEL, 1);
		pass_ms(10);
		look();
		assert_int_equal(action("Duck").presses, poll);
		assert_near(tact_pointer(rig.frame, rig.player).wheel, 1 - poll);
	}
}

LOCAL_TEST(poll_numbers_still_rise_when_the_rate_falls)
{
	start_on_grid(false);
	feed(KEY_SPACE, 1);
	internal_set_poll_rate(rig.game, 30);

	uint64_t before = look().poll;

	feed(KEY_SPACE, 0);
	pass_ms(34);
	assert_in_range(look().poll, before + 1, before + 3);
	assert_action("Jump", "-1");
}

static void report(const struct event *events, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct event event = events[i];

		event.type = EVENT_CONTROL;
		event.device = (uint32_t)rig.pad;
		event.flags |= i + 1 < count ? EVENT_MORE : 0;
		internal_feed(rig.game, &event);
	}
	update();
}

LOCAL_TEST(actions_are_evaluated_once_a_report_but_miss_no_tap_within_one)
{
	const struct event both[] = { { .control = KEY_D, .value = 1 },
				      { .control = KEY_A, .value = 1 } };
	const struct event taps[] = { { .control = KEY_A }, { .control = KEY_A, .value = 1 } };

	define("Right", "KEY_D, -KEY_A");
	report(both, LENGTH(both));
	assert_action("Right", "");
	report(taps, LENGTH(taps));
	assert_action("Right", "+1 -1");
}

LOCAL_TEST(pad_control_and_its_raw_code_are_one_press)
{
	const struct event left = { .control = TACT_PAD_DPAD_LEFT,
				    .alias = TACT_ABS + ABS_HAT0X,
				    .flags = EVENT_ALIAS_NEGATIVE,
				    .value = 1 };

	define("Hat", "ABS_HAT0X");
	report(&left, 1);
	assert_near(action("Hat").value, -1);
	attach_one(rig.game, "Left", "PAD_DPAD_LEFT",
		   (struct tact_context_options){ TACT_CONTEXT_CONSUME, 0, 1 });
	update();
	assert_action("Hat", "-1 !1");
}

LOCAL_TEST(debounce_counts_a_bouncing_contact_once_and_loses_no_short_tap)
{
	struct device_info info = device_info_default(TACT_DEVICE_PAD);

	info.debounce_us = 5 * US_PER_MS;
	internal_feed(rig.game, &(struct event){ .type = EVENT_DEVICE,
						 .device = (uint32_t)rig.pad,
						 .info = &info });
	define("Fire", "PAD_SOUTH");
	for (int i = 1; i <= 3; i++, pass_ms(1))
		set(TACT_PAD_SOUTH, (float)(i % 2));
	pass_ms(80);
	release(TACT_PAD_SOUTH);
	pass_ms(10);
	tap(TACT_PAD_SOUTH);
	update();
	assert_action("Fire", "held +2 -1");
	pass_ms(5);
	update();
	assert_action("Fire", "-1");
}

LOCAL_TEST(ticks_do_not_use_up_an_eager_slot)
{
	start_on_grid(true);
	tact_set_tick_rate(rig.game, 100, 1);
	pass_ms(55);
	feed(KEY_SPACE, 1);
	look();
	assert_action("Jump", "held +1");
}

LOCAL_TEST(press_in_a_poll_that_spans_the_end_of_a_pause_reaches_no_tick)
{
	start_on_grid(false);
	tact_set_paused(rig.game, true);
	pass_ms(11);
	feed(KEY_SPACE, 1);
	pass_ms(1);
	tact_set_paused(rig.game, false);
	pass_ms(1);
	feed(KEY_SPACE, 0);
	pass_ms(10);
	look();
	tact_begin_tick(rig.game);
	assert_action("Jump", "+1 -1");
	assert_commanded("Jump", "");
}
