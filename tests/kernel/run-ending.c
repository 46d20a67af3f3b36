/* How a program under "tactctl run" ends or loses the seat, and what the console sees of it. */
#include <linux/kd.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

#include "tests/kernel/run-rig.h"
#include "tests/support/usage.h"

RUN_TEST(exit_status_is_the_programs_and_its_children_end_with_it)
{
	users_daemon_start("");
	assert_int_equal(run_status(run_spawn("-- sh -c 'setsid sleep 1000 & exit 7'")), 7);
	assert_false(process_exists("sleep") || any_virtual_device_exists());
	assert_string_equal(run_output(), "");
	assert_int_equal(run_status(run_spawn("--idle 300 -- sleep 1000")), 124);
}

RUN_TEST(exit_chord_after_the_programs_end_does_not_replace_its_status)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad);
	pid_t run = run_start(EXIT, "(trap \"echo left over\" TERM; echo trapped; "
				    "while :; do sleep 1000 & wait; done) & " AWAIT_CUE "exit 7");

	await(strstr(run_output(), "trapped"));
	give_cue();
	await(strstr(run_output(), "left over"));
	press_exit_chord(stick);
	assert_int_equal(run_status(run), 7);
}

RUN_TEST(no_plain_signal_passes_for_the_exit_chord)
{
	users_daemon_start("");

	pid_t run = run_start(EXIT, "");

	kill(run, SIGUSR1);
	assert_int_equal(run_status(run), 128 + SIGTERM);
}

RUN_TEST(exit_chord_sends_the_quit_keys_then_sigterm_then_sigkill)
{
	users_daemon_start("");
	write_profile("'Quit': 'KEY_LEFTALT+KEY_F4, KEY_Y'");

	struct gadget *stick = plug(pad);
	pid_t run =
		run_start(EXIT " --profile " PROFILE,
			  "setsid sh -c \"trap \\\"\\\" TERM; exec sleep 1000\" & "
			  "trap \"echo terminated\" TERM; echo trapped; while :; do wait; done");
	struct listener *keys = listen_to("game/keyboard"), *one = listen_to("game/pad1");

	await(strstr(run_output(), "trapped") && process_exists("sleep"));
	press_exit_chord(stick);
	assert_sent(keys, "KEY_LEFTALT=1 KEY_F4=1 KEY_F4=0 KEY_LEFTALT=0 KEY_Y=1 KEY_Y=0 ");
	assert_sent(one, "BTN_SELECT=1 BTN_SELECT=0 ");
	assert_int_equal(run_status(run), 123);
	assert_contains(run_output(), "terminated");
	assert_false(process_exists("sleep") || any_virtual_device_exists());
}

RUN_TEST(exit_chord_works_when_the_terminal_has_stopped_the_programs_group)
{
	static const char *const stoppers[] = { "stty -echo", "read line </dev/tty",
						"kill -TSTP 0" };

	users_daemon_start("");

	struct gadget *stick = plug(pad);

	for (size_t i = 0; i < LENGTH(stoppers); i++) {
		shell("echo '%s; sleep 1000' >" RIG_FOLDER "/stopper", stoppers[i]);

		pid_t login = login_spawn(IN_BACKGROUND USERS_TACTCTL " run " EXIT
								      " -- sh stopper; exit $?");

		await(process_is_stopped("sh"));
		await_grabs();
		press_exit_chord(stick);
		assert_int_equal(run_status(login), 123);
	}
}

RUN_TEST(terminal_gets_its_echo_back_after_a_kill_but_not_after_a_plain_exit)
{
	users_daemon_start("");
	write_script("crash", "stty -echo; kill -KILL $$");
	write_script("menu", USERS_TACTCTL " run -- sh crash; stty -a");
	run_status(login_spawn("stty echo; . ./menu; " USERS_TACTCTL
			       " run -- sh menu; " USERS_TACTCTL " run -- stty -echo; stty -a"));
	assert_int_equal(count_of(run_output(), " echo "), 2);
	assert_int_equal(count_of(run_output(), " -echo "), 1);
}

RUN_TEST(killed_run_leaves_no_device_process_key_or_typing)
{
	users_daemon_start("");

	struct gadget *keys = plug(keyboard);
	int mode = keyboard_mode();
	pid_t run = run_start("", "setsid sleep 1000 & kbd_mode -f -s; echo raw");
	struct listener *typed = listen_to("game/keyboard");

	await(strstr(run_output(), "raw\n"));
	assert_int_equal(keyboard_mode(), K_RAW);
	tap(keys, KEY_L);
	set(keys, KEY_LEFTSHIFT, 1);
	await(strstr(sent(typed), "KEY_LEFTSHIFT=1"));
	finish(run, SIGKILL);
	assert_nothing_is_left();
	set(keys, KEY_LEFTSHIFT, 0);
	await(node_is(keys, "grabbed", "false"));
	open_terminal(5); /* it was hung up when its session ended */
	assert_int_equal(keyboard_mode(), mode);
	tap(keys, KEY_A);
	assert_terminal_read(keys, 5, "a.");
}

static void try_to_leave(struct gadget *keys, struct listener *typed)
{
	tap_with(keys, KEY_LEFTALT, KEY_LEFT);
	press_hotkey(keys, KEY_F3);
	press_hotkey(keys, KEY_DELETE);
	set(keys, KEY_LEFTALT, 1);
	tap_with(keys, KEY_SYSRQ, KEY_B);
	set(keys, KEY_LEFTALT, 0);
	tap(keys, KEY_POWER);
	tap(keys, KEY_Z);
	await(strstr(sent(typed), "KEY_Z=0"));
	assert_contains(sent(typed), "KEY_LEFTALT=0 KEY_F3=1");
	assert_contains(sent(typed), "KEY_B=1");
	assert_null(strstr(sent(typed), "KEY_POWER"));
	assert_int_equal(front(), 5);
}

/* Were Ctrl+Alt+Delete or SysRq to get through, the guest would reboot. */
RUN_TEST(keys_are_only_keys_on_a_locked_kiosk)
{
	struct design design = keyboard;
	struct termios modes;

	design.controls = CONTROLS(KEY_POWER);
	users_daemon_start("locked = yes\nrepeat-delay = 50\n");
	shell("echo 1 >/proc/sys/kernel/sysrq");
	tcgetattr(terminals[5].fd, &modes);
	modes.c_lflag |= ISIG;
	tcsetattr(terminals[5].fd, TCSANOW, &modes);

	struct gadget *keys = plug(design);
	int mode = keyboard_mode();
	pid_t run = run_start("", "");
	struct listener *typed = listen_to("game/keyboard");

	tap_with(keys, KEY_LEFTCTRL, KEY_C);
	await(strstr(sent(typed), "KEY_C=0 KEY_LEFTCTRL=0 "));
	assert_contains(sent(typed), "KEY_LEFTCTRL=1 KEY_C=1 ");
	set(keys, KEY_Q, 1);
	await(count_of(sent(typed), "KEY_Q=2") >= 2);
	set(keys, KEY_Q, 0);
	await(strstr(sent(typed), "KEY_Q=0"));
	try_to_leave(keys, typed);
	assert_contains(sent(typed), "KEY_LEFTALT=1 KEY_LEFT=1 ");
	assert_string_equal(typed_on(5), "");
	await(keyboard_mode() == mode);
	assert_false(has_exited(run));
	finish(run, SIGTERM);
}

RUN_TEST(run_that_could_not_keep_keys_from_the_console_refuses_to_start)
{
	users_daemon_start("");
	assert_int_equal(run_status(run_spawn_with_no_terminal(false, "-- echo started")), 125);
	assert_contains(run_output(), "not on a virtual terminal");
	assert_contains(run_output(), "TTYPath=");
	assert_null(strstr(run_output(), "started"));
}

RUN_TEST(run_starts_with_an_ambient_capability)
{
	users_daemon_start("");
	assert_contains(shell("setsid -cw setpriv --reuid=kiosk --regid=kiosk --init-groups "
			      "--inh-caps +wake_alarm --ambient-caps +wake_alarm " USERS_TACTCTL
			      " run -- echo started </dev/tty5"),
			"started\n");
}

RUN_TEST(program_hears_nothing_and_holds_nothing_on_another_terminal)
{
	users_daemon_start(NO_REPEAT);

	struct gadget *keys = plug(keyboard), *stick = plug(pad);
	pid_t run = run_start("", "");
	struct listener *typed = listen_to("game/keyboard"), *one = listen_to("game/pad1");

	set(stick, ABS(ABS_Y), -32768);
	set(stick, BTN_SOUTH, 1);
	assert_sent(one, "ABS_Y=-32768 BTN_SOUTH=1 ");
	set(keys, KEY_LEFTCTRL, 1);
	set(keys, KEY_LEFTALT, 1);
	assert_sent(typed, "KEY_LEFTCTRL=1 KEY_LEFTALT=1 ");
	tap(keys, KEY_F3);
	set(keys, KEY_LEFTALT, 0);
	set(keys, KEY_LEFTCTRL, 0);
	await(front() == 3 && node_is(keys, "grabbed", "false"));
	assert_sent(one, "BTN_SOUTH=0 ABS_Y=0 ");
	await(strstr(sent(typed), "KEY_LEFTCTRL=0") && strstr(sent(typed), "KEY_LEFTALT=0"));
	assert_null(strstr(sent(typed), "KEY_F3"));
	typed->count = 0;
	tap(stick, BTN_EAST);
	tap(keys, KEY_P);
	assert_terminal_read(keys, 3, "p.");
	bring_to_front(5);
	await_grabs();
	tap(keys, KEY_A);
	assert_sent(typed, "KEY_A=1 KEY_A=0 ");
	assert_sent(one, "ABS_Y=-32768 ");
	finish(run, SIGTERM);
}

RUN_TEST(example_launcher_starts_an_unmodified_game_under_its_pin)
{
	users_daemon_start("");

	struct gadget *keys = plug(keyboard), *stick = plug(pad);
	pid_t launcher = spawn("PATH=" RIG_FOLDER ":$PATH exec " BUILD_DIR
			       "/tests/showcase/unseen-launcher --unmodified 'Game=" LISTER
			       " game' >>" RUN_OUTPUT " 2>&1");

	await(strstr(run_output(), "in the menu"));
	await_grabs();
	tap(keys, KEY_5);
	tap(keys, KEY_ENTER);
	await(strstr(run_output(), "game is ready"));

	struct listener *one = listen_to("game/pad1");

	tap(stick, BTN_EAST);
	assert_sent(one, "BTN_EAST=1 BTN_EAST=0 ");
	set(stick, BTN_SELECT, 1);
	set(stick, BTN_START, 1);
	await(count_of(run_output(), "in the menu") == 2);
	assert_nothing_is_left();
	finish(launcher, SIGTERM);
}

RUN_TEST(run_and_doctor_name_the_cure_for_uinput)
{
	users_daemon_start("");
	assert_contains(shell(AS_USER " " USERS_TACTCTL " doctor"), "may make virtual devices");
	assert_contains(shell(AS_USER " " USERS_TACTCTL " doctor"), "bubblewrap can hide");
	shell("chmod 600 /dev/uinput");

	int status = run_status(run_spawn("-- echo started"));

	assert_contains(shell(AS_USER " " USERS_TACTCTL " doctor; chmod 660 /dev/uinput"),
			"/dev/uinput: permission denied");
	assert_int_equal(status, 125);
	assert_contains(run_output(), "/dev/uinput: permission denied; install tact's 99z-");
	assert_null(strstr(run_output(), "started"));
}

RUN_TEST(doctor_under_run_finds_no_fault_in_what_is_hidden)
{
	users_daemon_start("");
	assert_int_equal(run_status(run_spawn("-- " USERS_TACTCTL " doctor")), 0);
	assert_contains(run_output(), "this is under \"tactctl run\"");
	assert_null(strstr(run_output(), "uinput"));
}
