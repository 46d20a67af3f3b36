/* A cabinet under BusyBox's init, set up by running docs/operator/no-systemd.md from its own text. */
#include <signal.h>
#include <sys/wait.h>

#include "common/file.h"
#include "tests/kernel/manual.h"
#include "tests/kernel/restart-rig.h"

#define SCRIPT "/etc/init.d/S50tactd"
#define KEEPER_FILE "/run/tact/seat0.keeper"
#define DAEMON "/usr/local/bin/tactd"
#define SYSTEM_LOG "/var/log/messages"
#define GAME_OUTPUT RIG_FOLDER "/game-output"
#define GAME_PID RIG_FOLDER "/game-pid"

static struct gadget *keys, *door;

static void write_file(const char *path, const char *text, mode_t mode)
{
	assert_int_equal(file_write_atomic(path, text, strlen(text), mode), 0);
}

static int follow_the_page(void **state)
{
	struct design encoder = keyboard;

	install_as_the_manual_does(state);
	write_file("/usr/local/bin/my-game",
		   "#!/bin/sh\necho $$ >" GAME_PID "\n"
		   "exec /usr/local/bin/tactctl watch --json --text >>" GAME_OUTPUT " 2>&1\n",
		   0755);
	keys = gadget_create(keyboard);
	encoder.vendor = 0xd209;
	encoder.product = 0x0301;
	door = gadget_create(encoder);
	follow_page("operator/no-systemd.md", "## Install", "## Day to day");
	open_terminal(5);
	return 0;
}

static int unplug_all(UNUSED void **state)
{
	if (getenv("TACT_KERNEL_VERBOSE"))
		fputs(read_text(SYSTEM_LOG), stderr);
	games_stop();
	gadgets_destroy();
	return 0;
}

static void assert_locked_and_playing(void)
{
	size_t before = count_in(GAME_OUTPUT, "\"text\":\"a\"");

	await(strcmp(status_of("/seat"), "null") != 0 && node_is(keys, "grabbed", "true"));
	tap_with(keys, KEY_LEFTALT, KEY_RIGHT);
	press_hotkey(keys, KEY_F2);
	press_hotkey(keys, KEY_BACKSPACE);
	tap(keys, KEY_A);
	await(count_in(GAME_OUTPUT, "\"text\":\"a\"") > before);
	assert_int_equal(front(), 1);
}

static void forget_console_text(void)
{
	typed_on(5);
	terminals[5].text[0] = '\0';
}

TEST(first_process_is_busybox)
{
	assert_string_equal(shell("readlink /proc/1/exe"), "/busybox/busybox\n");
}

TEST(cabinet_is_locked_and_its_game_is_not_root)
{
	assert_locked_and_playing();
	assert_string_equal(shell("stat -c %%U /proc/$(cat " GAME_PID ")"), "kiosk\n");
}

TEST(coin_is_metered_and_saved_and_the_log_reaches_syslog)
{
	await_gadget(door);
	tap(door, KEY_5);
	await(strcmp(status_of("/meters/0/total"), "1") == 0);
	await(count_in("/var/lib/tact/meters.json", "coin"));
	await(count_in(SYSTEM_LOG, "listening on"));
	unplug(door);
}

TEST(game_and_daemon_come_back_when_killed)
{
	size_t gains = count_in(GAME_OUTPUT, "\"focused\":true");
	pid_t daemon = pid_in_keeper_file(KEEPER_FILE);

	assert_runs("kill -KILL $(cat " GAME_PID ")");
	await(count_in(GAME_OUTPUT, "\"focused\":true") > gains);
	assert_int_equal(kill(daemon, SIGKILL), 0);
	await(pid_in_keeper_file(KEEPER_FILE) != daemon);
	assert_locked_and_playing();
}

TEST(service_chord_lets_the_operator_in_and_going_back_locks_it)
{
	tap_with(keys, KEY_F1, KEY_F12);
	await(strstr(status_of("/problems"), "service chord"));
	press_hotkey(keys, KEY_F5);
	await(front() == 5 && node_is(keys, "grabbed", "false"));
	press_hotkey(keys, KEY_F1);
	await(!strstr(status_of("/problems"), "service chord"));
	assert_locked_and_playing();
}

/* From here on terminal 5 is in front, so the page's game does not have the seat. */
TEST(reload_applies_good_settings_and_refuses_bad_ones)
{
	bring_to_front(5);
	write_file("/etc/tact/tactd.ini", "no-such-key = 1\n", 0644);
	assert_contains(shell(SCRIPT " reload"), "no-such-key");
	assert_int_not_equal(shell_status, 0);
	write_file("/etc/tact/tactd.ini", RESTART_SETTINGS, 0644);
	assert_runs(SCRIPT " reload");
	door = plug(in_port(keyboard, "door"));
	tap(door, KEY_5);
	await(strcmp(status_of("/meters/0/total"), "2") == 0);
	unplug(door);
}

TEST(restarts_by_the_script_and_kills_lose_and_leak_nothing)
{
	forget_console_text();
	assert_restarts_lose_and_leak_nothing(KEEPER_FILE, SCRIPT " restart");
}

TEST(restart_replaces_a_daemon_that_hangs)
{
	pid_t daemon = pid_in_keeper_file(KEEPER_FILE);

	assert_int_equal(kill(daemon, SIGSTOP), 0);
	shell(SCRIPT " restart");
	await(pid_in_keeper_file(KEEPER_FILE) != daemon);
	assert_int_equal(kill(daemon, 0), -1);
}

static void assert_stops_and_starts(const char *script)
{
	pid_t daemon = pid_in_keeper_file(KEEPER_FILE);

	assert_string_equal(shell("%s start && %s status", script, script), "tactd is started\n");
	assert_int_equal(pid_in_keeper_file(KEEPER_FILE), daemon);
	assert_string_equal(shell("%s stop && %s status", script, script), "tactd is stopped\n");
	assert_int_equal(shell_status, 3);
	assert_int_equal(kill(daemon, 0), -1);
	assert_terminal_read(keys, 5, ".");
	assert_string_equal(shell("%s start && %s status", script, script), "tactd is started\n");
	await(node_is(keys, "grabbed", "true"));
}

TEST(script_stops_and_starts_with_busyboxs_tools)
{
	assert_stops_and_starts(SCRIPT);
}

TEST(script_stops_starts_and_restarts_with_debians_tools)
{
#define WITH_DEBIANS_TOOLS "PATH=/usr/sbin:/usr/bin /usr/bin/dash " SCRIPT
	assert_stops_and_starts(WITH_DEBIANS_TOOLS);

	pid_t daemon = pid_in_keeper_file(KEEPER_FILE);

	assert_runs(WITH_DEBIANS_TOOLS " restart");
	assert_int_not_equal(pid_in_keeper_file(KEEPER_FILE), daemon);
}

/* Returns the restart, which is still waiting for a daemon. */
static pid_t assert_console_gets_keys_after(const char *damage)
{
	await(games_have_seat() && node_is(keys, "grabbed", "true"));
	forget_console_text();
	assert_runs(damage);

	pid_t restart = spawn("exec " SCRIPT " restart 2>" RIG_FOLDER "/restart");

	await_console(keys);
	return restart;
}

TEST(broken_binary_or_bad_option_gives_the_console_its_keyboard_unless_always_locked)
{
	assert_runs("echo 'TACTD_OPTIONS=\"--locked yes\"' >/etc/default/tactd; " SCRIPT
		    " restart");
	game_start("", 0);

	pid_t restart = assert_console_gets_keys_after("mv " DAEMON " " DAEMON
						       ".good && head -c 4096 " DAEMON
						       ".good >" DAEMON " && chmod 755 " DAEMON);

	assert_runs("mv " DAEMON ".good " DAEMON);
	finish(restart, 0);
	restart = assert_console_gets_keys_after(
		"echo TACTD_OPTIONS=--no-such-option >/etc/default/tactd");
	assert_int_equal(finish(restart, 0), W_EXITCODE(1, 0));
	assert_contains(read_text(RIG_FOLDER "/restart"), "tactd has not come up");
	assert_runs("grep -q no-such-option " SYSTEM_LOG " && rm /etc/default/tactd");
	await(games_have_seat() && node_is(keys, "grabbed", "true"));
}

AROUND_ALL_TESTS(follow_the_page, unplug_all)
