/* Keys that the kernel releases or reports in its own way, and what outlasts the daemon. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "common/file.h"
#include "tests/kernel/rig.h"

#define FOUR_KEYS "KEY_Q, KEY_W, KEY_E, KEY_R"

static void put_keys(struct gadget *keys, uint16_t count, bool down, bool scan_codes)
{
	for (uint16_t key = KEY_Q; key < KEY_Q + count; key++) {
		if (scan_codes)
			put_event(keys, EV_MSC, MSC_SCAN, key);
		put(keys, key, down);
	}
}

/* Eight events fill a keyboard's buffer, and the kernel then ends the report with SYN_REPORT 1. */
KERNEL_TEST(keys_that_come_up_together_and_fill_the_buffer_are_released_at_once)
{
	struct design usb = keyboard;

	usb.scan_codes = true;
	daemon_start("");

	struct game *game = game_start(FOUR_KEYS, 0);
	struct gadget *keys = plug(usb);

	put_keys(keys, 4, true, true);
	end(keys);
	settle();
	put_keys(keys, 4, false, true);
	end(keys);
	settle();
	assert_edges(heard(game, FOUR_KEYS), 1, 1, 0);

	/* Without scan codes it looks like an unplug, until the device is found to be still there. */
	put_keys(keys, 8, true, false);
	end(keys);
	put_keys(keys, 8, false, false);
	end(keys);
	await(heard(game, FOUR_KEYS).releases == 2);
	assert_edges(heard(game, FOUR_KEYS), 2, 2, 0);
}

KERNEL_TEST(unplug_while_the_daemon_is_stopped_cancels)
{
	daemon_start("");

	struct game *game = game_start("KEY_W, BTN_LEFT, PAD_SOUTH", 0);
	const struct design designs[] = { keyboard, mouse, pad, multitouch };
	const uint16_t keys[] = { KEY_W, BTN_LEFT, BTN_SOUTH, 0 };

	for (uint32_t i = 0; i < LENGTH(designs); i++) {
		struct gadget *gadget = plug(designs[i]);

		if (keys[i])
			set(gadget, keys[i], 1);
		else
			touch(gadget, 0, 100, 100);
		await(heard(game, "KEY_W, BTN_LEFT, PAD_SOUTH").held);
		daemon_freeze();
		gadget_destroy(gadget);
		kill(daemon_pid, SIGCONT);
		await(!heard(game, "KEY_W, BTN_LEFT, PAD_SOUTH").held);
		assert_edges(heard(game, "KEY_W, BTN_LEFT, PAD_SOUTH"), i + 1, i + 1, i + 1);
		unplug(gadget);
	}
}

static void inhibit(const struct gadget *gadget, bool inhibited)
{
	shell("echo %d >/sys/class/input/%s/device/inhibited", inhibited,
	      file_name_of(gadget->node));
}

KERNEL_TEST(inhibited_device_is_cancelled_and_centred_and_then_works_again)
{
	daemon_start("");

	struct game *game = game_start("PAD_SOUTH; PAD_LEFT_X; KEY_W; BTN_LEFT", 0);
	struct gadget *stick = plug(pad), *keys = plug(keyboard), *panel = plug(multitouch);

	put(stick, BTN_SOUTH, 1);
	set(stick, ABS(ABS_X), 32767);
	set(keys, KEY_W, 1);
	touch(panel, 0, 100, 100);
	settle();
	inhibit(stick, true);
	inhibit(keys, true);
	inhibit(panel, true);
	await(heard(game, "PAD_LEFT_X").value == 0 && !heard(game, "KEY_W").held &&
	      !game->contact_count);
	assert_edges(heard(game, "PAD_SOUTH"), 1, 1, 1);
	assert_edges(heard(game, "KEY_W"), 1, 1, 1);
	assert_edges(heard(game, "BTN_LEFT"), 1, 1, 1);

	/* With no button down, the kernel sends nothing at all. */
	inhibit(stick, false);
	tap(stick, BTN_SOUTH);
	set(stick, ABS(ABS_X), -32768);
	await(heard(game, "PAD_LEFT_X").value == -1);
	assert_edges(heard(game, "PAD_SOUTH"), 2, 2, 1);
	inhibit(stick, true);
	await(heard(game, "PAD_LEFT_X").value == 0);
	assert_string_equal(node_status(stick, "player"), "1");
}

KERNEL_TEST(switch_is_still_on_after_its_device_is_cancelled)
{
	struct design docking = keyboard;

	docking.controls = CONTROLS(TACT_SW + SW_DOCK);
	daemon_start("");

	struct game *game = game_start("KEY_W; SW_DOCK", 0);
	struct gadget *keys = plug(docking);

	set(keys, TACT_SW + SW_DOCK, 1);
	set(keys, KEY_W, 1);
	settle();
	inhibit(keys, true);
	await(heard(game, "KEY_W").cancels == 1);
	inhibit(keys, false);
	await(heard(game, "SW_DOCK").held);
	set(keys, TACT_SW + SW_DOCK, 0);
	await(!heard(game, "SW_DOCK").held);
}

KERNEL_TEST(stick_held_up_and_left_and_caps_lock_outlast_a_restart)
{
	daemon_start("");

	struct game *game = game_start("ABS_X; ABS_Y", 0);
	struct gadget *held = plug(joystick), *keys = plug(keyboard);

	put(held, ABS(ABS_X), 128);
	set(held, ABS(ABS_Y), 128);
	put(held, ABS(ABS_X), 0);
	set(held, ABS(ABS_Y), 0);
	tap(keys, KEY_CAPSLOCK);
	await(strstr(shell("cat " RIG_FOLDER "/seat0.resume"), "us/"));
	game_stop(game);
	daemon_stop(SIGKILL);
	daemon_start("");
	game = game_start("ABS_X; ABS_Y", 0);
	tap(await_gadget(keys), KEY_A);
	await(heard(game, "ABS_X").value < -0.7F && heard(game, "ABS_Y").value < -0.7F &&
	      *game->text);
	assert_string_equal(game->text, "A");
}

static bool reads_key(int reader, uint16_t key, int32_t value)
{
	for (struct input_event event; read(reader, &event, sizeof(event)) > 0;)
		if (event.type == EV_KEY && event.code == key && event.value == value)
			return true;
	return false;
}

/* A second keyboard is the clock: once it repeats, the first would have done so long since. */
KERNEL_TEST(key_held_as_the_daemon_ends_does_not_repeat_into_the_console)
{
	daemon_start("");

	struct game *game = game_start("KEY_W", 0);
	struct gadget *keys = plug(keyboard), *clock = plug(keyboard);
	int reader = open(keys->node, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	int clock_reader = open(clock->node, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	set(keys, KEY_W, 1);
	await(heard(game, "KEY_W").held);
	daemon_stop(SIGTERM);
	set(clock, KEY_LEFTSHIFT, 1);
	await(reads_key(clock_reader, KEY_LEFTSHIFT, 2));
	assert_false(reads_key(reader, KEY_W, 2));
	close(reader);
	close(clock_reader);
	daemon_start("");
	await(heard(game, "KEY_W").held);
}

/* The daemon is stopped in its poll, which a client has just ended with no input to read. */
KERNEL_TEST(press_during_a_stall_just_after_an_empty_poll_keeps_its_time)
{
	daemon_start("");

	struct game *game = game_start("KEY_A", 0);
	struct gadget *keys = plug(keyboard);

	settle();

	pid_t tracer = spawn("exec strace -p %d -e trace=ppoll -o " RIG_FOLDER "/trace "
			     "-e inject=ppoll:delay_exit=700000 2>" RIG_FOLDER "/watch",
			     daemon_pid);

	await(strstr(shell("cat " RIG_FOLDER "/watch"), "attached"));
	tact_set_viewport(game->tact, 640, 480);
	await(strstr(read_text(RIG_FOLDER "/trace"), "DELAYED"));
	tap(keys, KEY_A);

	uint64_t pressed_by_us = clock_now_us();

	await(heard(game, "KEY_A").releases == 1);
	assert_true(last_record(game, TACT_RECORD_KEY, TACT_PHASE_PRESS)->time_us <= pressed_by_us);
	finish(tracer, SIGTERM);
}
