/* What the terminal behind a game sees, and switching away from it. */
#include <fcntl.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/terminal.h"

#define AS_NOBODY "setpriv --reuid=65534 --regid=65534 --groups=input"

#define CONSOLE_TEST(name) TEST_WITH(name, terminals_set_up, terminals_tear_down)

CONSOLE_TEST(terminal_reads_nothing_of_a_game_then_or_later)
{
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *keys = plug(keyboard);

	tap(keys, KEY_L);
	tap(keys, KEY_S);
	tap(keys, KEY_ENTER);
	settle();
	assert_int_equal(count_records(game, TACT_RECORD_KEY, 0, TACT_PHASE_PRESS), 3);
	game_stop(game);
	await(node_is(keys, "grabbed", "false"));
	assert_terminal_read(keys, 5, ".");
}

CONSOLE_TEST(key_that_quit_the_game_does_not_repeat_into_the_terminal)
{
	daemon_start("");

	struct game *game = game_start("KEY_Q", 0);
	struct gadget *keys = plug(keyboard), *pointer = plug(mouse);

	set(keys, KEY_Q, 1);
	await(heard(game, "KEY_Q").held);
	game_stop(game);
	await(node_is(pointer, "grabbed", "false"));
	set(keys, KEY_Q, 2);
	set(keys, KEY_Q, 0);
	await(node_is(keys, "grabbed", "false"));
	assert_terminal_read(keys, 5, ".");
}

CONSOLE_TEST(stuck_key_does_not_keep_the_keyboard_from_the_terminal)
{
	daemon_start("");

	struct game *game = game_start("KEY_A", 0);
	struct gadget *keys = plug(keyboard);

	set(keys, KEY_A, 1);
	await(heard(game, "KEY_A").held);
	game_stop(game);
	await(node_is(keys, "grabbed", "false"));
}

CONSOLE_TEST(console_works_after_a_killed_game_and_a_killed_daemon)
{
	int mode = keyboard_mode();

	daemon_start("");

	struct gadget *keys = plug(keyboard);

	for (int kill_daemon = 0; kill_daemon <= 1; kill_daemon++) {
		pid_t game = spawn("exec " TACTCTL " watch >/dev/null 2>&1");

		await(node_is(keys, "grabbed", "true"));
		assert_int_equal(keyboard_mode(), mode);
		if (kill_daemon) {
			daemon_stop(SIGKILL);
		} else {
			finish(game, SIGKILL);
			await(node_is(keys, "grabbed", "false"));
		}
		tap(keys, KEY_A);
		tap(keys, KEY_ENTER);
		assert_terminal_read(keys, 5, "a\r.");
		assert_int_equal(keyboard_mode(), mode);
	}
}

static void assert_switch_works(const char *before)
{
	daemon_start_under(before, "");

	struct game *game = game_start("KEY_A; KEY_LEFTCTRL", 0);
	struct gadget *keys = plug(keyboard);

	press_hotkey(keys, KEY_F3);
	await(front() == 3 && node_is(keys, "grabbed", "false"));
	tap(keys, KEY_A);
	assert_terminal_read(keys, 3, "a.");
	await(tact_status(game->tact) == TACT_STATUS_OTHER_VT);

	press_hotkey(keys, KEY_F5);
	await(games_have_seat() && node_is(keys, "grabbed", "true"));
	tap(keys, KEY_B);
	settle();
	assert_string_equal(game->text, "b");
	assert_edges(heard(game, "KEY_A"), 0, 0, 0);
	assert_false(heard(game, "KEY_LEFTCTRL").held);
	game_stop(game);
	await(node_is(keys, "grabbed", "false"));
	tap(keys, KEY_C);
	assert_terminal_read(keys, 5, "c.");
}

CONSOLE_TEST(hotkey_switches_terminals_and_the_game_hears_none_of_the_other)
{
	assert_switch_works("");
}

CONSOLE_TEST(hotkey_switches_terminals_for_a_daemon_with_no_privilege)
{
	assert_switch_works(AS_NOBODY);
}

static void assert_switch_fails(const char *before, uint32_t key, const char *reason)
{
	daemon_start_under(before, "");

	struct game *game = game_start("", 0);
	struct gadget *keys = plug(keyboard);

	press_hotkey(keys, key);
	await(strstr(daemon_log(), "cannot switch"));
	await(strstr(daemon_log(), reason));
	assert_int_equal(front(), 5);
	assert_string_equal(node_status(keys, "grabbed"), "true");
	tap(keys, KEY_A);
	await(strcmp(game->text, "a") == 0);
}

CONSOLE_TEST(log_says_that_the_daemon_may_not_switch_to_an_unopened_terminal)
{
	assert_switch_fails(AS_NOBODY, KEY_F9, "VT 9: tactd may not (/dev/tty0: Permission denied");
}

CONSOLE_TEST(log_says_that_the_program_in_front_keeps_its_terminal)
{
	assert_int_equal(ioctl(terminals[5].fd, KDSETMODE, KD_GRAPHICS), 0);
	assert_switch_fails("", KEY_F3, "VT 3: the program on VT 5 does not let go of it");
}

CONSOLE_TEST(game_started_on_a_terminal_waits_for_it)
{
	daemon_start("");

	struct gadget *keys = plug(keyboard);

	spawn("exec setsid -c " TACTCTL " watch --json </dev/tty3 >" RIG_FOLDER "/watch");
	await(strstr(status_of("/clients"), "watch"));
	assert_terminal_read(keys, 5, ".");
	bring_to_front(3);
	await(node_is(keys, "grabbed", "true"));
}

CONSOLE_TEST(emergency_chord_frees_the_keyboard_unless_locked)
{
	daemon_start("locked = yes");

	struct game *game = game_start("", 0);
	struct gadget *keys = plug(keyboard);

	press_hotkey(keys, KEY_F3);
	press_hotkey(keys, KEY_BACKSPACE);
	tap(keys, KEY_A);
	await(strcmp(game->text, "a") == 0);
	daemon_reload("");
	assert_int_equal(front(), 5);

	press_hotkey(keys, KEY_BACKSPACE);
	await(tact_status(game->tact) == TACT_STATUS_EMERGENCY &&
	      node_is(keys, "grabbed", "false"));
	assert_terminal_read(keys, 5, ".");
	tact_request_seat(game->tact, NULL);
	await(node_is(keys, "grabbed", "true"));
}

static bool saw_release(int reader)
{
	for (struct input_event event; read(reader, &event, sizeof(event)) > 0;)
		if (event.type == EV_KEY && event.value == 0)
			return true;
	return false;
}

CONSOLE_TEST(grab_waits_for_the_enter_that_started_the_game)
{
	daemon_start("");

	struct game *game = game_start("KEY_ENTER", TACT_NO_SEAT);
	struct gadget *keys = plug(keyboard), *pointer = plug(mouse);
	int reader = open(keys->node, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	set(keys, KEY_ENTER, 1);
	settle();
	tact_request_seat(game->tact, NULL);
	await(node_is(pointer, "grabbed", "true"));
	set(keys, KEY_ENTER, 0);
	await(node_is(keys, "grabbed", "true"));
	assert_true(saw_release(reader));
	tap(keys, KEY_ENTER);
	settle();
	assert_edges(heard(game, "KEY_ENTER"), 1, 1, 0);
	assert_false(saw_release(reader));
	close(reader);
}

CONSOLE_TEST(grab_gives_up_on_a_stuck_key_and_leaves_no_modifier_down)
{
	daemon_start("");

	struct gadget *keys = plug(keyboard);

	set(keys, KEY_LEFTSHIFT, 1);

	struct game *game = game_start("", 0);

	await(node_is(keys, "grabbed", "true"));
	set(keys, KEY_LEFTSHIFT, 0);
	settle();
	game_stop(game);
	await(node_is(keys, "grabbed", "false"));
	tap(keys, KEY_A);
	assert_terminal_read(keys, 5, "a.");
}

CONSOLE_TEST(node_without_permission_is_named_and_recovers)
{
	struct gadget *keys = gadget_create(keyboard);

	shell("udevadm settle; chmod 600 %s", keys->node);
	daemon_start_under(AS_NOBODY, "");

	struct game *game = game_start("KEY_ESC", 0);

	await(strstr(game->warnings, keys->node));
	assert_contains(game->warnings, "permission denied; add this user to the group \"input\"");
	await(strstr(daemon_log(), "(Keyboard): permission denied"));
	assert_contains(shell(TACTCTL " doctor"), "group \"input\"");
	assert_int_equal(shell_status, 1);
	tap(keys, KEY_ESC);
	assert_terminal_read(keys, 5, "\033.");

	shell("chmod 660 %s; udevadm trigger --action=change %s", keys->node, keys->node);
	tap(await_gadget(keys), KEY_ESC);
	settle();
	assert_edges(heard(game, "KEY_ESC"), 1, 1, 0);
	assert_string_equal(node_status(keys, "problem"), "null");
}

CONSOLE_TEST(encoder_under_x11_gives_its_buttons_and_none_of_its_keys)
{
	struct design encoder = joystick;

	encoder.all_keys = true;
	pretend_x11_is_in_front();
	daemon_start("");

	struct game *game = game_start("BTN_TRIGGER", 0);
	struct gadget *gadget = gadget_create(encoder);

	await(node_is(gadget, "reader", "libevdev"));
	tap(gadget, KEY_A);
	tap(gadget, BTN_TRIGGER);
	await(heard(game, "BTN_TRIGGER").releases == 1);
	assert_int_equal(count_records(game, TACT_RECORD_KEY, 0, 0), 0);
	assert_terminal_read(gadget, 5, "a.");
}

CONSOLE_TEST(kiosk_that_is_locked_always_keeps_its_terminal_without_a_game)
{
	daemon_start(
		"locked = always\nservice-chord = KEY_F1+KEY_F12\n[device]\nport = till\ntext-only = yes");

	struct gadget *keys = gadget_create(keyboard),
		      *scanner = gadget_create(in_port(keyboard, "till"));

	await(node_is(keys, "grabbed", "true") && node_is(scanner, "grabbed", "true"));
	game_stop(game_start("", 0));
	await(strcmp(status_of("/seat"), "null") == 0);
	tap_with(keys, KEY_LEFTALT, KEY_RIGHT);
	press_hotkey(keys, KEY_F3);
	press_hotkey(keys, KEY_BACKSPACE);
	tap(keys, KEY_A);
	tap_with(scanner, KEY_F1, KEY_F12);
	assert_string_equal(status_of("/locked"), "true");
	assert_int_equal(front(), 5);
	assert_null(strstr(shell(TACTCTL " doctor"), "another program has grabbed it"));

	tap_with(keys, KEY_F12, KEY_F1);
	await(node_is(keys, "grabbed", "false"));
	assert_terminal_read(keys, 5, ".");
	assert_contains(shell(TACTCTL " doctor"), "service chord has unlocked");
	press_hotkey(keys, KEY_F3);
	await(strcmp(status_of("/console/vt"), "3") == 0);
	assert_terminal_read(keys, 3, ".");
	/* The kernel forgets a switch asked for while it finishes another, and this waits for that. */
	assert_int_equal(front(), 3);
	press_hotkey(keys, KEY_F5);
	await(front() == 5);
	await(node_is(keys, "grabbed", "true"));
}
