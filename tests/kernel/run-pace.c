/* How "tactctl run" keeps to the pace at which its program reads, and what text that program gets. */
#include <signal.h>
#include <unistd.h>
#include <xkbcommon/xkbcommon.h>

#include "common/file.h"
#include "tests/kernel/run-rig.h"

#define SCANNER "[device]\nport = usb-1\nscanner = yes\nscan-pause = 10000\nlayout = us\n"

/* A program that reads its keyboard through xkbcommon. */
static struct {
	struct listener *keys;
	struct xkb_state *state;
	char text[2 * TACT_MAX_SCAN];
	size_t length;
	bool is_down[KEY_CNT];
} program;

static void open_keyboard(const char *layout)
{
	struct xkb_context *context = xkb_context_new(0);
	struct xkb_keymap *keymap =
		xkb_keymap_new_from_names(context, &(struct xkb_rule_names){ .layout = layout }, 0);

	xkb_state_unref(program.state);
	memset(&program, 0, sizeof(program));
	program.state = xkb_state_new(keymap);
	program.keys = listen_to("game/keyboard");
	xkb_keymap_unref(keymap);
	xkb_context_unref(context);
}

/* Reads until nothing is left, and returns all its text so far. */
static const char *read_keys(void)
{
	struct input_event events[64];

	for (ssize_t size; (size = read(program.keys->fd, events, sizeof(events))) > 0;) {
		for (const struct input_event *event = events;
		     event < events + (size_t)size / sizeof(*event); event++) {
			assert_false(event->type == EV_SYN && event->code == SYN_DROPPED);
			if (event->type != EV_KEY)
				continue;
			if (event->value)
				program.length += (size_t)xkb_state_key_get_utf8(
					program.state, event->code + 8U,
					program.text + program.length,
					sizeof(program.text) - program.length);
			program.is_down[event->code] = event->value;
			xkb_state_update_key(program.state, event->code + 8U,
					     event->value ? XKB_KEY_DOWN : XKB_KEY_UP);
		}
	}
	return program.text;
}

static void assert_text(const char *expected)
{
	uint64_t give_up_us = clock_deadline_us(PATIENCE_MS / 2);

	await(strlen(read_keys()) >= strlen(expected) || clock_now_us() > give_up_us);
	assert_string_equal(program.text, expected);
	program.text[program.length = 0] = '\0';
}

static const char *digits(size_t count)
{
	static char text[TACT_MAX_SCAN];

	for (size_t i = 0; i < count; i++)
		text[i] = (char)('0' + i * i % 10);
	memcpy(text + count, "\r", 2);
	return text;
}

/* It reads its devices before it answers. */
static void await_daemon(void)
{
	status_of("/seat");
}

static void scan(const char *line)
{
	assert_int_equal(file_write_atomic(RIG_FOLDER "/code", line, strcspn(line, "\r"), 0600), 0);
	shell(TACTCTL " inject scan $(cat " RIG_FOLDER "/code)");
	assert_int_equal(shell_status, 0);
}

RUN_TEST(program_that_seldom_looks_sees_every_tap)
{
	users_daemon_start(NO_REPEAT);

	struct gadget *keys = plug(keyboard);
	pid_t run = run_start("", "");
	size_t seen = 0;

	open_keyboard("us");
	for (int i = 0; i < 10; i++)
		tap(keys, KEY_A);
	for (int look = 0; look < 200 && (seen < 10 || program.is_down[KEY_A]); look++) {
		bool was_down = program.is_down[KEY_A];

		pause_ms(125);
		read_keys();
		seen += program.is_down[KEY_A] && !was_down;
	}
	assert_int_equal(seen, 10);
	finish(run, SIGTERM);
}

RUN_TEST(program_that_pauses_loses_no_key_motion_or_click)
{
	users_daemon_start(NO_REPEAT);

	struct gadget *keys = plug(keyboard), *pointer = plug(mouse);
	pid_t run = run_start("--tap 0", "");
	struct listener *motion = listen_to("game/mouse");

	open_keyboard("us");
	tap(keys, KEY_X);
	set(pointer, REL(REL_Y), 1);
	assert_text("x");
	assert_sent(motion, "REL_Y=1 ");
	for (int i = 0; i < 100; i++) {
		tap(keys, i % 2 ? KEY_A : KEY_B);
		set(pointer, REL(REL_X), 1);
		pause_ms(5);
		set(pointer, REL(REL_X), 1);
		if (i % 5 == 0)
			await_daemon();
	}
	tap(pointer, BTN_LEFT);
	await(count_of(read_keys(), "ba") == 50);
	await(strstr(sent(motion), "BTN_LEFT=1 BTN_LEFT=0 "));
	assert_int_equal(total_of(motion, EV_REL, REL_X), 200);
	finish(run, SIGTERM);
}

RUN_TEST(long_scan_is_whole_for_a_slow_program_and_holds_up_no_release)
{
	users_daemon_start(NO_REPEAT);

	struct gadget *keys = plug(keyboard);
	pid_t run = run_start("--tap 200", "");

	open_keyboard("us");
	set(keys, KEY_RIGHT, 1);
	await((read_keys(), program.is_down[KEY_RIGHT]));
	scan(digits(4300));
	set(keys, KEY_RIGHT, 0);
	for (int look = 0; look < 100 && program.is_down[KEY_RIGHT]; look++) {
		pause_ms(300);
		read_keys();
	}
	assert_false(program.is_down[KEY_RIGHT]);
	assert_true(program.length < 4300);
	assert_text(digits(4300));
	finish(run, SIGTERM);
}

RUN_TEST(scans_stay_apart_through_a_reload_a_lost_seat_and_another_terminal)
{
	users_daemon_start(NO_REPEAT);
	write_profile("'KEY_B': 'KEY_A'");

	struct gadget *keys = plug(keyboard);
	pid_t run = run_start("--profile " PROFILE, "");
	char expected[512];

	open_keyboard("us");
	scan(digits(100));
	scan("4006381333931");
	kill(run, SIGHUP);

	pid_t other = spawn("exec " TACTCTL " watch >" RIG_FOLDER "/other");

	await(strstr(shell("cat " RIG_FOLDER "/other"), "focus gained"));
	finish(other, SIGTERM);
	bring_to_front(3);
	await(node_is(keys, "grabbed", "false"));
	read_keys();
	assert_terminal_read(keys, 3, ".");
	bring_to_front(5);
	await_grabs();
	scan("5012345678900");
	snprintf(expected, sizeof(expected), "%s4006381333931\r5012345678900\r", digits(100));
	assert_text(expected);
	finish(run, SIGTERM);
}

RUN_TEST(locks_reach_the_program_and_do_not_change_a_scan)
{
	users_daemon_start("layout = fr\nnumlock = yes\n" NO_REPEAT);

	struct gadget *keys = plug(keyboard);
	pid_t run = run_start("", "");

	open_keyboard("fr");
	tap(keys, KEY_KP1);
	tap(keys, KEY_KP2);
	tap(keys, KEY_KP0);
	assert_text("120");
	bring_to_front(3);
	await(node_is(keys, "grabbed", "false"));
	tap(keys, KEY_CAPSLOCK);
	await_daemon();
	bring_to_front(5);
	await_grabs();
	tap(keys, KEY_B);
	assert_text("B");
	scan("aZ-1");
	assert_text("aZ-1\r");
	finish(run, SIGTERM);
}

RUN_TEST(scan_that_the_layout_cannot_type_is_dropped_whole)
{
	users_daemon_start("layout = us\n");

	pid_t run = run_start("", "");

	open_keyboard("us");
	scan("12\u00e434");
	scan("5678");
	assert_text("5678\r");
	assert_contains(run_output(), "a scan is dropped");
	finish(run, SIGTERM);
}

RUN_TEST(sdl_on_a_console_with_another_keymap_gets_the_right_text)
{
	users_daemon_start("layout = de\n" NO_REPEAT SCANNER);
	shell("install -m755 " BUILD_DIR "/tests/kernel/sdl-player " RIG_FOLDER);

	struct gadget *scanner = plug(in_port(keyboard, "usb-1")), *keys = plug(keyboard);
	pid_t run = run_spawn("-- env SDL_VIDEODRIVER=evdev ./sdl-player text");

	await_patiently(strstr(run_output(), "controllers\n"));
	await_grabs();
	tap(scanner, KEY_Y);
	tap_with(scanner, KEY_LEFTSHIFT, KEY_Z);
	tap_with(scanner, KEY_LEFTSHIFT, KEY_2);
	tap(scanner, KEY_ENTER);
	await(strstr(run_output(), "yZ@"));
	tap(keys, KEY_SEMICOLON);
	await(strstr(run_output(), "yZ@\u00f6"));
	finish(run, SIGTERM);
}

RUN_TEST(turbo_does_not_pile_up_for_a_program_that_pauses)
{
	users_daemon_start("");
	write_profile("'PAD_SOUTH': {'bindings': 'PAD_SOUTH', 'turbo_hz': 18}");

	struct gadget *stick = plug(pad);
	pid_t run = run_start("--profile " PROFILE, "");
	struct listener *one = listen_to("game/pad1");

	set(stick, BTN_SOUTH, 1);
	pause_ms(1000);
	set(stick, BTN_SOUTH, 0);
	tap(stick, BTN_EAST);
	await(strstr(sent(one), "BTN_EAST=0"));
	assert_in_range(count_of(sent(one), "BTN_SOUTH=1"), 1, 3);
	finish(run, SIGTERM);
}
