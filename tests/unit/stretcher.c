/* How "tactctl run" makes short taps last, on a clock that the test steps. */
#include "tactctl/run/stretcher.h"

#include <stdio.h>

#include "tests/support/test.h"

#define START_MS 1000
#define LEAST_MS 25

static struct stretcher stretcher;
static uint64_t now_us;
static uint64_t written;
static uint32_t source;
static bool reads_at_once;
static char given[4096];

static int set_up(UNUSED void **state)
{
	stretcher_finish(&stretcher);
	stretcher = (struct stretcher){ LEAST_MS * US_PER_MS };
	now_us = START_MS * US_PER_MS;
	given[0] = '\0';
	written = source = 0;
	reads_at_once = true;
	return 0;
}

static void give(const struct change *change)
{
	snprintf(given + strlen(given), sizeof(given) - strlen(given), "%u:%s=%g ",
		 (unsigned)(now_us / US_PER_MS - START_MS),
		 change->text ? change->text : strchr(tact_control_name(change->control), '_') + 1,
		 change->value);
	free(change->text);
	if (change->is_edge)
		stretcher_note_sent(&stretcher, change->control, now_us, ++written);
	if (reads_at_once)
		stretcher.read_mark = written;
}

/* Takes each change at the time that the stretcher asks to be woken for it. */
static void run_until(uint64_t until_us)
{
	for (;;) {
		uint64_t wake_us = NEVER;

		for (struct change change; stretcher_take(&stretcher, now_us, &change, &wake_us);)
			give(&change);
		if (wake_us == NEVER || wake_us > until_us)
			break;
		now_us = wake_us;
	}
	now_us = until_us;
}

static void read_at(uint32_t ms)
{
	run_until((START_MS + ms) * US_PER_MS);
	stretcher.read_mark = written;
}

static void at(uint32_t ms, uint16_t control, float value)
{
	uint16_t type = control_is_relative(control) ? CHANGE_DELTA :
			control_is_axis(control)     ? CHANGE_AXIS :
						       CHANGE_BUTTON;

	run_until((START_MS + ms) * US_PER_MS);
	assert_true(
		stretcher_add(&stretcher, (struct change){ type, control, value, .source = source,
							   .time_us = now_us }));
}

static const char *all_given(void)
{
	run_until(NEVER);
	return given;
}

TEST_WITH(short_presses_and_gaps_last_and_long_ones_are_not_delayed, set_up, NULL)
{
	at(0, KEY_A, 1);
	at(2, KEY_A, 0);
	at(4, KEY_A, 1);
	at(100, KEY_A, 0);
	at(101, KEY_B, 1);
	assert_string_equal(all_given(), "0:A=1 25:A=0 50:A=1 100:A=0 101:B=1 ");
}

TEST_WITH(keys_keep_their_order_so_shift_stays_with_its_letter, set_up, NULL)
{
	at(0, KEY_LEFTSHIFT, 1);
	at(1, KEY_A, 1);
	at(2, KEY_A, 0);
	at(3, KEY_LEFTSHIFT, 0);
	at(4, KEY_B, 1);
	assert_string_equal(all_given(), "0:LEFTSHIFT=1 1:A=1 26:A=0 26:LEFTSHIFT=0 26:B=1 ");
}

TEST_WITH(stick_does_not_wait_for_a_button_and_its_own_flick_lasts, set_up, NULL)
{
	at(0, TACT_PAD_SOUTH, 1);
	at(1, TACT_PAD_SOUTH, 0);
	at(2, TACT_PAD_LEFT_X, 0.25F);
	at(3, TACT_PAD_LEFT_X, 1);
	at(4, TACT_PAD_LEFT_X, 0.25F);
	at(5, TACT_PAD_LEFT_X, 0);
	at(6, TACT_PAD_LEFT_Y, 0.25F);
	assert_string_equal(
		all_given(),
		"0:SOUTH=1 2:LEFT_X=0.25 3:LEFT_X=1 6:LEFT_Y=0.25 25:SOUTH=0 28:LEFT_X=0 ");
}

TEST_WITH(stick_swings_through_the_centre_without_a_pause, set_up, NULL)
{
	at(0, TACT_PAD_LEFT_X, 1);
	at(50, TACT_PAD_LEFT_X, 0);
	at(51, TACT_PAD_LEFT_X, -1);
	assert_string_equal(all_given(), "0:LEFT_X=1 50:LEFT_X=0 51:LEFT_X=-1 ");
}

TEST_WITH(motion_waits_only_for_a_press, set_up, NULL)
{
	at(0, BTN_LEFT, 1);
	at(1, BTN_LEFT, 0);
	at(2, TACT_REL + REL_X, 1);
	at(3, BTN_LEFT, 1);
	at(4, TACT_REL + REL_X, 2);
	at(5, TACT_REL + REL_X, 3);
	assert_string_equal(all_given(), "0:LEFT=1 2:X=1 25:LEFT=0 50:LEFT=1 50:X=5 ");
}

TEST_WITH(clearing_drops_what_waits_and_starts_a_gap, set_up, NULL)
{
	at(0, KEY_A, 1);
	at(1, KEY_A, 0);
	at(2, KEY_A, 1);
	at(2, KEY_A, 0);
	stretcher_lift(&stretcher, KEY_A, now_us);
	stretcher_clear(&stretcher);
	at(3, KEY_A, 1);
	assert_string_equal(all_given(), "0:A=1 27:A=1 ");
}

TEST_WITH(flood_is_passed_on_early_and_none_of_it_is_lost, set_up, NULL)
{
	size_t taken = 0, added = 3 * (size_t)MAX_WAITING_CHANGES;
	uint64_t wake_us = NEVER;

	for (size_t i = 0; i < added; i++) {
		stretcher_add(&stretcher, (struct change){ CHANGE_BUTTON, KEY_A, i % 2 == 0 });
		for (struct change change; stretcher_take(&stretcher, now_us, &change, &wake_us);
		     taken++)
			assert_int_equal(change.value != 0, taken % 2 == 0);
	}
	assert_int_equal(stretcher.count, MAX_WAITING_CHANGES);
	assert_int_equal(taken + stretcher.count, added);
}

TEST_WITH(turbo_at_the_highest_rate_builds_no_backlog_though_each_write_is_late, set_up, NULL)
{
	const uint64_t half_period_us = (uint64_t)(0.5 * US_PER_S / stretcher_most_hz(LEAST_MS));
	uint64_t wake_us = NEVER;
	struct change change;

	for (size_t i = 0; i < 1000; i++, now_us += half_period_us) {
		stretcher_add(&stretcher, (struct change){ CHANGE_BUTTON, KEY_A, i % 2 == 0 });
		assert_true(stretcher_take(&stretcher, now_us, &change, &wake_us));
		stretcher_note_sent(&stretcher, KEY_A, now_us + 2 * US_PER_MS, 0);
	}
}

TEST_WITH(each_press_and_gap_lasts_until_the_program_has_read_it, set_up, NULL)
{
	reads_at_once = false;
	for (uint32_t ms = 0; ms < 4; ms++)
		at(ms, KEY_A, ms % 2 == 0);
	for (uint32_t ms = 125; ms <= 500; ms += 125)
		read_at(ms);
	assert_string_equal(all_given(), "0:A=1 125:A=0 250:A=1 375:A=0 ");
}

TEST_WITH(flicks_and_buttons_keep_their_order_for_a_slow_program, set_up, NULL)
{
	reads_at_once = false;
	for (uint32_t ms = 0; ms < 4; ms++)
		at(ms, TACT_PAD_LEFT_Y, ms % 2 == 0);
	for (uint32_t ms = 4; ms < 7; ms++)
		at(ms, TACT_PAD_SOUTH, ms % 2 == 0);
	at(7, TACT_PAD_LEFT_X, 1);
	for (uint32_t ms = 100; ms <= 500; ms += 100)
		read_at(ms);
	assert_string_equal(all_given(), "0:LEFT_Y=1 100:LEFT_Y=0 200:LEFT_Y=1 300:LEFT_Y=0 "
					 "300:SOUTH=1 400:SOUTH=0 500:SOUTH=1 500:LEFT_X=1 ");
}

TEST_WITH(motion_does_not_turn_an_unread_click_into_a_drag, set_up, NULL)
{
	reads_at_once = false;
	at(0, BTN_LEFT, 1);
	at(1, BTN_LEFT, 0);
	at(2, TACT_REL + REL_X, 9);
	read_at(500);
	assert_string_equal(all_given(), "0:LEFT=1 500:LEFT=0 500:X=9 ");
}

TEST_WITH(key_on_two_devices_is_down_while_either_holds_it, set_up, NULL)
{
	at(0, KEY_A, 1);
	source = 2;
	at(50, KEY_A, 1);
	at(100, KEY_A, 0);
	source = 0;
	at(150, KEY_A, 0);
	assert_string_equal(all_given(), "0:A=1 150:A=0 ");
}

TEST_WITH(key_does_not_wait_behind_another_devices_backlog, set_up, NULL)
{
	for (uint32_t i = 0; i < 200; i++)
		at(i / 2, KEY_UP, i % 2 == 0);
	source = 2;
	at(300, KEY_ESC, 1);
	assert_contains(all_given(), " 300:ESC=1 ");
	assert_contains(given, " 4975:UP=0 ");
}

TEST_WITH(devices_keep_their_order_while_the_program_pauses, set_up, NULL)
{
	reads_at_once = false;
	at(0, KEY_1, 1);
	at(80, KEY_1, 0);
	at(200, KEY_2, 1);
	source = 2;
	at(400, KEY_ENTER, 1);
	read_at(5000);
	assert_string_equal(all_given(), "0:1=1 5000:1=0 5000:2=1 5000:ENTER=1 ");
}

TEST_WITH(text_holds_back_presses_but_no_release, set_up, NULL)
{
	at(0, KEY_RIGHT, 1);
	run_until(now_us + 100 * US_PER_MS);
	stretcher_add(&stretcher,
		      (struct change){ CHANGE_TEXT, .source = 2, .text = strdup("code") });
	at(101, KEY_RIGHT, 0);
	at(102, KEY_B, 1);
	read_at(900);
	stretcher.is_typing = false;
	assert_string_equal(all_given(), "0:RIGHT=1 100:code=0 101:RIGHT=0 900:B=1 ");
}
