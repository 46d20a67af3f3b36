/* Devices that stay open and grabbed while tactd-keeper starts the daemon again. */
#include <signal.h>
#include <unistd.h>

#include "common/file.h"
#include "tests/kernel/restart-rig.h"
#include "tests/kernel/run-rig.h"

#define KEEPER RIG_FOLDER "/tactd-keeper"
#define KEEPER_FILE RIG_FOLDER "/seat0.keeper"

/* The keeper runs this before each start, so a test can keep the daemon away. */
#define GATE RIG_FOLDER "/gate"

#define RESTART_TEST(name) TEST_WITH(name, terminals_set_up, terminals_tear_down)

static void set_gate(const char *script)
{
	assert_int_equal(file_write_atomic(GATE, script, strlen(script), 0644), 0);
}

static void open_gate(void)
{
	set_gate("exec \"$@\"\n");
}

static void start_kept(const char *user, const char *settings)
{
	char before[256];

	shell("install -m755 '%s/init/tactd-keeper' " KEEPER, BUILD_DIR);
	open_gate();
	snprintf(before, sizeof(before), "%s " KEEPER " /bin/sh " GATE, user);
	daemon_start_under(before, settings);
	await(pid_in_keeper_file(KEEPER_FILE));
}

/* Kills the daemon, and lets no other start until bring_daemon_back(). */
static pid_t take_daemon_away(void)
{
	pid_t daemon = pid_in_keeper_file(KEEPER_FILE);

	set_gate("while grep -q '^while' " GATE "; do sleep 0.02; done; exec \"$@\"\n");
	assert_int_equal(kill(daemon, SIGKILL), 0);
	await(kill(daemon, 0) < 0);
	games_forget_daemon();
	return daemon;
}

static void bring_daemon_back(pid_t old)
{
	open_gate();
	await(pid_in_keeper_file(KEEPER_FILE) != old && games_are_connected());
	settle();
}

static void await_waiting_daemon(void)
{
	open_gate();
	status_of("/problems");
}

RESTART_TEST(restarts_and_kills_under_the_keeper_lose_and_leak_nothing)
{
	char restart[32];

	start_kept("", RESTART_SETTINGS);
	snprintf(restart, sizeof(restart), "kill -USR1 %d", daemon_pid);
	assert_restarts_lose_and_leak_nothing(KEEPER_FILE, restart);
}

RESTART_TEST(every_kind_of_device_is_heard_afterwards_in_order_and_at_its_true_times)
{
	start_kept("", "");

	struct game *game = game_start("PAD_SOUTH; PAD_DPAD_LEFT; BTN_RIGHT; REL_X", 0);
	struct gadget *keys = plug(keyboard), *stick = plug(pad), *pointer = plug(mouse),
		      *panel = plug(multitouch);

	tact_set_viewport(game->tact, 4096, 4096);
	touch(panel, 0, 1000, 500);
	touch(panel, 0, -1, 0);
	settle();
	game->record_count = 0;

	pid_t old = take_daemon_away();
	uint64_t before_us = clock_now_us();

	tap_with(keys, KEY_LEFTSHIFT, KEY_A);
	tap(stick, BTN_SOUTH);
	set(stick, ABS(ABS_HAT0X), -1);
	set(stick, ABS(ABS_HAT0X), 0);
	set(pointer, REL(REL_X), 7);
	tap(pointer, BTN_RIGHT);
	touch(panel, 0, 1000, 700); /* the kernel leaves out the X, which has not changed */
	touch(panel, 0, -1, 0);
	touch(panel, 0, 3000, 900);
	touch(panel, 0, -1, 0);
	tap(keys, KEY_B);

	uint64_t after_us = clock_now_us();

	bring_daemon_back(old);
	assert_string_equal(game->text, "Ab");
	assert_edges(heard(game, "PAD_SOUTH"), 1, 1, 0);
	assert_edges(heard(game, "PAD_DPAD_LEFT"), 1, 1, 0);
	assert_edges(heard(game, "BTN_RIGHT"), 1, 1, 0);
	assert_int_equal(heard(game, "REL_X").sum, 7);
	assert_int_equal(count_records(game, TACT_RECORD_TOUCH, 0, TACT_PHASE_RELEASE), 2);
	assert_string_equal(node_status(panel, "reader"), "libinput");
	assert_string_equal(node_status(pointer, "reader"), "libinput");

	struct tact_record first_touch = { 0 };

	for (size_t i = 0; i < game->record_count; i++) {
		assert_in_range(game->records[i].time_us, before_us, after_us);
		before_us = game->records[i].time_us;
		if (!first_touch.type && game->records[i].type == TACT_RECORD_TOUCH)
			first_touch = game->records[i];
	}
	assert_at(&first_touch, 1000, 700);
	assert_int_equal(last_record(game, TACT_RECORD_KEY, 0)->control, KEY_B);
	assert_false(game->overflowed);
	tap(pointer, BTN_RIGHT);
	await(heard(game, "BTN_RIGHT").releases == 2);
	assert_string_equal(typed_on(5), "");
}

RESTART_TEST(daemon_that_hangs_is_replaced_and_its_devices_lose_nothing)
{
	struct design its_keys = keyboard;

	its_keys.vendor = pad.vendor;
	its_keys.product = pad.product;
	start_kept("", "");

	struct game *game = game_start("KEY_5; PAD_SOUTH", 0);
	struct gadget *keys = plug(in_port(its_keys, "usb-1/input0"));
	struct gadget *stick = plug(in_port(pad, "usb-1/input1"));
	pid_t hung = pid_in_keeper_file(KEEPER_FILE);

	await(node_is(keys, "part_of", stick->node) && node_is(keys, "grabbed", "true"));
	settle();
	kill(hung, SIGSTOP);
	tap(keys, KEY_5);
	tap(stick, BTN_SOUTH);
	await(heard(game, "KEY_5").releases == 1 && heard(game, "PAD_SOUTH").releases == 1);
	assert_true(kill(hung, 0) < 0);
}

RESTART_TEST(daemon_that_is_ending_reads_nothing_more)
{
	start_kept("", "");

	struct game *game = game_start("REL_X", 0);
	struct gadget *pointer = NULL;
	int sent = 0;

	/* libinput reads all of its devices whenever one is removed, and this one is the last. */
	plug(keyboard);
	pointer = plug(mouse);
	for (int round = 0; round < 3; round++) {
		pid_t old = pid_in_keeper_file(KEEPER_FILE);

		kill(old, SIGTERM);
		for (int i = 0; i < 30; i++, sent++) {
			set(pointer, REL(REL_X), 1);
			pause_ms(2);
		}
		bring_daemon_back(old);
		await(games_have_seat());
		settle();
		assert_int_equal(heard(game, "REL_X").sum, sent);
	}
}

RESTART_TEST(key_or_finger_that_stays_down_makes_no_click_and_no_second_press)
{
	start_kept("", NO_REPEAT);

	struct game *game = game_start("KEY_W; PAD_SOUTH; BTN_LEFT", 0);
	struct gadget *keys = plug(keyboard), *stick = plug(pad);
	struct gadget *panels[] = { plug(multitouch), plug(single_touch) };

	set(keys, KEY_W, 1);
	set(keys, KEY_LEFTSHIFT, 1);
	set(stick, BTN_SOUTH, 1);
	for (size_t i = 0; i < LENGTH(panels); i++)
		touch(panels[i], 0, 1000, 500);
	settle();

	pid_t old = take_daemon_away();

	tap(keys, KEY_A);
	set(panels[0], ABS(ABS_MT_POSITION_X), 1100);
	bring_daemon_back(old);
	assert_true(heard(game, "KEY_W").held && heard(game, "PAD_SOUTH").held);
	set(keys, KEY_W, 0);
	set(stick, BTN_SOUTH, 0);
	for (size_t i = 0; i < LENGTH(panels); i++) {
		put(panels[i], ABS(ABS_X), 1200);
		set(panels[i], ABS(ABS_MT_POSITION_X), 1200);
		touch(panels[i], 0, -1, 0);
	}
	settle();
	assert_string_equal(game->text, "wA");
	assert_edges(heard(game, "KEY_W"), 1, 1, 1);
	assert_edges(heard(game, "PAD_SOUTH"), 1, 1, 1);
	assert_edges(heard(game, "BTN_LEFT"), 1, 1, 1);
	assert_int_equal(count_records(game, TACT_RECORD_TOUCH, 0, TACT_PHASE_PRESS), 2);
	assert_int_equal(count_records(game, TACT_RECORD_TOUCH, 0, TACT_PHASE_RELEASE), 0);
	for (size_t i = 0; i < LENGTH(panels); i++) {
		touch(panels[i], 0, 2000, 500);
		touch(panels[i], 0, -1, 0);
		settle();
	}
	assert_edges(heard(game, "BTN_LEFT"), 3, 3, 1);
}

RESTART_TEST(backlog_waits_for_a_busy_game_beyond_the_kernels_buffer_and_through_another_kill)
{
	start_kept("", RESTART_SETTINGS);

	struct game *game = game_start("KEY_5", 0);
	struct gadget *door = plug(in_port(keyboard, "door"));
	pid_t old = take_daemon_away();

	game->frozen = true;
	await_waiting_daemon();
	for (int i = 0; i < 40; i++) {
		tap(door, KEY_5);
		status_of("/problems"); /* which paces the coins by the daemon's own speed */
	}
	shell("pkill -KILL -x -P %d tactd", daemon_pid);
	tap(door, KEY_5);
	game->frozen = false;
	bring_daemon_back(old);
	assert_edges(heard(game, "KEY_5"), 41, 41, 0);
	assert_string_equal(status_of("/meters/0/total"), "41");
	assert_false(game->overflowed);
}

RESTART_TEST(overflow_during_a_restart_shows_in_frames_and_meters_and_drops_the_scan)
{
	start_kept("", "repeat-rate = 0\n[device]\nport = door\nmeter = coin:KEY_5\n"
		       "[device]\nport = till\nscanner = yes\nscan-pause = 500\n");

	struct game *game = game_start("KEY_5", 0);
	struct gadget *door = plug(in_port(keyboard, "door")),
		      *scanner = plug(in_port(keyboard, "till"));

	tact_capture(game->tact, TACT_CAPTURE_SCANS);
	settle();

	pid_t old = take_daemon_away();

	for (int i = 0; i < 70; i++) {
		tap(door, KEY_5);
		tap(scanner, KEY_X);
	}
	tap(scanner, KEY_ENTER);
	bring_daemon_back(old);
	assert_true(game->overflowed);
	assert_false(heard(game, "KEY_5").held);
	assert_string_equal(status_of("/meters/0/overflows"), "1");
	assert_int_equal(strtoul(status_of("/meters/0/total"), NULL, 10),
			 heard(game, "KEY_5").presses);
	assert_contains(shell(TACTCTL " status"), "(the kernel may have dropped some)");
	assert_contains(game->warnings, "a scan is dropped");
	assert_string_equal(game->scans, "");
}

RESTART_TEST(backlog_of_a_game_that_has_gone_reaches_the_meters_and_no_other_client)
{
	start_kept("", RESTART_SETTINGS);

	struct game *launcher = game_start("", 0);
	struct gadget *door = plug(in_port(keyboard, "door"));
	pid_t game = spawn("exec " TACTCTL " watch >/dev/null");

	await(!games_have_seat());

	pid_t old = take_daemon_away();

	tap(door, KEY_5);
	finish(game, SIGKILL);
	bring_daemon_back(old);
	await(games_have_seat());
	tap(door, KEY_A);
	settle();
	assert_string_equal(launcher->text, "a");
	assert_string_equal(status_of("/meters/0/total"), "1");
}

RESTART_TEST(coin_that_has_not_reached_the_disk_outlasts_a_kill)
{
	shell("mkdir -p " RIG_FOLDER "/disk; mount -r -t tmpfs disk " RIG_FOLDER "/disk");
	start_kept("env STATE_DIRECTORY=" RIG_FOLDER "/disk", RESTART_SETTINGS);
	tap(plug(in_port(keyboard, "door")), KEY_5);
	await(strcmp(status_of("/meters/0/total"), "1") == 0);

	pid_t old = take_daemon_away();

	shell("mount -o remount,rw " RIG_FOLDER "/disk");
	bring_daemon_back(old);
	await(strcmp(status_of("/meters_saved"), "true") == 0);
	assert_contains(shell("cat " RIG_FOLDER "/disk/meters.json; umount " RIG_FOLDER "/disk"),
			"\"total\": 1,");
	await(!strstr(read_text(RIG_FOLDER "/seat0.resume"), "meters"));
}

RESTART_TEST(device_that_is_replugged_during_a_restart_is_opened_afresh_and_then_kept)
{
	start_kept("", "");

	struct game *game = game_start("", 0);
	struct gadget *keys = plug(keyboard);
	pid_t old = take_daemon_away();

	gadget_destroy(keys);
	keys = gadget_create(keyboard);
	bring_daemon_back(old);
	tap(await_gadget(keys), KEY_A);
	settle();
	old = take_daemon_away();
	tap(keys, KEY_B);
	bring_daemon_back(old);
	assert_string_equal(game->text, "ab");
	assert_string_equal(typed_on(5), "");
	assert_string_equal(shell("ls -l /proc/%d/fd | grep -c 'input/.*deleted'", daemon_pid),
			    "0\n");
}

RESTART_TEST(daemon_that_cannot_read_the_notes_of_another_release_still_takes_the_backlog)
{
	start_kept("", "");

	struct game *game = game_start("", 0);
	struct gadget *keys = plug(keyboard);
	pid_t old = take_daemon_away();

	tap(keys, KEY_A);
	shell("for fd in $(find /proc/%d/fd -lname '/memfd:event*'); do echo other >$fd && echo $fd; done",
	      daemon_pid);
	assert_contains(read_text(RIG_FOLDER "/output"), "/proc/");
	bring_daemon_back(old);
	assert_string_equal(game->text, "a");
	assert_string_equal(typed_on(5), "");
	assert_string_equal(status_of("/problems"), "{ }");
}

RESTART_TEST(chord_of_a_launcher_fires_after_a_restart_and_no_gap_is_reported)
{
	start_kept("", "");

	struct game *launcher = game_start("", TACT_CONTROL | TACT_NO_SEAT);
	struct game *game = game_start("KEY_F5", 0);
	struct gadget *keys = plug(keyboard);

	launcher->reservation = tact_reserve(launcher->tact, "KEY_F5", 0);
	settle();

	pid_t old = take_daemon_away();

	tap(keys, KEY_F5);
	bring_daemon_back(old);
	assert_int_equal(launcher->reserved_count, 1);
	assert_edges(heard(game, "KEY_F5"), 0, 0, 0);
	assert_null(strstr(launcher->warnings, "missed"));
}

RESTART_TEST(daemon_that_cannot_come_back_gives_the_console_its_keyboard)
{
	static const char *const gates[] = { "exec /nonexistent\n",
					     "exec \"$@\" --no-such-option\n" };

	start_kept("", "locked = yes");
	game_start("", 0);

	struct gadget *keys = plug(keyboard);

	for (size_t i = 0; i < LENGTH(gates); i++) {
		pid_t old = pid_in_keeper_file(KEEPER_FILE);

		set_gate(gates[i]);
		kill(daemon_pid, SIGUSR1);
		await_console(keys);
		bring_daemon_back(old);
		await(node_is(keys, "grabbed", "true"));
		typed_on(5);
		terminals[5].text[0] = '\0';
	}
	daemon_stop(SIGTERM);
	assert_terminal_read(keys, 5, ".");
}

RESTART_TEST(daemon_that_crashes_each_time_that_it_is_up_gives_the_console_its_keyboard)
{
	start_kept("", "");
	game_start("", 0);

	struct gadget *keys = plug(keyboard);

	/* This stands for one that says it is up, and crashes before it has read a key. */
	set_gate("echo up $$ >" KEEPER_FILE "; kill -SEGV $$\n");
	kill(daemon_pid, SIGUSR1);
	await_console(keys);
}

RESTART_TEST(always_locked_outlasts_a_daemon_that_keeps_failing)
{
	start_kept("", "locked = always");

	struct gadget *keys = gadget_create(keyboard);

	await(node_is(keys, "grabbed", "true"));
	/* The times of the failed starts show when the keeper would have given up. */
	set_gate("read now _ </proc/uptime; echo \"$now\" >>" RIG_FOLDER "/starts; exit 1\n");
	shell(": >" RIG_FOLDER "/starts");
	kill(daemon_pid, SIGUSR1);
	await(strtod(shell("sed -n '1p;$p' " RIG_FOLDER
			   "/starts | awk '{ s = $1 - s } END { print s }'"),
		     NULL) > 7);
	tap(keys, KEY_A);
	daemon_stop(SIGTERM);
	assert_terminal_read(keys, 5, ".");
}

RUN_TEST(program_under_run_gets_the_backlog_and_no_click_or_second_press)
{
	start_kept(AS_USER, NO_REPEAT);

	struct gadget *keys = plug(keyboard), *stick = plug(pad), *panel = plug(multitouch);
	pid_t run = run_start("", "");
	struct listener *typed = listen_to("game/keyboard"), *played = listen_to("game/pad1"),
			*screen = listen_to("game/touchscreen");

	set(keys, KEY_LEFTSHIFT, 1);
	set(stick, BTN_SOUTH, 1);
	touch(panel, 0, 1000, 500);
	assert_sent(typed, "KEY_LEFTSHIFT=1 ");
	assert_sent(played, "BTN_SOUTH=1 ");
	set(stick, ABS(ABS_RZ), 255);
	assert_sent(played, "ABS_RZ=255 ");
	await(strstr(sent(screen), "BTN_TOUCH=1"));
	screen->count = 0;

	pid_t old = take_daemon_away();

	await(strstr(sent(screen), "ABS_MT_TOOL_TYPE=2 ABS_MT_TRACKING_ID=-1 BTN_TOUCH=0 "));
	screen->count = 0;
	await(strstr(sent(played), "BTN_SOUTH=0") && strstr(sent(played), "ABS_RZ=0"));
	played->count = 0;
	tap(keys, KEY_A);
	set(keys, KEY_LEFTSHIFT, 0);
	tap(keys, KEY_B);
	bring_daemon_back(old);
	set(panel, ABS(ABS_MT_POSITION_X), 1100);
	touch(panel, 0, -1, 0);
	set(stick, BTN_SOUTH, 0);
	tap(stick, BTN_EAST);
	assert_sent(typed, "KEY_LEFTSHIFT=0 KEY_LEFTSHIFT=1 KEY_A=1 KEY_LEFTSHIFT=0 KEY_A=0 "
			   "KEY_B=1 KEY_B=0 ");
	assert_sent(played, "BTN_EAST=1 BTN_EAST=0 ");
	assert_string_equal(sent(screen), "");
	finish(run, SIGTERM);
}
