/* Barcode scanners. */
#include <errno.h>
#include <stdio.h>

#include "tests/support/rig.h"

static int scanner;

static void plug_scanner(void)
{
	scanner = tact_virtual_add(
		rig.game, TACT_DEVICE_KEYBOARD,
		&(struct tact_virtual_options){ .device_flags = TACT_DEVICE_IS_SCANNER });
	tact_capture(rig.game, TACT_CAPTURE_SCANS | TACT_CAPTURE_TEXT | TACT_CAPTURE_EVENTS);
	update();
	update();
}

/* A negative key goes down and stays so until it is named again, as a modifier does. */
#define scan(...) scan_keys((const int[]){ __VA_ARGS__, 0 })

static void scan_keys(const int *keys)
{
	int modifier = 0;

	for (; *keys; keys++) {
		if (*keys != modifier)
			set_on(scanner, (uint32_t)abs(*keys), 1);
		if (*keys > 0 || *keys == modifier)
			set_on(scanner, (uint32_t)abs(*keys), 0);
		if (*keys < 0)
			modifier = *keys == modifier ? 0 : *keys;
	}
}

/* The frame's scans, each in angle brackets. */
static const char *scans_in(const struct tact_frame *frame)
{
	static char all[2 * TACT_MAX_SCAN], text[TACT_MAX_SCAN + 1];

	all[0] = '\0';
	for (const struct tact_record *record = NULL; (record = tact_next_record(frame, record));)
		if (tact_scan_text(frame, record, text, sizeof(text)) >= 0)
			snprintf(all + strlen(all), sizeof(all) - strlen(all), "<%s>", text);
	return all;
}

LOCAL_TEST_IN(dead_key_in_a_scan_outlasts_a_change_of_focus, "de")
{
	plug_scanner();
	scan(KEY_GRAVE);
	tact_begin_editing(rig.game, 1);
	settle();
	scan(KEY_SPACE, KEY_ENTER);
	assert_string_equal(scans_in(update()), "<^>");
}

LOCAL_TEST(scans_are_whole_with_their_separators_and_no_terminator)
{
	plug_scanner();
	scan(KEY_A, -KEY_LEFTALT, KEY_KP0, KEY_KP6, KEY_KP4, -KEY_LEFTALT, -KEY_LEFTALT, KEY_KP0,
	     KEY_KP2, KEY_KP3, KEY_KP3, -KEY_LEFTALT, KEY_B, KEY_ENTER);
	scan(KEY_1, KEY_0, KEY_X, -KEY_LEFTCTRL, KEY_RIGHTBRACE, -KEY_LEFTCTRL, KEY_3, KEY_KP0,
	     KEY_KPENTER);
	scan(KEY_RIGHTBRACE, -KEY_LEFTSHIFT, KEY_C, -KEY_LEFTSHIFT, KEY_1, -KEY_LEFTALT, KEY_KP2,
	     KEY_KP9, -KEY_LEFTALT, -KEY_LEFTALT, KEY_KP1, KEY_KP3, KEY_KP0, -KEY_LEFTALT,
	     -KEY_LEFTCTRL, KEY_D, -KEY_LEFTCTRL, KEY_ENTER);
	assert_string_equal(scans_in(update()), "<a@éb><10x\03530><]C1\035é\004>");
}

LOCAL_TEST(scan_is_one_record_apart_from_other_typing)
{
	plug_scanner();
	define("Jump", "KEY_A");
	press(KEY_LEFTSHIFT);
	scan(KEY_A);
	tap(KEY_X);
	scan(KEY_B, KEY_ENTER);
	assert_string_equal(scans_in(update()), "<ab>");
	assert_string_equal(text_of(rig.player), "X");
	assert_action("Jump", "");

	size_t count = 0;

	for (const struct tact_record *record = NULL;
	     (record = tact_next_record(rig.frame, record));)
		count += record->device == tact_device(rig.game, 4)->id;
	assert_int_equal(count, 1);
}

LOCAL_TEST(scan_ends_after_a_pause_without_its_suffix)
{
	plug_scanner();
	scan(KEY_1, KEY_TAB);
	pass_ms(199);
	scan(KEY_2, KEY_TAB);
	pass_ms(199);
	assert_string_equal(scans_in(update()), "");
	pass_ms(1);
	assert_string_equal(scans_in(update()), "<1\t2>");

	/* A line feed after the return is not a scan, nor the start of the next. */
	scan(KEY_3, KEY_ENTER, -KEY_LEFTCTRL, KEY_J, -KEY_LEFTCTRL, KEY_4, KEY_ENTER, -KEY_LEFTCTRL,
	     KEY_J, -KEY_LEFTCTRL);
	pass_ms(300);
	assert_string_equal(scans_in(update()), "<3><4>");
}

LOCAL_TEST(no_idle_wake_focus_change_hotkey_or_reservation_takes_a_part)
{
	struct tact *launcher = join(true), *next = join(false);

	plug_scanner();
	tact_reserve(launcher, "KEY_5", 0);
	tact_watch_idle(launcher, 100, TACT_IDLE_SWALLOW);
	tact_capture(next, TACT_CAPTURE_SCANS);
	settle();
	pass_ms(200);
	assert_true(tact_idle(update_of(launcher)));
	scan(KEY_4, KEY_5);
	assert_false(tact_idle(update_of(launcher)));
	tact_begin_editing(rig.game, 1);
	tact_request_seat(next, NULL);
	settle();
	set_on(scanner, KEY_LEFTCTRL, 1);
	scan(-KEY_LEFTALT, KEY_BACKSPACE, -KEY_LEFTALT);
	set_on(scanner, KEY_LEFTCTRL, 0);
	scan(KEY_6, KEY_ENTER);
	assert_string_equal(scans_in(update_of(next)), "<456>");
	assert_string_equal(scans_in(update()), "");
}

LOCAL_TEST(scan_past_the_limit_is_dropped_whole_and_the_next_is_not_harmed)
{
	static char longest[TACT_MAX_SCAN + 1];

	plug_scanner();
	memset(longest, '7', TACT_MAX_SCAN);
	tact_virtual_text(rig.game, scanner, longest);
	scan(KEY_ENTER);
	tact_virtual_text(rig.game, scanner, longest);
	scan(KEY_8, KEY_ENTER, KEY_9, KEY_ENTER);

	const char *scans = scans_in(update());

	assert_int_equal(strspn(scans + 1, "7"), TACT_MAX_SCAN);
	assert_string_equal(scans + 1 + TACT_MAX_SCAN, "><9>");
	assert_contains(tact_next_warning(rig.game), "past the limit of 8192 bytes");
}

LOCAL_TEST(scan_that_an_unplug_cuts_short_is_not_given)
{
	plug_scanner();
	scan(KEY_1, KEY_2);
	unplug(scanner);
	pass_ms(300);
	assert_string_equal(scans_in(update()), "");
}

LOCAL_TEST(retained_frame_keeps_its_scan_and_a_small_buffer_gets_no_part)
{
	char text[3] = "";

	plug_scanner();
	scan(KEY_1, KEY_2, KEY_3, KEY_ENTER);

	struct tact_frame *kept = tact_frame_retain(update());

	assert_int_equal(tact_scan_text(rig.frame, tact_next_record(kept, NULL), text, 3), -EINVAL);
	update();
	assert_string_equal(scans_in(kept), "<123>");
	assert_int_equal(tact_scan_text(kept, tact_next_record(kept, NULL), text, 3), -ENOSPC);
	assert_string_equal(text, "");
	tact_frame_release(kept);
}
