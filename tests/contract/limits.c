/* Limits at their value and just past it. The numbers are written out, as the manual has them. */
#include <errno.h>
#include <stdio.h>

#include "tests/support/internals.h"
#include "tests/support/rig.h"

BOTH_TESTS(viewport_works_up_to_its_limit_which_is_then_named)
{
	static const uint32_t refused[][2] = { { 65536, 1 }, { 1, 65536 }, { 0, 1 }, { 1, 0 } };

	assert_int_equal(tact_set_viewport(rig.game, 65535, 65535), 0);
	for (size_t i = 0; i < LENGTH(refused); i++) {
		assert_int_equal(tact_set_viewport(rig.game, refused[i][0], refused[i][1]),
				 -EINVAL);
		assert_contains(tact_error(), "1 to 65535 pixels a side");
	}
	set(TACT_REL + REL_X, 70000);
	set(TACT_REL + REL_Y, 70000);
	assert_int_equal(tact_pointer(update(), rig.player).x, 65534);
	assert_int_equal(tact_pointer(rig.frame, rig.player).y, 65534);
}

LOCAL_TEST(longest_hold_goes_down_after_a_minute)
{
	define_with("Reset", "KEY_R", (struct tact_action_options){ .hold_ms = 60000 });
	press(KEY_R);
	pass_ms(59999);
	update();
	assert_action("Reset", "");
	pass_ms(1);
	update();
	assert_action("Reset", "held +1");
}

LOCAL_TEST(most_taps_fire_within_the_longest_window)
{
	for (unsigned late = 0; late <= 1; late++) {
		define_with("Cheat", late ? "KEY_L" : "KEY_C",
			    (struct tact_action_options){ .taps = 8, .tap_window_ms = 60000 });
		for (int i = 0; i < 7; i++)
			tap(late ? KEY_L : KEY_C);
		pass_ms(60000 + late);
		update();
		assert_action("Cheat", "");
		tap(late ? KEY_L : KEY_C);
		update();
		assert_action("Cheat", late ? "" : "+1 -1");
	}
}

LOCAL_TEST(options_just_past_their_limits_are_named)
{
	static const struct {
		struct tact_action_options options;
		const char *cause;
	} cases[] = {
		{ { .hold_ms = 60001 }, "hold_ms is limited to 60000" },
		{ { .taps = 2, .tap_window_ms = 60001 }, "tap_window_ms is limited to 60000" },
		{ { .taps = 9 }, "taps is limited to 8" },
	};

	define("Jump", "KEY_SPACE");
	for (size_t i = 0; i < LENGTH(cases); i++) {
		assert_int_equal(tact_map_set_options(rig.map, "Jump", &cases[i].options), -ERANGE);
		assert_contains(tact_map_error(rig.map), cases[i].cause);
	}
}

BOTH_TESTS(longest_chord_fires_on_its_seventh_key)
{
	define("Fist", "KEY_Q+KEY_W+KEY_E+KEY_R+KEY_T+KEY_Y+KEY_U");
	for (uint32_t key = KEY_Q; key <= KEY_U; key++) {
		press(key);
		update();
		assert_action("Fist", key == KEY_U ? "held +1" : "");
	}
}

BOTH_TESTS(tick_rate_has_limits_that_are_named)
{
	static const uint32_t refused[][2] = { { 999999, 1000000 }, { 1001, 1 }, { 60, 0 } };

	for (uint32_t rate = 1; rate <= 1000; rate += 999) {
		assert_int_equal(tact_set_tick_rate(rig.game, rate, 1), 0);
		update();
		assert_int_equal(tact_status(rig.game), TACT_STATUS_FOCUSED);
	}
	for (size_t i = 0; i < LENGTH(refused); i++) {
		assert_int_equal(tact_set_tick_rate(rig.game, refused[i][0], refused[i][1]),
				 -EINVAL);
		assert_contains(tact_error(), "1 to 1000 a second");
	}
}

LOCAL_TEST(slowest_tick_comes_once_a_second)
{
	tact_set_tick_rate(rig.game, 1, 1);
	for (unsigned ms = 1; ms <= 3000; ms++) {
		pass_ms(1);
		update();
		assert_int_equal(tact_next_tick(rig.game), ms % 1000 == 0);
	}
}

/* UI/Click is sent twice, so only its bindings can make a request this large. */
BOTH_TESTS(message_works_up_to_its_limit_which_is_then_named)
{
	enum { BINDINGS = 4095 };
	AUTO_FREE char *chords = NULL;
	FILE *out = open_memstream(&chords, &(size_t){ 0 });

	assert_in_range(sizeof(struct request_context) + sizeof(struct wire_binding) * 2 * BINDINGS,
			192 * 1024 - sizeof(struct wire_key), 192 * 1024);
	for (uint32_t i = 0; i < BINDINGS; i++)
		fprintf(out, "%s%s+%s", i ? "," : "", tact_control_name(KEY_ESC + i % 64),
			tact_control_name(KEY_102ND + i / 64));
	fclose(out);
	define(TACT_UI_CLICK, chords);
	assert_int_equal(tact_map_set_option(rig.map, TACT_UI_CLICK, "hold_ms", 100), 0);
	assert_int_equal(tact_remap(rig.game, rig.player, rig.map), -ENOSPC);
	assert_contains(tact_error(), "limited to 192 KiB");
	press(KEY_ESC + (BINDINGS - 1) % 64);
	press(KEY_102ND + (BINDINGS - 1) / 64);
	update();
	assert_action(TACT_UI_CLICK, "held +1");
}

/* Types until a record finds no room in the ring, and returns how many did. */
static unsigned fill_the_ring(void)
{
	for (unsigned count = 0;; count++) {
		uint32_t head = ring_head(internal_reader(rig.game));

		tap(KEY_A);
		pass_ms(1);
		if (ring_head(internal_reader(rig.game)) == head)
			return count;
	}
}

LOCAL_TEST(full_ring_keeps_4096_records_more_and_counts_the_next_as_dropped)
{
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	update();
	for (unsigned past = 0; past <= 1; past++) {
		size_t in_ring = fill_the_ring(), kept = 0, dropped = 0, length;

		for (unsigned waiting = 1; waiting < 4096 + past; waiting++) {
			tap(KEY_A);
			pass_ms(1);
		}
		for (int frame = 0; frame < 3; frame++, pass_ms(17)) {
			tact_text(update(), rig.player, &length);
			kept += length;
			dropped += tact_frame_info(rig.frame).dropped;
		}
		assert_true(in_ring > 0);
		assert_int_equal(kept, in_ring + 4096);
		assert_int_equal(dropped, past);
	}
}
