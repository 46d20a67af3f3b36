/*
 * When polls are published, seen as the daemon does it, and how a reader skips those of a stream.
 */
#include <stdio.h>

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

/* "At once" is the microsecond after. */
static void pass_a_moment(void)
{
	assert_int_equal(tact_local_advance(rig.game, 1), 0);
}

static struct tact_frame_info look(void)
{
	rig.frame = tact_update(rig.game);
	return tact_frame_info(rig.frame);
}

LOCAL_TEST(stream_is_published_at_the_end_of_each_slot_and_empty_slots_are_skipped)
{
	start_on_grid(false);
	assert_int_equal(internal_deadline_us(rig.game), NEVER);
	feed(TACT_REL + REL_X, 1);
	pass_ms(12);
	assert_int_equal(look().poll, 11);
	feed(KEY_SPACE, 1);
	pass_ms(7);
	assert_int_equal(look().polls, 0);
	pass_ms(1);
	assert_int_equal(look().poll, 12);
	assert_action("Jump", "held +1");
	pass_ms(40);
	feed(KEY_SPACE, 0);
	pass_ms(50);
	assert_int_equal(look().polls, 1);
	assert_int_equal(look().poll, 17);
	assert_int_equal(internal_deadline_us(rig.game), NEVER);
}

LOCAL_TEST(first_input_after_a_quiet_slot_is_published_at_once_whatever_it_is)
{
	const struct {
		uint32_t control;
		float value;
	} inputs[] = {
		{ KEY_SPACE, 1 },
		{ KEY_SPACE, 0 },
		{ TACT_REL + REL_X, 3 },
		{ TACT_PAD_LEFT_X, 0.3F },
		{ TACT_REL + REL_WHEEL, 1 },
		{ KEY_B, 1 },
	};

	start_on_grid(false);
	define("Walk", "PAD_LEFT_X");
	tact_set_tick_rate(rig.game, 100, 1);
	for (size_t i = 0; i < LENGTH(inputs); i++) {
		pass_ms(21);
		look();
		feed(inputs[i].control, inputs[i].value);
		assert_int_equal(internal_deadline_us(rig.game), internal_now_us(rig.game) + 1);
		pass_a_moment();
		assert_int_equal(look().polls, 1);
	}
}

LOCAL_TEST(inputs_of_one_moment_are_published_together)
{
	start_on_grid(false);
	feed(TACT_REL + REL_X, 1);
	feed(KEY_SPACE, 1);
	pass_a_moment();
	assert_int_equal(look().polls, 1);
	assert_action("Jump", "held +1");
}

LOCAL_TEST(hold_that_fires_in_a_quiet_slot_is_published_at_once)
{
	start_on_grid(false);
	define_with("Charge", "KEY_LEFTSHIFT", (struct tact_action_options){ .hold_ms = 53 });
	pass_ms(10);
	feed(KEY_LEFTSHIFT, 1);
	pass_ms(50);
	assert_int_equal(internal_deadline_us(rig.game), internal_now_us(rig.game) + 3 * US_PER_MS);
	pass_ms(3);
	pass_a_moment();
	look();
	assert_action("Charge", "held +1");
}

LOCAL_TEST(reserved_chord_reaches_its_launcher_at_once)
{
	start_on_grid(false);

	struct tact *launcher = internal_join(rig.game, 2, true);
	tact_lease coin = tact_reserve(launcher, "KEY_5", 0);

	pass_ms(12);
	feed(KEY_5, 1);
	pass_a_moment();
	assert_int_equal(tact_reserved(tact_update(launcher), coin), 1);
	tact_disconnect(launcher);
}

LOCAL_TEST(eager_publishes_presses_and_releases_at_once_within_a_stream_too)
{
	start_on_grid(true);
	feed(TACT_REL + REL_X, 1);
	pass_ms(1);
	look();
	feed(TACT_REL + REL_X, 1);
	pass_ms(1);
	assert_int_equal(look().polls, 0);
	feed(KEY_SPACE, 1);
	pass_a_moment();
	assert_int_equal(look().poll, 12);
	assert_action("Jump", "held +1");
	feed(KEY_SPACE, 0);
	pass_a_moment();
	assert_int_equal(look().poll, 13);
	assert_action("Jump", "-1");
}

/* ---- Streaks --------------------------------------------------------------------------------- */

static void move_for_slots(unsigned slots)
{
	for (unsigned i = 0; i < slots; i++) {
		feed(TACT_REL + REL_X, 2);
		pass_ms(10);
	}
}

static void start_looking(void)
{
	start_on_grid(false);
	define("Look", "REL_X*0.1");
	pass_ms(10);
	feed(TACT_REL + REL_X, 100); /* far enough to become the device in use */
	move_for_slots(3);
	look();
}

static uint32_t unread_size(void)
{
	return ring_head(internal_reader(rig.game)) - internal_reader(rig.game)->tail;
}

LOCAL_TEST(poll_of_a_mouse_and_its_action_takes_96_bytes)
{
	start_looking();
	move_for_slots(10);
	assert_int_equal(unread_size(), 10 * 96);
}

LOCAL_TEST(reader_needs_only_the_last_poll_of_a_streak)
{
	start_looking();
	move_for_slots(10);

	struct ring_reader *reader = internal_reader(rig.game);

	memset((void *)&reader->ring->bytes[reader->tail], 0xff, unread_size() / 10 * 9);
	assert_int_equal(look().polls, 10);
	assert_int_equal(tact_pointer(rig.frame, rig.player).dx, 20);
	assert_near(action("Look").value, 2);
}

LOCAL_TEST(skipping_passes_over_no_press_and_no_end_of_a_tick)
{
	int ticks = 0;

	start_looking();
	tact_begin_tick(rig.game);
	tact_set_tick_rate(rig.game, 20, 1);
	tact_set_backlog_limit(rig.game, 10000);
	for (int round = 0; round < 3 * KNOWN_STREAKS; round++) {
		move_for_slots(2);
		feed(KEY_SPACE, 1);
		feed(KEY_SPACE, 0);
		move_for_slots(3);
	}
	pass_ms(10);
	look();
	assert_int_equal(action("Jump").presses, 3 * KNOWN_STREAKS);
	assert_int_equal(tact_pointer(rig.frame, rig.player).dx, 10 * 3 * KNOWN_STREAKS);
	for (; tact_next_tick(rig.game); ticks++) {
		assert_commanded("Jump", "+1 -1");
		assert_int_equal(tact_command(rig.game, rig.player).pointer.dx, 10);
		assert_near(commanded("Look").value, 1);
	}
	assert_int_equal(ticks, 3 * KNOWN_STREAKS);
}

LOCAL_TEST(motion_during_a_pause_is_not_taken_as_one_with_what_follows)
{
	start_looking();
	tact_set_paused(rig.game, true);
	move_for_slots(5);
	tact_set_paused(rig.game, false);
	move_for_slots(3);
	look();
	tact_begin_tick(rig.game);
	assert_int_equal(tact_pointer(rig.frame, rig.player).dx, 16);
	assert_int_equal(tact_command(rig.game, rig.player).pointer.dx, 6);
}

LOCAL_TEST(player_whose_mouse_joins_a_streak_keeps_the_shared_motion_from_before)
{
	start_looking();

	tact_context second =
		attach_one(rig.game, "Look", "REL_X", (struct tact_context_options){ .player = 2 });
	int mouse = tact_virtual_add(rig.game, TACT_DEVICE_MOUSE,
				     &(struct tact_virtual_options){ .player = 2 });

	move_for_slots(2);
	look();
	move_for_slots(5);
	tact_virtual_motion(rig.game, mouse, 100, 0);
	move_for_slots(5);
	look();
	assert_int_equal(tact_pointer(rig.frame, second).dx, 120);
	assert_int_equal(tact_pointer(rig.frame, rig.player).dx, 120);
}

LOCAL_TEST(more_relative_actions_than_a_streak_holds_all_add_up)
{
	char name[16];

	start_on_grid(false);
	for (int i = 0; i < 2 * MAX_STREAK_ACTIONS; i++) {
		snprintf(name, sizeof(name), "Look%d", i);
		define(name, "REL_X");
	}
	pass_ms(10);
	move_for_slots(5);
	look();
	assert_near(action("Look0").value, 10);
	assert_near(action(name).value, 10);
}

/* ---- Requests -------------------------------------------------------------------------------- */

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
	pass_a_moment();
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
