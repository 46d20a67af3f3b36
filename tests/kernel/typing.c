/* Keyboards and remotes. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/rig.h"

KERNEL_TEST(german_layout_types_its_dead_keys_and_altgr)
{
	daemon_start("layout = de");

	struct game *game = game_start("", 0);
	struct gadget *keys = plug(keyboard);

	tap(keys, KEY_Y);
	tap(keys, KEY_EQUAL);
	tap(keys, KEY_E);
	tap_with(keys, KEY_LEFTCTRL, KEY_C);
	tap(keys, KEY_BACKSPACE);
	tap_with(keys, KEY_RIGHTALT, KEY_Q);
	tap_with(keys, KEY_RIGHTALT, KEY_E);
	settle();
	assert_string_equal(game->text, "zé@€");
	assert_string_equal(node_status(keys, "reader"), "libinput");
}

KERNEL_TEST(system_layout_types_a_caret_from_two_dead_keys)
{
	shell("mkdir -p /etc/default; printf 'XKBMODEL=\"pc105\"\\nXKBLAYOUT=\"fr\"\\n' >/etc/default/keyboard");
	daemon_start("");
	unlink("/etc/default/keyboard");

	struct game *game = game_start("", 0);
	struct gadget *keys = plug(keyboard);

	tap(keys, KEY_LEFTBRACE);
	tap(keys, KEY_E);
	tap(keys, KEY_LEFTBRACE);
	tap(keys, KEY_LEFTBRACE);
	settle();
	assert_string_equal(game->text, "ê^");
}

static void assert_typing_survives(const char *before, const char *settings, const char *cause)
{
	daemon_start_under(before, settings);

	struct game *game = game_start("KEY_SPACE", 0);
	struct gadget *keys = plug(keyboard);

	tap(keys, KEY_A);
	tap(keys, KEY_SPACE);
	settle();
	assert_string_equal(game->text, "a ");
	assert_edges(heard(game, "KEY_SPACE"), 1, 1, 0);
	assert_int_equal(count_of(game->warnings, "\n"), 1);
	assert_contains(game->warnings, cause);
	await(count_of(daemon_log(), "warning") == 1);
}

KERNEL_TEST(broken_compose_file_costs_one_warning)
{
	shell("printf '\\377\\376<\\0' >" RIG_FOLDER "/compose");
	assert_typing_survives("env XCOMPOSEFILE=" RIG_FOLDER "/compose", "", "Compose");
}

KERNEL_TEST(missing_compose_table_costs_one_warning)
{
	assert_typing_survives("env XLOCALEDIR=/nowhere", "", "Compose");
}

KERNEL_TEST(missing_compose_file_costs_one_warning)
{
	assert_typing_survives("env XCOMPOSEFILE=/nowhere", "", "/nowhere: No such file");
}

KERNEL_TEST(unknown_layout_costs_one_warning)
{
	assert_typing_survives("", "layout = klingon", "klingon");
}

/* In bursts that the kernel's buffer holds, since the guest may stall the daemon at any time. */
static void tap_many(struct gadget *keys, const uint16_t *cycle, size_t length, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		tap(keys, cycle[i % length]);
		if (i % 10 == 9)
			settle();
	}
}

KERNEL_TEST(hundred_instant_taps_reach_frames_and_commands_once)
{
	daemon_start("");

	struct game *game = game_start("KEY_SPACE", 0);
	struct gadget *keys = plug(keyboard);

	game->has_tick_rate = true;
	tact_set_tick_rate(game->tact, 60, 1);
	settle();
	tap_many(keys, CONTROLS(KEY_SPACE), 1, 100);
	await(commanded(game, "KEY_SPACE").releases >= 100);
	assert_edges(heard(game, "KEY_SPACE"), 100, 100, 0);
	assert_edges(commanded(game, "KEY_SPACE"), 100, 100, 0);
}

KERNEL_TEST(every_named_key_of_a_keyboard_arrives)
{
	uint16_t codes[KEY_CNT] = { 0 };
	size_t count = 0;

	for (uint16_t key = 1; key < KEY_MAX; key++)
		if (tact_control_name(key) && control_class(key) == CLASS_KEYBOARD)
			codes[count++] = key;
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *keys = plug((struct design){ "Keyboard", .controls = codes });

	tap_many(keys, codes, count, count);
	settle();
	for (size_t i = 0; i < count; i++)
		if (count_records(game, TACT_RECORD_KEY, codes[i], TACT_PHASE_PRESS) != 1)
			assert_string_equal(tact_control_name(codes[i]), "(heard once)");
}

KERNEL_TEST(keys_of_two_keyboards_add_up_and_an_unplug_lets_go)
{
	daemon_start("");

	struct game *game = game_start("KEY_D, -KEY_A; KEY_W", 0);
	struct gadget *one = plug(keyboard), *other = plug(keyboard);

	set(one, KEY_D, 1);
	await(heard(game, "KEY_D, -KEY_A").value == 1);
	set(one, KEY_A, 1);
	await(heard(game, "KEY_D, -KEY_A").value == 0);

	set(one, KEY_W, 1);
	set(other, KEY_W, 1);
	settle();
	set(one, KEY_W, 0);
	settle();
	assert_edges(heard(game, "KEY_W"), 1, 0, 0);
	unplug(other);
	settle();
	assert_false(heard(game, "KEY_W").held);
	assert_edges(heard(game, "KEY_W"), 1, 1, 1);
}

/* The kernel's releases race with its word of the unplug, so once would prove little. */
KERNEL_TEST(unplug_always_cancels_keys_and_buttons)
{
	daemon_start("");

	struct game *game = game_start("KEY_W, BTN_LEFT", 0);

	for (uint32_t round = 1; round <= 6; round++) {
		struct gadget *gadget = plug(round % 2 ? keyboard : mouse);

		set(gadget, round % 2 ? KEY_W : BTN_LEFT, 1);
		await(heard(game, "KEY_W, BTN_LEFT").held);
		unplug(gadget);
		await(!heard(game, "KEY_W, BTN_LEFT").held);
		assert_edges(heard(game, "KEY_W, BTN_LEFT"), round, round, round);
	}
}

/* In one report, they have one time, as the last repeat and the release have on some kernels. */
KERNEL_TEST(release_at_the_time_of_a_kernel_repeat_is_not_taken_for_an_unplug)
{
	daemon_start("");

	struct game *game = game_start("KEY_W", 0);
	struct gadget *keys = plug(keyboard);

	set(keys, KEY_W, 1);
	put(keys, KEY_W, 2);
	put(keys, KEY_W, 0);
	put_event(keys, EV_SYN, SYN_REPORT, 1);
	settle();
	assert_edges(heard(game, "KEY_W"), 1, 1, 0);
}

/* Inhibiting a device has the kernel let go of its keys as a suspend does, with no unplug. */
KERNEL_TEST(keys_that_the_kernel_lets_go_of_come_up)
{
	daemon_start("");

	struct game *game = game_start("KEY_W; PAD_SOUTH", 0);
	struct gadget *gadgets[] = { plug(keyboard), plug(pad) };

	set(gadgets[0], KEY_W, 1);
	set(gadgets[1], BTN_SOUTH, 1);
	await(heard(game, "KEY_W").held && heard(game, "PAD_SOUTH").held);
	for (size_t i = 0; i < LENGTH(gadgets); i++)
		shell("echo 1 >/sys/class/input/%s/device/inhibited", basename(gadgets[i]->node));
	await(!heard(game, "KEY_W").held && !heard(game, "PAD_SOUTH").held);
}

KERNEL_TEST(stopped_game_gets_every_keystroke_and_count_in_order)
{
	daemon_start("");

	struct game *bystander = game_start("", TACT_NO_SEAT);
	struct gadget *keys = plug(keyboard), *pointer = plug(mouse);
	pid_t watcher = spawn("exec " TACTCTL " watch --json --text >" RIG_FOLDER "/watch");
	char expected[501] = "";

	await(node_is(keys, "grabbed", "true") && node_is(pointer, "grabbed", "true"));
	kill(watcher, SIGSTOP);
	for (size_t i = 0; i < 500; i += 10) {
		for (int count = 0; count < 10; count++)
			set(pointer, REL(REL_X), 1);
		tap_many(keys, CONTROLS(KEY_A, KEY_B, KEY_C, KEY_D, KEY_E), 5, 10);
		snprintf(expected + i, sizeof(expected) - i, "abcdeabcde");
	}
	kill(watcher, SIGCONT);
	await(strstr(read_text(RIG_FOLDER "/watch"), expected));
	await(strstr(read_text(RIG_FOLDER "/watch"), "\"dx\":500,"));
	assert_string_equal(bystander->text, "");
}

KERNEL_TEST(chord_and_plain_key_each_get_whole_presses)
{
	static const int16_t runs[] = {
		KEY_F12,       KEY_LEFTCTRL,   KEY_LEFTSHIFT,  -KEY_F12,
		-KEY_LEFTCTRL, -KEY_LEFTSHIFT, KEY_LEFTCTRL,   KEY_LEFTSHIFT,
		KEY_F12,       -KEY_LEFTCTRL,  -KEY_LEFTSHIFT,
	};
	const char *chord = "KEY_LEFTCTRL+KEY_LEFTSHIFT+KEY_F12";

	daemon_start("");

	struct game *game = game_start("KEY_F12; KEY_LEFTCTRL+KEY_LEFTSHIFT+KEY_F12", 0);
	struct gadget *keys = plug(keyboard);

	for (size_t i = 0; i < LENGTH(runs); i++)
		set(keys, (uint32_t)abs(runs[i]), runs[i] > 0);
	settle();
	assert_edges(heard(game, chord), 1, 0, 0);
	set(keys, KEY_F12, 0);
	settle();
	assert_edges(heard(game, chord), 1, 1, 0);
	assert_edges(heard(game, "KEY_F12"), 1, 1, 0);
}

KERNEL_TEST(escape_that_closed_a_field_does_not_also_pause)
{
	daemon_start("");

	struct game *game = game_start("KEY_ESC", 0);
	struct gadget *keys = plug(keyboard);
	tact_lease field = tact_begin_editing(game->tact, 1);

	settle();
	set(keys, KEY_ESC, 1);
	settle();
	tact_release(game->tact, field);
	await(heard(game, "KEY_ESC").held);

	tact_detach(game->tact, game->context);
	game->context = tact_attach(game->tact, game->map, NULL);
	settle();
	assert_true(heard(game, "KEY_ESC").held);
	set(keys, KEY_ESC, 0);
	tap(keys, KEY_ESC);
	settle();
	assert_edges(heard(game, "KEY_ESC"), 1, 1, 0);
}

KERNEL_TEST(key_down_before_the_daemon_started_is_held_until_it_comes_up)
{
	struct design combined = keyboard;

	combined.controls = mouse.controls;

	struct gadget *keys = gadget_create(keyboard), *both = gadget_create(combined);

	set(keys, KEY_W, 1);
	set(both, KEY_S, 1);
	daemon_start("");

	struct game *game = game_start("KEY_W; KEY_S", 0);

	await(heard(game, "KEY_W").held && heard(game, "KEY_S").held);
	set(keys, KEY_W, 0);
	set(both, KEY_S, 0);
	await(!heard(game, "KEY_W").held && node_is(both, "reader", "libinput"));
	tap(keys, KEY_W);
	tap(both, KEY_S);
	settle();
	assert_edges(heard(game, "KEY_W"), 1, 1, 0);
	assert_edges(heard(game, "KEY_S"), 1, 1, 0);
}

/* Goes by the records' own times, and holds again if the guest stalled: a stall skips repeats. */
static void assert_repeats(struct game *game, struct gadget *gadget, uint32_t hold_ms,
			   uint64_t delay_ms, uint64_t interval_ms)
{
	uint64_t due = 0, repeats = 1;

	for (int attempt = 0; attempt < 10 && repeats != due; attempt++) {
		game->record_count = 0;
		set(gadget, KEY_DOWN, 1);
		pause_ms(hold_ms);
		set(gadget, KEY_DOWN, 0);
		settle();

		uint64_t down_us = last_record(game, TACT_RECORD_KEY, TACT_PHASE_PRESS)->time_us;
		uint64_t up_us = last_record(game, TACT_RECORD_KEY, TACT_PHASE_RELEASE)->time_us;
		uint64_t held_ms = (up_us - down_us) / US_PER_MS;

		due = held_ms < delay_ms ? 0 : (held_ms - delay_ms) / interval_ms + 1;
		repeats = count_records(game, TACT_RECORD_KEY, KEY_DOWN, TACT_PHASE_REPEAT);
		assert_int_equal(count_records(game, TACT_RECORD_KEY, KEY_DOWN, TACT_PHASE_PRESS),
				 1);
	}
	assert_int_equal(repeats, due);
}

KERNEL_TEST(remote_repeats_at_its_own_rate_and_not_the_kernels)
{
	daemon_start("[device]\nname = Remote\nrepeat-delay = 500\nrepeat-rate = 5");

	struct game *game = game_start("KEY_DOWN", 0);
	struct gadget *keys = plug(keyboard);
	struct gadget *remote = plug((struct design){
		"Remote", .controls = CONTROLS(KEY_DOWN, KEY_OK), .repeats = true });

	assert_repeats(game, remote, 300, 500, 200);
	assert_repeats(game, remote, 1200, 500, 200);
	assert_repeats(game, keys, 540, 400, 40);
}

static bool led_is_lit(const struct gadget *gadget, uint32_t led)
{
	int fd = open(gadget->node, O_RDONLY | O_CLOEXEC);
	unsigned long leds = 0;

	assert_true(ioctl(fd, EVIOCGLED(sizeof(leds)), &leds) > 0);
	close(fd);
	return leds >> led & 1;
}

KERNEL_TEST(caps_lock_lights_later_keyboards_and_spares_a_scanner)
{
	daemon_start("[device]\nport = till\ntext-only = yes\nlayout = de");

	struct game *game = game_start("KEY_Y", 0);
	struct gadget *keys = plug(keyboard), *scanner = plug(in_port(keyboard, "till"));

	tap(keys, KEY_CAPSLOCK);
	await(led_is_lit(keys, LED_CAPSL));

	struct gadget *later = plug(keyboard);

	await(led_is_lit(later, LED_CAPSL));
	tap(later, KEY_Y);
	tap(scanner, KEY_Y);
	settle();
	assert_string_equal(game->text, "Yz");
	assert_edges(heard(game, "KEY_Y"), 1, 1, 0);
	game_stop(game);
	await(!led_is_lit(keys, LED_CAPSL));
}
