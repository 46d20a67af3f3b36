/* The installed units under systemd, set up as docs/operator/README.md says. */
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/restart-rig.h"

#define AS_KIOSK "setpriv --reuid=1000 --regid=1000 "
#define USER_MANAGER \
	"env XDG_RUNTIME_DIR=/run/user/1000 " AS_KIOSK "--clear-groups systemctl --user "
#define WATCH "tactctl watch --json --text >" RIG_FOLDER "/watch 2>&1"

#define assert_runs(command)                                  \
	do {                                                  \
		const char *output_ = shell(command);         \
                                                              \
		if (shell_status != 0)                        \
			fail_msg("%s: %s", command, output_); \
	} while (0)

static int install(void **state)
{
	rig_set_up(state);
	assert_runs("cp -r " BUILD_DIR "/kernel-stage/usr/. /usr");
	return 0;
}

static bool game_printed(const char *text)
{
	return access(RIG_FOLDER "/watch", F_OK) == 0 &&
	       strstr(read_text(RIG_FOLDER "/watch"), text);
}

static void assert_types(struct gadget *keys, uint32_t key, const char *line)
{
	await(node_is(keys, "grabbed", "true"));
	tap(keys, key);
	await(game_printed(line));
}

KERNEL_TEST(game_types_through_the_user_unit_and_outlives_its_daemon)
{
	setenv("TACT_SOCKET", "/run/user/1000/tact/seat0", 1);
	assert_runs(USER_MANAGER "enable --now tactd.socket");
	assert_contains(shell(AS_KIOSK "--clear-groups cat /dev/input/event0"),
			"Permission denied");
	spawn("exec env -u TACT_SOCKET XDG_RUNTIME_DIR=/run/user/1000 " AS_KIOSK
	      "--clear-groups " WATCH);

	struct gadget *keys = plug(keyboard);

	assert_types(keys, KEY_A, "\"text\":\"a\"");
	for (int kills = 1; kills <= 6; kills++) {
		AUTO_FREE char *pid = strdup(shell(USER_MANAGER "show --value -p MainPID tactd"));

		assert_in_range(strtol(pid, NULL, 10), 2, INT32_MAX);
		kill((pid_t)strtol(pid, NULL, 10), SIGKILL);
		await(count_of(read_text(RIG_FOLDER "/watch"), "\"focused\":true") > (size_t)kills);
	}
	assert_types(keys, KEY_B, "\"text\":\"b\"");

	assert_runs("mkdir -p /etc/tact; echo layout = de >/etc/tact/tactd.ini");
	assert_runs(USER_MANAGER "reload tactd");
	await(strcmp(status_of("/layout/layout"), "de") == 0);
	assert_types(keys, KEY_Y, "\"text\":\"z\"");
	assert_string_equal(status_of("/problems"), "{ }");
	shell("echo layout = klingon >/etc/tact/tactd.ini; " USER_MANAGER "reload tactd");
	assert_int_not_equal(shell_status, 0);
	assert_runs(USER_MANAGER "disable --now tactd.socket tactd.service");
}

KERNEL_TEST(system_unit_runs_a_locked_kiosk)
{
	setenv("TACT_SOCKET", "/run/tact/seat0", 1);
	assert_runs("systemd-sysusers tact.conf && mkdir -p /etc/tact");
	assert_runs("printf 'locked = yes\\nrtae = 1' >/etc/tact/tactd.ini");
	/* As on Debian 13. */
	assert_runs("chmod 600 /dev/tty0");
	assert_runs("systemctl enable --now tactd.service");
	assert_contains(status_of("/problems/settings"), "tactd.ini:2: unknown key");
	assert_contains(shell(AS_KIOSK "--clear-groups tactctl doctor"), "group \"tact\"");
	shell(AS_KIOSK "--groups=tact tactctl status");
	assert_int_not_equal(shell_status, 0);
	assert_runs(
		"sed -n '/^\\[Unit\\]/,/^WantedBy/p' " SOURCE_DIR "/docs/operator/README.md |"
		"sed 's|=journal|=file:" RIG_FOLDER
		"/watch|; s|/usr/local/bin/my-game|tactctl watch --json --text|' >/etc/systemd/system/game.service");
	assert_runs("usermod --groups tact,video kiosk && systemctl enable --now game.service");

	struct gadget *keys = plug(keyboard);

	assert_types(keys, KEY_A, "\"text\":\"a\"");
	press_hotkey(keys, KEY_F2);
	assert_types(keys, KEY_B, "\"text\":\"b\"");
	assert_string_equal(status_of("/console/vt"), "1");
	plug(in_port(pad, "usb-1"));
	await(access("/var/lib/tact/players.json", F_OK) == 0);

	shell("systemctl reload tactd");
	assert_int_not_equal(shell_status, 0);
	assert_runs("echo >/etc/tact/tactd.ini; systemctl reload tactd");
	assert_string_equal(status_of("/problems"), "{ }");
	/* Nothing has opened VT 8, so typing the keys again would not get there. */
	press_hotkey(keys, KEY_F8);
	await(strcmp(status_of("/console/vt"), "8") == 0);
	assert_runs("systemctl disable --now game tactd.socket tactd-control.socket tactd.service");
}

static void assert_console_gets_keys_until_mended(struct gadget *keys, const char *manager,
						  const char *fault, const char *cure)
{
	shell("%s && %s --no-block restart tactd", fault, manager);
	await_console(keys);
	shell("%s", cure);
	await(node_is(keys, "grabbed", "true"));
	typed_on(5);
	terminals[5].text[0] = '\0';
}

static void assert_unit_keeps_devices(const char *manager, const char *keeper_file)
{
	char restart[512], bad_option[256], no_option[256];

	/* Every other one is as in a package's upgrade, which restarts the sockets too. */
	snprintf(
		restart, sizeof(restart),
		"if rmdir /run/odd 2>&-; then %s try-restart 'tactd*'; else mkdir /run/odd; %s restart tactd; fi",
		manager, manager);
	snprintf(bad_option, sizeof(bad_option), "%s set-environment TACTD_OPTIONS=--bad", manager);
	snprintf(no_option, sizeof(no_option), "%s unset-environment TACTD_OPTIONS", manager);
	shell("printf '%s' >/etc/tact/tactd.ini; %s start tactd", RESTART_SETTINGS, manager);
	await(pid_in_keeper_file(keeper_file));
	assert_restarts_lose_and_leak_nothing(keeper_file, restart);
	game_start("", 0);

	struct gadget *keys = plug(keyboard);

	assert_console_gets_keys_until_mended(
		keys, manager, "t=$(command -v tactd); mv $t $t.good && install /etc/passwd $t",
		"t=$(command -v tactd); mv $t.good $t");
	assert_console_gets_keys_until_mended(keys, manager, bad_option, no_option);
	games_stop();

	/* The unit's script sleeps for a second only once it would have given up. */
	shell("echo locked = always >/etc/tact/tactd.ini; %s reload tactd", manager);
	await(node_is(keys, "grabbed", "true"));
	shell("%s && %s --no-block restart tactd", bad_option, manager);
	await(*shell("pgrep -fx 'sleep 1'"));
	tap(keys, KEY_A);
	shell("%s stop 'tactd*.socket' tactd.service; %s; rm /etc/tact/tactd.ini", manager,
	      no_option);
	await_console(keys);
	assert_null(strchr(typed_on(5), 'a'));
}

#define UNIT_TEST(name) TEST_WITH(name, set_up_terminals, terminals_tear_down)

/* A getty would take the typing that these tests look for. */
static int set_up_terminals(void **state)
{
	assert_runs(
		"mkdir -p /etc/tact; systemctl mask --no-reload --runtime getty@tty5 autovt@tty5");
	return terminals_set_up(state);
}

UNIT_TEST(system_unit_keeps_devices_through_restarts_and_lets_go_when_tactd_cannot_start)
{
	setenv("TACT_SOCKET", "/run/tact/seat0", 1);
	assert_runs("systemd-sysusers tact.conf");
	assert_unit_keeps_devices("systemctl", "/run/tactd/seat0.keeper");
}

UNIT_TEST(user_unit_keeps_devices_through_restarts_and_lets_go_when_tactd_cannot_start)
{
	setenv("TACT_SOCKET", "/run/user/1000/tact/seat0", 1);
	assert_unit_keeps_devices(USER_MANAGER, "/run/user/1000/tact/seat0.keeper");
}

/* Logs the user in on VT 4, as the unit "login", which must be in front. */
static void log_in(const char *type)
{
	assert_runs(
		"printf '%%s required pam_%%s.so\\n' account permit auth permit session systemd "
		">/etc/pam.d/test");
	shell("systemd-run --unit=login --collect --uid=1000 -p PAMName=test -p TTYPath=/dev/tty4 "
	      "-E XDG_SESSION_TYPE=%s -E XDG_SEAT=seat0 -E XDG_VTNR=4 sleep infinity",
	      type);
	await(strstr(shell("cat /run/systemd/seats/seat0"), "ACTIVE_UID=1000"));
}

/* Nothing has opened VT 9, so the daemon cannot get there by typing the keys again. */
KERNEL_TEST(user_unit_switches_terminals_through_logind_once_its_user_logs_in)
{
	setenv("TACT_SOCKET", "/run/user/1000/tact/seat0", 1);
	assert_runs("busybox chvt 4 && systemctl start polkit");
	assert_runs(USER_MANAGER "start tactd");
	game_start("", 0);

	struct gadget *keys = plug(keyboard);

	press_hotkey(keys, KEY_F9);
	await(strstr(shell("journalctl -t tactd -p warning"), "cannot switch to VT 9"));
	assert_contains(shell("journalctl -t tactd -p warning"), "logind: Permission denied");

	log_in("tty");
	press_hotkey(keys, KEY_F9);
	await(strcmp(status_of("/console/vt"), "9") == 0);
	games_stop();
	assert_runs(USER_MANAGER "stop tactd.socket tactd.service");
	assert_runs("systemctl stop login");
}

static bool priority_is(const char *state)
{
	return strcmp(status_of("/realtime"), state) == 0;
}

KERNEL_TEST(user_unit_gets_priority_from_rtkit_and_gets_it_back_after_a_pause)
{
	setenv("TACT_SOCKET", "/run/user/1000/tact/seat0", 1);
	assert_runs("id rtkit || useradd --system rtkit");
	assert_runs("systemctl reset-failed && busybox chvt 4");
	log_in("tty");
	assert_runs(USER_MANAGER "start tactd");
	await(priority_is("yes"));

	long pid = strtol(status_of("/pid"), NULL, 10);

	/* Of the ways to priority, only rtkit gives this policy. */
	await(priority_is("yes") && count_of(shell("chrt -ap %ld", pid), "SCHED_RR") == 1);
	await(strstr(shell(TACTCTL " doctor"), "ok    priority"));

	/* The signal is the kernel's guard. rtkit is too slow to answer the first request after it. */
	assert_runs("systemctl kill -s STOP rtkit-daemon");
	kill((pid_t)pid, SIGXCPU);
	await(priority_is("refused"));
	assert_runs("systemctl kill -s CONT rtkit-daemon");
	await(priority_is("yes"));
	assert_runs(USER_MANAGER "stop tactd.socket tactd.service");
	assert_runs("systemctl stop login");
}

KERNEL_TEST(only_pads_are_read_under_a_desktop_unless_settings_opt_in)
{
	assert_runs("busybox chvt 4");
	daemon_start("");

	struct game *game = game_start("KEY_A; PAD_SOUTH", 0);
	struct gadget *keys = plug(keyboard), *gadget = plug(pad);

	log_in("wayland");
	await(strstr(node_status(keys, "ignored"), "desktop"));
	assert_string_equal(status_of("/console/reading"), "pads only");
	await(node_is(gadget, "grabbed", "false"));
	assert_contains(shell(TACTCTL " doctor"), "under-desktop");
	tap(keys, KEY_A);
	tap(gadget, BTN_SOUTH);
	await(heard(game, "PAD_SOUTH").releases == 1);
	assert_edges(heard(game, "KEY_A"), 0, 0, 0);

	assert_runs("busybox chvt 5");
	await(node_is(keys, "reader", "libinput"));
	assert_runs("busybox chvt 4");
	await(node_is(keys, "reader", "null"));
	daemon_reload("under-desktop = yes");
	assert_string_equal(status_of("/console/reading"), "everything");
	tap(await_gadget(keys), KEY_A);
	await(heard(game, "KEY_A").releases == 1);
	assert_runs("systemctl stop login && busybox chvt 1");
}

KERNEL_TEST(log_has_no_priorities_outside_the_journal)
{
	daemon_start_under("env JOURNAL_STREAM=8:1234", "");
	daemon_reload("");
	await(strstr(daemon_log(), "tactd: settings reloaded"));
}

KERNEL_TEST(system_unit_stays_locked_without_its_file_and_is_never_given_up_on)
{
	setenv("TACT_SOCKET", "/run/tact/seat0", 1);
	assert_runs(
		"systemd-sysusers tact.conf && mkdir -p /etc/tact /etc/systemd/system/tactd.service.d");
	assert_runs("echo locked = always >/etc/tact/tactd.ini; chmod 700 /etc/tact");
	assert_runs(
		"printf '[Service]\\nEnvironment=\"TACTD_OPTIONS=--locked always\"\\n' >/etc/systemd/system/tactd.service.d/lock.conf");
	assert_runs("systemctl daemon-reload && systemctl start tactd.service");
	assert_contains(status_of("/problems/settings"), "/etc/tact/tactd.ini: Permission denied");

	struct gadget *keys = gadget_create(keyboard);

	await(node_is(keys, "grabbed", "true"));
	tap(keys, KEY_CAPSLOCK);
	await(access("/run/tactd/seat0.resume", F_OK) == 0);
	for (int kills = 0; kills < 6; kills++) {
		long pid = strtol(status_of("/pid"), NULL, 10);

		kill((pid_t)pid, SIGKILL);
		await(strtol(status_of("/pid"), NULL, 10) != pid);
	}

	struct game *game = game_start("", 0);

	tap(await_gadget(keys), KEY_A);
	await(strcmp(game->text, "A") == 0);
	games_stop();

	/* The steps of docs/operator/players.md keep a game's reconnection from starting it. */
	game_start("", 0);
	assert_runs("systemctl stop tactd.socket tactd-control.socket tactd.service");
	await(!games_have_seat());
	assert_contains(shell("systemctl is-active tactd.service"), "inactive");
	assert_runs(
		"rm -r /etc/systemd/system/tactd.service.d /etc/tact; systemctl start tactd.service");
	await(games_have_seat());
	assert_runs("systemctl stop tactd.socket tactd-control.socket tactd.service");
}

KERNEL_TEST(user_unit_gets_priority_from_the_limits_in_the_manual)
{
	setenv("TACT_SOCKET", "/run/user/1000/tact/seat0", 1);
	assert_runs("mkdir -p /etc/security/limits.d && grep '^@input ' " SOURCE_DIR
		    "/docs/operator/tactd.md >/etc/security/limits.d/tact.conf");
	assert_runs("usermod --append --groups input kiosk");
	assert_runs("systemctl restart user@1000 && " USER_MANAGER "start tactd");
	await(priority_is("yes"));
	assert_string_equal(status_of("/memory_locked"), "true");

	long pid = strtol(status_of("/pid"), NULL, 10);

	await(priority_is("yes") && count_of(shell("chrt -ap %ld", pid), "SCHED_FIFO") == 1);
	assert_runs(USER_MANAGER "stop tactd.socket tactd.service");
}

AROUND_ALL_TESTS(install, NULL)
