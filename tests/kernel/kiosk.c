/*
 * A kiosk under systemd, set up by running the commands of docs/operator/ from the pages' own
 * text. The cases then try to leave it unlocked, deaf or dead.
 */
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/hid-pad.h"
#include "tests/kernel/manual.h"
#include "tests/support/usage.h"

#define GAME_OUTPUT RIG_FOLDER "/game-output"
#define CRASH_FLAG RIG_FOLDER "/crash"
#define CRASH_LOG RIG_FOLDER "/crashes"

static struct gadget *keys;

static int follow_the_page(void **state)
{
	install_as_the_manual_does(state);
	assert_runs("printf '%s\\n' '#!/bin/sh' "
		    "'[ ! -e " CRASH_FLAG " ] || { echo crash >>" CRASH_LOG "; exit 1; }' "
		    "'exec tactctl watch --json --text >>" GAME_OUTPUT " 2>&1' "
		    ">/usr/local/bin/my-game; chmod 755 /usr/local/bin/my-game");
	follow_page("operator/README.md", "## Start the daemon", "## Check it");
	follow_page("operator/recipes.md", "## Pin the seat", "## Programs that know");
	follow_page("operator/README.md", "## Check it", "## Look-up");
	keys = gadget_create(keyboard);
	return 0;
}

static int unplug_all(UNUSED void **state)
{
	gadgets_destroy();
	return 0;
}

static void assert_game_hears(void)
{
	size_t before = count_in(GAME_OUTPUT, "\"text\":\"a\"");

	await(strcmp(status_of("/seat"), "null") != 0 && node_is(keys, "grabbed", "true"));
	tap(keys, KEY_A);
	await(count_in(GAME_OUTPUT, "\"text\":\"a\"") > before);
}

/* Runs a command that ends the game or the daemon, and waits until a game has the seat again. */
static void assert_recovers_from(const char *command)
{
	size_t before = count_in(GAME_OUTPUT, "\"focused\":true");

	assert_runs(command);
	await(count_in(GAME_OUTPUT, "\"focused\":true") > before);
	/* Until its hand-over is confirmed, to kill the daemon would fail the unit. */
	await(strcmp(shell("systemctl is-active game"), "active\n") == 0);
	assert_game_hears();
}

static void try_to_leave(void)
{
	await(node_is(keys, "grabbed", "true"));
	tap_with(keys, KEY_LEFTALT, KEY_RIGHT);
	press_hotkey(keys, KEY_F2);
	press_hotkey(keys, KEY_BACKSPACE);
}

static void assert_locked_and_playing(void)
{
	try_to_leave();
	assert_game_hears();
	assert_string_equal(status_of("/console/vt"), "1");
}

TEST(kiosk_is_locked_and_starts_at_boot)
{
	assert_locked_and_playing();
	assert_string_equal(shell("systemctl is-enabled tactd game game-pin game-rescue"),
			    "enabled\nenabled\nenabled\nenabled\n");
}

TEST(pads_lights_work_under_the_unit_with_the_installed_rule)
{
	struct hid_pad *hid = hid_pad_create(DUALSENSE, 1, BUS_USB);

	await(strcmp(hid_pad_read(hid, "leds/*indicator/multi_intensity"), "0 0 64") == 0);
	hid_pad_destroy(hid);
}

TEST(doctor_as_the_games_user_has_only_a_note)
{
	const char *output = shell("runuser -u kiosk -- tactctl doctor");

	assert_int_equal(shell_status, 0);
	assert_contains(output, "note  control");
	assert_null(strstr(output, "tact-control"));
}

TEST(game_that_crashes_at_once_leaves_it_locked_and_comes_back)
{
	assert_runs("touch " CRASH_FLAG "; systemctl kill -s KILL game");
	for (size_t crashes = 1; crashes <= 7; crashes++)
		await(count_in(CRASH_LOG, "crash") >= crashes);
	try_to_leave();
	shell("systemctl start getty@tty1 autovt@tty1");
	assert_recovers_from("rm " CRASH_FLAG);
	assert_locked_and_playing();
}

TEST(game_hears_after_any_part_is_killed)
{
	assert_recovers_from("systemctl kill -s KILL game");
	assert_recovers_from("systemctl kill -s KILL tactd");
	assert_recovers_from("systemctl kill -s KILL game-pin tactd");
	await(strstr(status_of("/clients"), "\"pins\": true"));
	assert_locked_and_playing();
	assert_recovers_from("systemctl kill -s KILL tactd");
}

/* The new daemon knows of no hand-over, so a pin that came first would shut the game out. */
TEST(pin_that_starts_during_play_never_takes_the_seat_from_the_game)
{
	assert_recovers_from("systemctl stop game-pin; systemctl kill -s KILL tactd");

	size_t gains = count_in(GAME_OUTPUT, "\"focused\":true");

	assert_runs("systemctl start game-pin");
	await(strstr(status_of("/clients"), "\"pins\": true"));
	assert_game_hears();
	assert_int_equal(count_in(GAME_OUTPUT, "\"focused\":true"), gains);
}

TEST(another_program_cannot_take_the_pinned_seat)
{
	pid_t thief = spawn("exec setpriv --reuid=kiosk --regid=tact --clear-groups "
			    "tactctl watch >" RIG_FOLDER "/thief 2>&1");

	await(count_in(RIG_FOLDER "/thief", "pinned") ||
	      count_in(RIG_FOLDER "/thief", "focus gained") || has_exited(thief));
	assert_contains(read_text(RIG_FOLDER "/thief"), "a launcher has pinned the seat");
	assert_game_hears();
	finish(thief, SIGTERM);
}

TEST(terminal_switched_while_the_daemon_restarts_comes_back)
{
	assert_recovers_from("chvt 2; systemctl kill -s KILL tactd");
	assert_locked_and_playing();
}

TEST(service_chord_lets_the_operator_in_and_going_back_locks_it)
{
	tap_with(keys, KEY_F1, KEY_F12);
	await(strstr(status_of("/problems"), "service chord"));
	press_hotkey(keys, KEY_F2);
	await(strcmp(status_of("/console/vt"), "2") == 0 && node_is(keys, "grabbed", "false"));
	press_hotkey(keys, KEY_F1);
	await(!strstr(status_of("/problems"), "service chord"));
	assert_locked_and_playing();
}

TEST(rescue_chord_restarts_a_stopped_game)
{
	await(strstr(status_of("/clients"), "\"reserved_chords\": 1"));
	assert_runs("systemctl kill -s STOP game");
	await(strstr(shell("tactctl doctor"), "has the seat but is stopped"));

	size_t before = count_in(GAME_OUTPUT, "\"focused\":true");

	set(keys, KEY_F2, 1);
	set(keys, KEY_F11, 1);
	await(count_in(GAME_OUTPUT, "\"focused\":true") > before);
	set(keys, KEY_F11, 0);
	set(keys, KEY_F2, 0);
	assert_game_hears();
}

TEST(unreadable_settings_leave_it_locked_and_doctor_says_so)
{
	assert_recovers_from("chmod 600 /etc/tact/tactd.ini; systemctl restart tactd");
	assert_locked_and_playing();
	assert_contains(shell("runuser -u kiosk -- tactctl doctor"), "tactd.ini");
	assert_int_equal(shell_status, 1);
	assert_runs("chmod 644 /etc/tact/tactd.ini; systemctl reload tactd");
}

/* The stand-in for the editor takes a second, in which the game tries to reconnect many times. */
TEST(players_file_can_be_edited_by_the_steps_on_its_page)
{
	size_t before = count_in(GAME_OUTPUT, "\"focused\":true");
	struct gadget *stick = plug(in_port(pad, "usb-1"));

	await(count_in("/var/lib/tact/players.json", "usb-1"));
	assert_runs("printf '%s\\n' '#!/bin/sh' 'sleep 1' "
		    "'sed -i -E \"s/(player.: *)1/\\\\17/\" \"$1\"' "
		    ">/usr/local/bin/editor; chmod 755 /usr/local/bin/editor");
	follow_page("operator/players.md", "# ", "no such heading");
	await(node_is(stick, "player", "7"));
	await(count_in(GAME_OUTPUT, "\"focused\":true") > before);
	assert_locked_and_playing();
}

static const char *output_until_ready(const char *arguments)
{
	unlink(RIG_FOLDER "/launcher");

	pid_t pid = spawn("exec tactctl %s >" RIG_FOLDER "/launcher 2>&1", arguments);

	await(count_in(RIG_FOLDER "/launcher", "ready\n"));
	finish(pid, SIGTERM);
	return read_text(RIG_FOLDER "/launcher");
}

/* Last, since the pretended session stays. */
TEST(reserve_and_idle_warn_under_a_desktop)
{
	assert_null(strstr(output_until_ready("reserve KEY_5"), "warning"));
	pretend_x11_is_in_front();
	assert_runs("systemctl restart tactd");
	assert_contains(output_until_ready("reserve KEY_5"), "KEY_5 cannot be heard: a desktop");
	assert_null(strstr(output_until_ready("reserve PAD_BACK"), "cannot be heard"));
	assert_contains(output_until_ready("idle 1000"), "will not count as activity: a desktop");
	assert_contains(output_until_ready("idle --swallow 1000"), "nothing can be swallowed");
}

AROUND_ALL_TESTS(follow_the_page, unplug_all)
