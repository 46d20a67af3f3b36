/* "tactctl map", answered through a virtual stick. */
#include <linux/input-event-codes.h>
#include <stdio.h>

#include "tests/daemon/tactctl.h"

#define SKIP "tap BTN_TRIGGER"

static struct program mapper, player;

static void answer(const char *question, const char *steps)
{
	program_expect(&mapper, question);
	dprintf(player.input, "%s\n", steps);
}

static void skip_until(const char *last_question)
{
	for (bool done = false; !done;) {
		size_t from = mapper.seen;

		program_expect(&mapper, ": ");
		done = strstr(mapper.text + from, last_question);
		dprintf(player.input, SKIP "\n");
	}
}

GERMAN_TEST(answers_become_a_section_that_the_daemon_takes)
{
	program_start(&player, TACTCTL, "inject", "--name", "Odd \"stick\"");
	dprintf(player.input, "axis ABS_RZ -1; wait 0; tap KEY_F9\n");
	while (!strstr(run_tactctl(0, "devices"), "keyboard"))
		continue;
	program_start(&mapper, TACTCTL, "map", "--pad", "2");
	answer("bottom face button: ", "tap BTN_TRIGGER");
	answer("right face button: ", "tap KEY_A; tap BTN_THUMB2");
	skip_until("top face");
	answer("up on the d-pad: ", "axis ABS_HAT0Y -1; axis ABS_HAT0Y 0");
	answer("down on the d-pad: ", "axis ABS_HAT0Y 1; axis ABS_HAT0Y 0");
	skip_until("left trigger");
	answer("right trigger: ", "axis ABS_RZ 0; axis ABS_RZ 1; axis ABS_RZ -1");
	answer("left stick right: ", "axis ABS_X -1; axis ABS_X 0");
	answer("left stick down: ", "tap BTN_BASE");
	answer("left stick up: ", "tap BTN_BASE2");
	answer("right stick right: ", "axis ABS_X 1; axis ABS_X 0");
	skip_until("Click the right stick");
	assert_int_equal(program_finish(&mapper, 0), 0);
	assert_contains(
		mapper.text,
		"name = 'Odd \"stick\"'\nids = \"0000:0000\"\n"
		"pad2 = south:BTN_TRIGGER, east:BTN_THUMB2, dpup:-ABS_HAT0Y, dpdown:+ABS_HAT0Y, "
		"righttrigger:ABS_RZ, leftx:ABS_X~, +lefty:BTN_BASE, -lefty:BTN_BASE2\n");
	assert_null(strstr(mapper.text, "warning"));
	*strstr(mapper.text, "tactctl: add this") = '\0';
	program_run(0, (const char *[]){
			       TACTD, "--check-config",
			       scratch_write("mapped.ini", strstr(mapper.text, "[device")), NULL });
	assert_int_equal(program_finish(&player, 0), 0);
}

static struct tact *hands;

static int plug_encoder(const char *port)
{
	return tact_virtual_add(hands, TACT_DEVICE_KEYBOARD,
				&(struct tact_virtual_options){ "Bob's 7\" panel", port });
}

static void answer_with(int encoder, uint32_t key)
{
	program_expect(&mapper, ": ");
	tact_virtual_control(hands, encoder, key, 1);
	tact_virtual_control(hands, encoder, key, 0);
	assert_int_equal(tact_sync(hands, TEST_TIMEOUT_MS), 0);
}

TEST_WITH(encoder_that_is_split_is_heard_whole_and_told_from_its_twin, NULL, stop_german_daemon)
{
	const char *settings = "[device]\nname = Bob*\npad1 = mame\npad2 = mame\n";

	daemon_start("--config", scratch_write("split.ini", settings), NULL);
	hands = tact_connect("hands", TACT_CONTROL | TACT_NO_SEAT);
	plug_encoder("usb-1");

	int encoder = plug_encoder("usb-2");

	program_start(&mapper, TACTCTL, "map");
	answer_with(encoder, KEY_A);
	assert_int_equal(program_finish(&mapper, 0), 1);
	assert_contains(mapper.text, "say which to map with --pad");

	program_start(&mapper, TACTCTL, "map", "--pad", "2");
	answer_with(encoder, KEY_A);
	answer_with(encoder, KEY_Z);
	for (int question = 3; question <= 21; question++)
		answer_with(encoder, KEY_M);
	assert_int_equal(program_finish(&mapper, 0), 0);
	assert_contains(mapper.text,
			"name = 'Bob?s 7\" panel'\nids = \"0000:0000\"\nport = \"usb-2\"\n"
			"pad2 = south:KEY_A, east:KEY_Z, west:KEY_M\n");
	tact_disconnect(hands);
}

GERMAN_TEST(escape_or_an_unplug_ends_it_with_no_section)
{
	assert_contains(run_tactctl(1, "map", "--device", "99"), "there is no device 99");
	program_start(&mapper, TACTCTL, "map");
	program_expect(&mapper, "bottom face button: ");
	run_tactctl(0, "inject", "tap", "KEY_ESC");
	assert_int_equal(program_finish(&mapper, 0), 1);
	assert_contains(mapper.text, "cancelled");

	program_start(&player, TACTCTL, "inject");
	program_start(&mapper, TACTCTL, "map");
	answer("bottom face button: ", SKIP);
	program_expect(&mapper, "right face button: ");
	program_finish(&player, 0);
	assert_int_equal(program_finish(&mapper, 0), 1);
	assert_contains(mapper.text, "unplugged");
	assert_null(strstr(mapper.text, "[device"));
}
