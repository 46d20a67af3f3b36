/* What a program under "tactctl run" sees and hears. */
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/run-rig.h"
#include "tests/support/usage.h"

static uint64_t time_of(const struct input_event *event)
{
	return (uint64_t)event->input_event_sec * US_PER_S + (uint64_t)event->input_event_usec;
}

RUN_TEST(program_sees_only_standard_devices_and_no_way_round_them)
{
	users_daemon_start("");
	plug(keyboard);
	plug(pad);
	plug(multitouch);
	shell("mknod -m666 /dev/hidraw7 c 1 3");

	pid_t run =
		run_start("--players 2", "until [ -e look ]; do sleep 0.1; done; "
					 "echo nodes $(ls /dev/input | grep -c event) "
					 "$(ls /dev | grep -c \"hidraw\\|uinput\"); " USERS_TACTCTL
					 " status; echo looked");

	assert_int_equal(count_of(run_output(), "game/"), 5);
	assert_contains(run_output(), "game/touchscreen");
	await(count_of(status_of("/devices"), "virtual device of") == 5);

	/* None of what comes later is seen either. */
	shell("mknod -m666 /dev/hidraw8 c 1 3");
	plug(in_port(pad, "usb-9"));
	daemon_stop(SIGTERM);
	users_daemon_start("");
	shell("touch " RIG_FOLDER "/look");
	await(strstr(run_output(), "looked"));
	shell("rm /dev/hidraw[78] " RIG_FOLDER "/look");
	assert_contains(run_output(), "nodes 5 0\n");
	assert_contains(run_output(), "may not use the control socket");
	finish(run, SIGTERM);
}

RUN_TEST(pads_keep_their_players_through_a_replug_and_a_restart)
{
	users_daemon_start("[device first]\nport = usb-2\nplayer = 1\n");

	struct gadget *second = plug(in_port(pad, "usb-1")), *first = plug(in_port(pad, "usb-2"));
	pid_t run = run_start("", "");
	struct listener *one = listen_to("game/pad1"), *two = listen_to("game/pad2");

	set(first, BTN_SOUTH, 1);
	set(second, ABS(ABS_X), 3277);
	tap(second, BTN_EAST);
	assert_sent(one, "BTN_SOUTH=1 ");
	assert_sent(two, "ABS_X=3277 BTN_EAST=1 BTN_EAST=0 ");
	unplug(first);
	assert_sent(one, "BTN_SOUTH=0 ");
	set(second, ABS(ABS_HAT0X), -1);
	assert_sent(two, "ABS_HAT0X=-1 BTN_DPAD_LEFT=1 ");
	daemon_stop(SIGKILL);
	assert_sent(two, "ABS_X=0 ABS_HAT0X=0 BTN_DPAD_LEFT=0 ");
	users_daemon_start("[device first]\nport = usb-2\nplayer = 1\n");
	first = plug(in_port(pad, "usb-2"));
	await_grabs();
	assert_sent(two, "ABS_X=3277 ");
	set(first, ABS(ABS_RZ), 255);
	assert_sent(one, "ABS_RZ=255 ");
	finish(run, SIGTERM);
}

RUN_TEST(settings_apply_and_other_layouts_are_retyped)
{
	users_daemon_start("layout = de\n" NO_REPEAT
			   "[device scanner]\nport = usb-1\nlayout = us\ntext-only = yes\n"
			   "[device unwanted]\nport = usb-2\nignore = yes\n"
			   "[device encoder]\nport = usb-3\nmapping = south:KEY_A\nplayer = 1\n"
			   "[device worn]\nport = usb-4\ndead-zone = 0.5\nplayer = 2\n"
			   "[device panel]\nkind = touchscreen\nrotation = 180\n");

	struct gadget *scanner = plug(in_port(keyboard, "usb-1")),
		      *unwanted = gadget_create(in_port(mouse, "usb-2")),
		      *encoder = plug(in_port(keyboard, "usb-3")),
		      *worn = plug(in_port(pad, "usb-4")), *pointer = plug(mouse),
		      *panel = plug(multitouch);
	pid_t run = run_start("", "echo layout $XKB_DEFAULT_LAYOUT");
	struct listener *keys = listen_to("game/keyboard"), *one = listen_to("game/pad1"),
			*two = listen_to("game/pad2"), *motion = listen_to("game/mouse"),
			*screen = listen_to("game/touchscreen");

	tap(scanner, KEY_Y);
	tap_with(scanner, KEY_LEFTSHIFT, KEY_2);
	tap_with(scanner, KEY_LEFTSHIFT, KEY_6);
	tap(scanner, KEY_ENTER);
	assert_sent(keys,
		    "KEY_Z=1 KEY_Z=0 KEY_RIGHTALT=1 KEY_Q=1 KEY_Q=0 KEY_RIGHTALT=0 "
		    "KEY_GRAVE=1 KEY_GRAVE=0 KEY_SPACE=1 KEY_SPACE=0 KEY_ENTER=1 KEY_ENTER=0 ");
	tap(encoder, KEY_A);
	tap(encoder, KEY_B);
	assert_sent(one, "BTN_SOUTH=1 BTN_SOUTH=0 ");
	assert_sent(keys, "KEY_B=1 KEY_B=0 ");
	set(worn, ABS(ABS_X), 10000);
	set(worn, ABS(ABS_X), 32767);
	assert_sent(two, "ABS_X=32767 ");
	set(unwanted, REL(REL_X), 9);
	touch(panel, 0, 1024, 2048);
	assert_sent(screen, "ABS_MT_TRACKING_ID=1 ABS_MT_POSITION_X=24576 ABS_MT_POSITION_Y=16384 "
			    "ABS_X=24576 ABS_Y=16384 BTN_TOUCH=1 ");
	touch(panel, 0, -1, 0);
	assert_sent(screen, "ABS_MT_TRACKING_ID=-1 BTN_TOUCH=0 ");
	set(pointer, REL(REL_Y), -7);
	set(pointer, REL(REL_WHEEL), 1);
	tap(pointer, BTN_RIGHT);
	assert_sent(motion, "REL_Y=-7 REL_WHEEL=1 REL_WHEEL_HI_RES=120 BTN_RIGHT=1 BTN_RIGHT=0 ");
	await(strstr(run_output(), "layout de\n"));
	finish(run, SIGTERM);
}

RUN_TEST(scan_is_unchanged_by_keys_that_are_held_on_a_keyboard)
{
	users_daemon_start(NO_REPEAT
			   "[device till]\nport = usb-1\nscanner = yes\nscan-pause = 10000\n");

	struct gadget *scanner = plug(in_port(keyboard, "usb-1")), *held = plug(keyboard);
	pid_t run = run_start("", "");
	struct listener *keys = listen_to("game/keyboard");

	set(held, KEY_LEFTSHIFT, 1);
	set(held, KEY_W, 1);
	assert_sent(keys, "KEY_LEFTSHIFT=1 KEY_W=1 ");
	tap(scanner, KEY_1);
	tap(scanner, KEY_W);
	tap(scanner, KEY_ENTER);
	assert_sent(keys, "KEY_LEFTSHIFT=0 KEY_1=1 KEY_1=0 KEY_W=0 KEY_W=1 KEY_ENTER=1 KEY_ENTER=0 "
			  "KEY_LEFTSHIFT=1 ");
	set(held, KEY_W, 0);
	set(held, KEY_LEFTSHIFT, 0);
	assert_sent(keys, "KEY_W=0 KEY_LEFTSHIFT=0 ");
	finish(run, SIGTERM);
}

RUN_TEST(scan_is_typed_in_the_layout_that_the_program_started_with)
{
	users_daemon_start("layout = us\n" US_SCANNER);

	struct gadget *scanner = plug(in_port(keyboard, "usb-1"));
	pid_t run = run_start("--players 1", "");
	struct listener *keys = listen_to("game/keyboard");

	daemon_reload("layout = de\n" US_SCANNER);
	/* This warning shows that run has looked at the machine again. */
	plug(in_port(pad, "usb-2"));
	plug(in_port(pad, "usb-3"));
	await(strstr(run_output(), "player 2 has no virtual pad"));
	tap(scanner, KEY_Y);
	tap(scanner, KEY_ENTER);
	assert_sent(keys, "KEY_Y=1 KEY_Y=0 KEY_ENTER=1 KEY_ENTER=0 ");
	finish(run, SIGTERM);
}

RUN_TEST(profile_of_many_keys_gets_no_warning_about_commands)
{
	char actions[2048] = "\"PAD_SOUTH\": [\"KEY_1\"]";

	for (int letter = 'A'; letter <= 'T'; letter++)
		snprintf(actions + strlen(actions), sizeof(actions) - strlen(actions),
			 ", \"KEY_%c\": [\"KEY_%c\"], \"KEY_F%d\": [\"KEY_%c\"]", letter, letter,
			 letter - 'A' + 1, letter);
	users_daemon_start(NO_REPEAT);
	write_profile(actions);

	struct gadget *keys = plug(keyboard);
	pid_t run = run_start("--profile " PROFILE, "");
	struct listener *one = listen_to("game/pad1");

	tap(keys, KEY_1);
	assert_sent(one, "BTN_SOUTH=1 BTN_SOUTH=0 ");
	finish(run, SIGTERM);
	assert_null(strstr(run_output(), "slots of a command"));
}

RUN_TEST(reserved_chords_and_idle_wakes_do_not_arrive)
{
	users_daemon_start(NO_REPEAT);

	struct gadget *keys = plug(keyboard);
	pid_t run = run_start("", "");
	struct listener *heard_keys = listen_to("game/keyboard");
	struct game *launcher = game_start("", TACT_CONTROL | TACT_NO_SEAT);

	launcher->reservation = tact_reserve(launcher->tact, "KEY_5", 0);
	tact_watch_idle(launcher->tact, 1, TACT_IDLE_SWALLOW);
	await(tact_idle(tact_update(launcher->tact)));
	tap(keys, KEY_A);
	settle();
	tact_watch_idle(launcher->tact, 0, 0);
	settle();
	tap(keys, KEY_5);
	tap(keys, KEY_B);
	assert_sent(heard_keys, "KEY_B=1 KEY_B=0 ");
	await(launcher->reserved_count == 1);
	finish(run, SIGTERM);
}

RUN_TEST(every_tap_lasts_long_enough_for_a_frame)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);
	pid_t run = run_start("--tap 40", "");
	struct listener *one = listen_to("game/pad1");

	for (int i = 0; i < 10; i++)
		tap(stick, BTN_SOUTH);
	await(count_of(sent(one), "BTN_SOUTH=0") == 10);
	assert_int_equal(one->count, 20);
	for (size_t i = 1; i < one->count; i++)
		assert_true(time_of(&one->events[i]) - time_of(&one->events[i - 1]) >=
			    40 * US_PER_MS);

	/* It has nothing to do now, so it is not scheduled at all. */
	await(strstr(shell("cat /proc/%d/wchan", run), "poll"));

	long switches = status_number(run, "voluntary_ctxt_switches:");

	pause_ms(500);
	assert_int_equal(status_number(run, "voluntary_ctxt_switches:"), switches);
	finish(run, SIGTERM);
}

RUN_TEST(profile_remaps_what_it_binds_and_the_rest_passes_through)
{
	users_daemon_start(NO_REPEAT);
	write_profile("'PAD_SOUTH': {'bindings': 'PAD_EAST', 'turbo_hz': 10},"
		      "'KEY_ENTER': 'PAD_START', 'REL_X': 'PAD_LEFT_Y*500/s', 'PAD_NORTH': 'KEY_N',"
		      "'P2/PAD_LEFT_X': 'KEY_L, -KEY_J', 'WHEEL_DOWN': 'PAD_DPAD_DOWN',"
		      "'KEY_F1': {'bindings': 'KEY_1+KEY_2', 'chord_ms': 20}");

	struct gadget *first = plug(in_port(pad, "usb-1")), *second = plug(in_port(pad, "usb-2")),
		      *keys = plug(keyboard);
	pid_t run = run_start("--profile " PROFILE, "");
	struct listener *one = listen_to("game/pad1"), *two = listen_to("game/pad2"),
			*typed = listen_to("game/keyboard"), *motion = listen_to("game/mouse");

	set(second, BTN_EAST, 1);
	await(count_of(sent(two), "BTN_SOUTH=1") >= 3);
	set(second, BTN_EAST, 0);
	tap(second, BTN_SELECT);
	await(strstr(sent(two), "BTN_SOUTH=0 BTN_SELECT=1 BTN_SELECT=0 "));
	assert_null(strstr(sent(two), "BTN_EAST"));
	two->count = 0;
	tap(first, BTN_START);
	assert_sent(typed, "KEY_ENTER=1 KEY_ENTER=0 ");
	tap(keys, KEY_N);
	tap(keys, KEY_J);
	tap(keys, KEY_1);
	tap(keys, KEY_X);
	assert_sent(one, "BTN_WEST=1 BTN_WEST=0 ");
	assert_sent(two, "ABS_X=-32768 ABS_X=0 ");
	assert_sent(typed, "KEY_1=1 KEY_1=0 KEY_X=1 KEY_X=0 ");
	set(first, ABS(ABS_HAT0Y), 1);
	assert_sent(motion, "REL_WHEEL=-1 REL_WHEEL_HI_RES=-120 ");
	set(first, ABS(ABS_Y), 32767);
	await(total_of(motion, EV_REL, REL_X) > 50);
	set(first, ABS(ABS_Y), 0);
	tap(first, BTN_SOUTH);
	assert_sent(one, "BTN_SOUTH=1 BTN_SOUTH=0 ");
	finish(run, SIGTERM);
}

/* A scanner or a quick typist changes Shift in the same report as the key that it is for. */
RUN_TEST(modifier_stays_ahead_of_the_keys_of_its_report_whichever_are_remapped)
{
	users_daemon_start(NO_REPEAT);
	write_profile("'KEY_F1': 'KEY_LEFTSHIFT+KEY_ESC', 'KEY_C': 'KEY_B'");

	struct gadget *keys = plug(keyboard);
	pid_t run = run_start("--profile " PROFILE, "");
	struct listener *typed = listen_to("game/keyboard");

	put(keys, KEY_LEFTSHIFT, 1);
	set(keys, KEY_A, 1);
	assert_sent(typed, "KEY_LEFTSHIFT=1 KEY_A=1 ");
	put(keys, KEY_LEFTSHIFT, 0);
	set(keys, KEY_B, 1);
	assert_sent(typed, "KEY_LEFTSHIFT=0 KEY_C=1 ");
	finish(run, SIGTERM);
}

RUN_TEST(half_of_a_stick_that_a_profile_does_not_bind_passes_through)
{
	users_daemon_start(NO_REPEAT);
	write_profile("'KEY_W': 'PAD_LEFT_Y.NEG'");

	struct gadget *stick = plug(pad);
	pid_t run = run_start("--profile " PROFILE, "");
	struct listener *one = listen_to("game/pad1"), *typed = listen_to("game/keyboard");

	set(stick, ABS(ABS_Y), -32768);
	assert_sent(typed, "KEY_W=1 ");
	set(stick, ABS(ABS_Y), 32767);
	assert_sent(typed, "KEY_W=0 ");
	assert_sent(one, "ABS_Y=32767 ");
	finish(run, SIGTERM);
}

static pid_t run_with_shipped_profile(const char *name)
{
	users_daemon_start(NO_REPEAT);
	shell("install -m644 " SOURCE_DIR "/profiles/%s.json " PROFILE, name);
	return run_start("--profile " PROFILE, "");
}

RUN_TEST(shift_layer_gives_keys_only_while_its_button_is_held)
{
	pid_t run = run_with_shipped_profile("shift-layer");
	struct gadget *stick = plug(pad);
	struct listener *one = listen_to("game/pad1"), *typed = listen_to("game/keyboard");

	await_grabs();
	tap(stick, BTN_START);
	assert_sent(one, "BTN_START=1 BTN_START=0 ");
	set(stick, BTN_SELECT, 1);
	pause_ms(250);
	tap(stick, BTN_START);
	set(stick, BTN_SELECT, 0);
	tap(stick, BTN_EAST);
	assert_sent(typed, "KEY_ESC=1 KEY_ESC=0 ");
	assert_sent(one, "BTN_EAST=1 BTN_EAST=0 ");
	finish(run, SIGTERM);
}

RUN_TEST(four_way_profile_gives_no_diagonal)
{
	pid_t run = run_with_shipped_profile("four-way");
	struct gadget *stick = plug(pad);
	struct listener *one = listen_to("game/pad1");

	await_grabs();
	set(stick, ABS(ABS_HAT0X), 1);
	assert_sent(one, "ABS_HAT0X=1 BTN_DPAD_RIGHT=1 ");
	set(stick, ABS(ABS_HAT0Y), 1);
	await(strstr(sent(one), "BTN_DPAD_DOWN=1") && strstr(sent(one), "BTN_DPAD_RIGHT=0"));
	finish(run, SIGTERM);
}

RUN_TEST(script_plays_in_order_and_losing_the_seat_ends_it_with_everything_up)
{
	users_daemon_start(NO_REPEAT);
	write_profile(
		"'Move': {'bindings': 'PAD_EAST', 'script': 'press PAD_NORTH tap KEY_A type b tap PAD_SOUTH'},"
		"'Long': {'bindings': 'PAD_START', 'script': 'press PAD_SOUTH wait 60000 tap PAD_BACK'}");

	struct gadget *stick = plug(pad);
	pid_t run = run_start("--profile " PROFILE, "");
	struct listener *one = listen_to("game/pad1"), *typed = listen_to("game/keyboard");

	tap(stick, BTN_EAST);
	assert_sent(typed, "KEY_A=1 KEY_A=0 KEY_B=1 KEY_B=0 ");
	assert_sent(one, "BTN_WEST=1 BTN_SOUTH=1 BTN_SOUTH=0 BTN_WEST=0 ");
	tap(stick, BTN_START);
	assert_sent(one, "BTN_SOUTH=1 ");
	bring_to_front(3);
	assert_sent(one, "BTN_SOUTH=0 ");
	bring_to_front(5);
	await_grabs();
	tap(stick, BTN_START);
	assert_sent(one, "BTN_SOUTH=1 ");
	finish(run, SIGTERM);
}

RUN_TEST(presses_that_pile_up_get_one_warning)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);
	pid_t run = run_start("--tap 1000", "");

	for (int i = 0; i < 50; i++) {
		tap(stick, BTN_SOUTH);
		status_of("/seat"); /* the daemon reads its devices before it answers */
	}
	await(strstr(run_output(), "faster than --tap"));
	finish(run, SIGTERM);
	assert_int_equal(count_of(run_output(), "faster than --tap"), 1);
}

RUN_TEST(linked_profile_is_reloaded_when_its_file_is_saved)
{
	users_daemon_start("");
	write_profile("'PAD_SOUTH': 'PAD_EAST'");
	shell("ln -sf " PROFILE " /tmp/linked.json");

	pid_t run = run_start("--profile /tmp/linked.json", "");

	write_profile("'PAD_STRAT': 'PAD_EAST'");
	await(strstr(run_output(), "stays as it was"));
	kill(run, SIGHUP);
	await(count_of(run_output(), "stays as it was") == 2);

	shell("mkdir -p /tmp/elsewhere; cp " PROFILE " /tmp/elsewhere/other.json; "
	      "ln -sf /tmp/elsewhere/other.json /tmp/linked.json");
	await(count_of(run_output(), "stays as it was") == 3);
	shell("echo >>/tmp/elsewhere/other.json");
	await(count_of(run_output(), "stays as it was") == 4);
	finish(run, SIGTERM);
}

RUN_TEST(saved_profile_applies_at_once_and_a_bad_one_changes_nothing)
{
	users_daemon_start("");
	write_profile("'PAD_SOUTH': 'PAD_EAST'");

	struct gadget *stick = plug(pad);
	pid_t run = run_start("--profile " PROFILE, "");
	struct listener *one = listen_to("game/pad1");

	set(stick, BTN_EAST, 1);
	assert_sent(one, "BTN_SOUTH=1 ");
	write_profile("'PAD_START': 'PAD_EAST', 'PAD_RIGHT_X': 'PAD_LEFT_X'");
	assert_sent(one, "BTN_SOUTH=0 ");
	/* A held stick shows when the daemon has the new profile. */
	set(stick, ABS(ABS_X), 32767);
	assert_sent(one, "ABS_RX=32767 ");
	set(stick, BTN_EAST, 0);
	write_profile("'PAD_STRAT': 'PAD_EAST'");
	await(strstr(run_output(), "stays as it was"));
	assert_contains(run_output(), "did you mean PAD_START?");
	tap(stick, BTN_EAST);
	assert_sent(one, "BTN_START=1 BTN_START=0 ");
	finish(run, SIGTERM);
}

RUN_TEST(reload_misses_no_press_and_disturbs_nothing_that_it_leaves_alone)
{
	users_daemon_start(NO_REPEAT);
	write_profile("'PAD_RIGHT_X': 'PAD_LEFT_X', 'KEY_B': 'KEY_A'");

	struct gadget *stick = plug(pad), *keys = plug(keyboard);
	pid_t run = run_start("--profile " PROFILE, "");
	struct listener *one = listen_to("game/pad1"), *typed = listen_to("game/keyboard");

	set(stick, ABS(ABS_X), 32767);
	set(stick, BTN_EAST, 1);
	assert_sent(one, "ABS_RX=32767 BTN_EAST=1 ");
	for (int i = 0; i < 20; i++) {
		kill(run, SIGHUP);
		tap(keys, KEY_A);
		tap(stick, BTN_SOUTH);
		assert_sent(typed, "KEY_B=1 KEY_B=0 ");
		assert_sent(one, "BTN_SOUTH=1 BTN_SOUTH=0 ");
	}
	finish(run, SIGTERM);
}
