/* watch and inject, each the other's witness, through a daemon with a German layout. */
#include <signal.h>
#include <stdio.h>

#include "tests/daemon/tactctl.h"

static struct program watch;

#define start_watch(...)                                              \
	do {                                                          \
		program_start(&watch, TACTCTL, "watch", __VA_ARGS__); \
		program_expect(&watch, FOCUSED);                      \
	} while (0)

#define assert_total(type, pointer, sum) \
	assert_float_equal(total(watch.text, type, pointer), sum, 0)
#define assert_text(expected) assert_string_equal(joined_text(watch.text), expected)

GERMAN_TEST(type_uses_the_daemons_layout_with_dead_keys)
{
	start_watch("--json", "--text", "--events");
	run_tactctl(0, "inject", "type", "Zé@€ \"^\"", "tap", "KEY_LEFTCTRL+KEY_C", "text", "日本");
	assert_int_equal(program_finish(&watch, SIGINT), 0);
	assert_text("Zé@€ \"^\"日本");
	assert_contains(watch.text, "\"control\":\"KEY_Y\",\"phase\":\"press\"");
}

GERMAN_TEST(every_tap_and_delta_is_in_one_frame_and_one_command)
{
	start_watch("--json", "--bindings", SAMPLE_BINDINGS, "--fps", "30", "--tick-rate",
		    "60000/1001");
	run_tactctl(0, "inject", "tap KEY_SPACE; tap PAD_SOUTH; move 30 -4; wait 50",
		    "move 30 -4; scroll 1.5; tap WHEEL_DOWN; wait 50; press KEY_A");
	program_expect(&watch, "\"cancels\":1");
	program_expect(&watch, "\"cancels\":1");
	assert_int_equal(program_finish(&watch, SIGTERM), 0);
	for (size_t i = 0; i < 2; i++) {
		const char *type = i ? "command" : "frame";

		assert_total(type, "/actions/Move~1Right/cancels", 1);
		assert_total(type, "/actions/Look~1Yaw/value", 6);
		assert_total(type, "/actions/Écran/presses", 0);
		assert_total(type, "/pointer/dx", 60);
		assert_total(type, "/wheel", 0.5);
		assert_total(type, "/actions/Jump/presses", 2);
	}
}

GERMAN_TEST(touches_points_and_axes_arrive)
{
	struct program inject;

	start_watch("--json", "--events", "--viewport", "800x400");
	program_start(&inject, TACTCTL, "inject", "--player", "2");
	dprintf(inject.input, "touch 0 0.25 0.75\ntouch 0 0.5 0.75; lift 0\n");
	program_expect(&watch, "\"x\":200,\"y\":300");
	program_expect(&watch, "\"phase\":\"release\"");
	dprintf(inject.input, "point 0.125 0.5\n");
	program_expect(&watch, "\"x\":100,\"y\":200");
	dprintf(inject.input, "axis pad_left_x -1\n");
	program_expect(&watch, "\"kind\":\"pad\",\"player\":2");
	program_expect(&watch, "\"Move/Right\":{\"held\":true");
	assert_int_equal(program_finish(&inject, 0), 0);
	assert_int_equal(program_finish(&watch, SIGTERM), 0);
}

GERMAN_TEST(exclusive_focus_takes_keys_from_actions_and_pass_does_not)
{
	for (int pass = 0; pass <= 1; pass++) {
		start_watch("--json", "--keyboard-focus", pass ? "pass" : "exclusive");
		run_tactctl(0, "inject", "type", "b c");
		assert_int_equal(program_finish(&watch, SIGTERM), 0);
		assert_text("b c");
		assert_total("frame", "/actions/Jump/presses", pass);
	}
}

GERMAN_TEST(watch_says_why_it_hears_nothing)
{
	struct program other;

	start_watch("--json");
	program_start(&other, TACTCTL, "watch");
	program_expect(&watch, UNFOCUSED "tactctl: hearing nothing: ");
	run_tactctl(0, "inject", "tap", "KEY_SPACE");
	program_expect(&other, "key KEY_SPACE press");
	program_expect(&other, "Jump=");
	assert_int_equal(program_finish(&other, SIGTERM), 0);
	program_expect(&watch, FOCUSED);
	assert_int_equal(program_finish(&watch, SIGTERM), 0);
	assert_null(strstr(watch.text, "frame"));
}

GERMAN_TEST(script_plays_whole_or_not_at_all)
{
	const char *good = "\ufeff# greet\r\nTYPE 'a;#' # why not\r\n\r\ntype \"\\\"\"";

	start_watch("--json", "--text");
	assert_contains(
		run_tactctl(1, "inject", "--file", scratch_write("bad", "type x\ntpa KEY_A")),
		"bad:2: unknown verb \"tpa\"; did you mean tap?");
	assert_contains(run_tactctl(1, "inject", "type", "x日"), "\"de\" has no keys for \"日\"");
	run_tactctl(0, "inject", "--file", scratch_write("good", good));
	assert_int_equal(program_finish(&watch, SIGTERM), 0);
	assert_text("a;#\"");
}
