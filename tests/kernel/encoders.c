/* Encoders, known pads and scanners as the kernel gives them, for a game and under run. */
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/run-rig.h"

RUN_TEST(keyboard_encoder_is_two_pads_and_an_unplug_cancels_both)
{
	daemon_start("[device]\nport = usb-1\npad1 = mame\npad2 = mame\n");

	struct game *game = game_start("PAD_SOUTH; PAD_DPAD_UP; KEY_ESC", 0);
	struct gadget *encoder = plug(in_port(keyboard, "usb-1/input0"));

	plug(in_port(mouse, "usb-1/input1"));
	put(encoder, KEY_LEFTCTRL, 1);
	put(encoder, KEY_ESC, 1);
	set(encoder, KEY_R, 1);
	await(heard(game, "PAD_DPAD_UP").held && heard(game, "PAD_SOUTH").held);
	assert_true(heard(game, "KEY_ESC").held);
	assert_int_equal(last_record(game, TACT_RECORD_BUTTON, TACT_PHASE_PRESS)->player, 2);
	assert_int_equal(count_of(status_of("/devices"), "Pad "), 2);
	unplug(encoder);
	settle();
	assert_edges(heard(game, "PAD_SOUTH"), 1, 1, 1);
	assert_edges(heard(game, "PAD_DPAD_UP"), 1, 1, 1);
}

RUN_TEST(doctor_advises_map_for_an_unknown_stick_but_not_for_one_that_is_split)
{
	daemon_start("[device]\nport = usb-1\npad1 = south:BTN_TRIGGER\n");
	plug(in_port(joystick, "usb-1"));
	assert_null(strstr(shell(TACTCTL " doctor"), "no mapping"));
	plug(in_port(joystick, "usb-2"));
	assert_contains(shell(TACTCTL " doctor"), "name its controls with \"tactctl map\"");
}

RUN_TEST(key_that_was_stuck_before_the_daemon_started_is_on_the_test_screen)
{
	struct gadget *encoder = gadget_create(keyboard);

	set(encoder, KEY_F7, 1);
	daemon_start("stuck-after = 10 ms");
	await(strstr(status_of("/tallies"), "KEY_F7"));
	await(strstr(shell("TERM=linux script -qec '" TACTCTL " test --idle 1000' /dev/null"),
		     "STUCK    down KEY_F7"));
}

/* Logitech's Dual Action, whose bottom button is its second. */
RUN_TEST(pad_that_sdl_knows_is_named_with_no_file)
{
	struct design design = { "Logitech Dual Action", .vendor = 0x046d, .product = 0xc216,
				 .maximum = 255,
				 .controls = CONTROLS(BTN_TRIGGER, BTN_THUMB, BTN_THUMB2, BTN_TOP,
						      ABS(ABS_X), ABS(ABS_Y)) };

	daemon_start("");

	struct game *game = game_start("PAD_SOUTH; PAD_WEST", 0);
	struct gadget *stick = plug(design);

	tap(stick, BTN_THUMB);
	await(heard(game, "PAD_SOUTH").releases == 1);
	assert_edges(heard(game, "PAD_WEST"), 0, 0, 0);
	assert_contains(node_status(stick, "mapping"), "Logitech");
}

RUN_TEST(scan_is_typed_for_a_program_under_run_in_the_main_layout)
{
	users_daemon_start("layout = de\n" US_SCANNER);

	struct gadget *scanner = plug(in_port(keyboard, "usb-1"));
	pid_t run = run_start("", "");
	struct listener *typed = listen_to("game/keyboard");

	tap(scanner, KEY_Y);
	tap_with(scanner, KEY_LEFTCTRL, KEY_RIGHTBRACE);
	tap(scanner, KEY_1);
	tap(scanner, KEY_ENTER);
	assert_sent(typed,
		    "KEY_Z=1 KEY_Z=0 KEY_LEFTCTRL=1 KEY_RIGHTALT=1 KEY_9=1 KEY_9=0 "
		    "KEY_LEFTCTRL=0 KEY_RIGHTALT=0 KEY_1=1 KEY_1=0 KEY_ENTER=1 KEY_ENTER=0 ");
	finish(run, SIGTERM);
}

RUN_TEST(rest_of_a_scan_that_overflowed_is_not_a_scan)
{
	daemon_start("[device]\nport = usb-1\nscanner = yes\nscan-pause = 3000\n");

	struct game *game = game_start("", 0);
	struct gadget *scanner = plug(in_port(keyboard, "usb-1"));

	/* The daemon last saw the time more than a pause ago. */
	tact_capture(game->tact, TACT_CAPTURE_SCANS);
	settle();
	daemon_freeze();
	for (uint64_t until_us = clock_deadline_us(3100); clock_now_us() < until_us;)
		tap(scanner, KEY_1);
	kill(daemon_pid, SIGCONT);
	await(game->overflowed);
	tap(scanner, KEY_2);
	tap(scanner, KEY_ENTER);
	settle();
	assert_contains(game->warnings, "the kernel lost some of its keys");
	assert_int_equal(count_records(game, TACT_RECORD_SCAN, 0, 0), 0);
	tap(scanner, KEY_3);
	tap(scanner, KEY_ENTER);
	await(count_records(game, TACT_RECORD_SCAN, 0, 0) == 1);
}

RUN_TEST(console_gets_no_part_of_a_scan_when_the_game_ends)
{
	daemon_start(US_SCANNER);

	struct game *game = game_start("", 0);
	struct gadget *scanner = plug(in_port(keyboard, "usb-1")), *keys = plug(keyboard);

	tap(scanner, KEY_1);
	settle();
	game_stop(game);
	await(node_is(keys, "grabbed", "false"));
	tap(scanner, KEY_2);
	tap(scanner, KEY_ENTER);
	assert_terminal_read(keys, 5, ".");
}

RUN_TEST(scan_that_a_restart_with_no_keeper_cuts_is_dropped_and_the_next_is_whole)
{
	const char *settings = "[device]\nport = usb-1\nscanner = yes\nscan-pause = 5000\n";

	daemon_start(settings);

	struct game *game = game_start("", 0);
	struct gadget *scanner = plug(in_port(keyboard, "usb-1"));

	tact_capture(game->tact, TACT_CAPTURE_SCANS);
	tap(scanner, KEY_1);
	daemon_stop(SIGKILL);
	games_forget_daemon();

	pid_t typist = fork();

	if (typist == 0)
		for (;; pause_ms(40))
			tap(scanner, KEY_2);
	daemon_start(settings);
	await(games_have_seat());
	finish(typist, SIGKILL);
	tap(scanner, KEY_ENTER);
	tap(scanner, KEY_3);
	tap(scanner, KEY_ENTER);
	await(*game->scans);
	assert_string_equal(game->scans, "3\n");
	assert_contains(game->warnings, "a scan is dropped");
}

/* The desktop's end makes the daemon look at all nodes, while udev's news of the scanner waits. */
RUN_TEST(first_scan_is_kept_when_a_new_scanner_is_found_before_udev_announces_it)
{
	pretend_x11_is_in_front();
	daemon_start(US_SCANNER);

	struct game *game = game_start("", 0);

	tact_capture(game->tact, TACT_CAPTURE_SCANS);
	settle();
	daemon_freeze();

	struct gadget *scanner = gadget_create(in_port(keyboard, "usb-1"));

	shell("udevadm settle; rm /run/systemd/sessions/fake");
	kill(daemon_pid, SIGCONT);
	await(games_have_seat() && node_is(scanner, "grabbed", "true"));
	tap(scanner, KEY_7);
	tap(scanner, KEY_ENTER);
	await(*game->scans || strstr(game->warnings, "a scan is dropped"));
	assert_string_equal(game->scans, "7\n");
}

RUN_TEST(meter_on_a_switch_that_its_device_lacks_is_a_problem)
{
	daemon_start("[device]\nport = usb-1\npad1 = back:KEY_5\n"
		     "meter = key:KEY_5, click:BTN_LEFT, lost:BTN_BASE\n");
	plug(in_port(keyboard, "usb-1/input0"));
	plug(in_port(mouse, "usb-1/input1"));
	assert_int_equal(count_of(status_of("/problems"), "counts nothing"), 1);
	assert_contains(shell(TACTCTL " doctor"), "the meter \"lost\" counts nothing");
}

RUN_TEST(encoders_pads_count_nothing_that_is_typed_at_the_console_but_coins)
{
	daemon_start("[device]\nport = usb-1\npad1 = mame\nmeter = coin:KEY_5\n");

	struct gadget *encoder = plug(in_port(keyboard, "usb-1"));

	tap(encoder, KEY_SPACE);
	tap(encoder, KEY_5);
	await(strcmp(status_of("/meters/0/total"), "1") == 0);
	assert_null(strstr(status_of("/tallies"), "PAD_WEST"));
	game_start("", 0);
	tap(await_gadget(encoder), KEY_SPACE);
	await(strstr(status_of("/tallies"), "PAD_WEST"));
}
