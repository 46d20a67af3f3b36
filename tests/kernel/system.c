/* What udev, the system's files and libinput say, and how the daemon follows it. */
#include <signal.h>
#include <unistd.h>

#include "tests/kernel/rig.h"

static void retrigger(const struct gadget *gadget)
{
	shell("udevadm trigger --action=change %s; udevadm settle", gadget->node);
}

KERNEL_TEST(device_that_udev_hides_from_libinput_is_ignored_unless_it_is_a_pad)
{
	const struct design touchpad = {
		"Touchpad",
		.maximum = 4095,
		.controls = CONTROLS(BTN_LEFT, BTN_TOUCH, BTN_TOOL_FINGER, ABS(ABS_X), ABS(ABS_Y)),
	};

	set_udev_rule("ATTRS{name}==\"Touchpad|Pad\", ENV{LIBINPUT_IGNORE_DEVICE}=\"1\"");
	daemon_start("");

	struct gadget *hidden = gadget_create(touchpad);

	await(strstr(node_status(hidden, "ignored"), "LIBINPUT_IGNORE_DEVICE"));
	assert_string_equal(node_status(plug(pad), "reader"), "libevdev");
}

static void touch_once(struct gadget *panel, int32_t x, int32_t y)
{
	put(panel, ABS(ABS_X), x);
	put(panel, ABS(ABS_Y), y);
	touch(panel, 0, x, y);
	touch(panel, 0, -1, 0);
	settle();
}

KERNEL_TEST(udevs_calibration_applies_to_every_panel_and_doctor_says_when_rotation_does_too)
{
	set_udev_rule("ATTRS{name}==\"Panel\", ENV{LIBINPUT_CALIBRATION_MATRIX}=\"0 -1 1 1 0 0\"");
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *panels[] = { plug(single_touch), plug(multitouch) };

	tact_set_viewport(game->tact, 4096, 4096);
	for (size_t i = 0; i < LENGTH(panels); i++) {
		settle();
		touch_once(panels[i], 1000 + 100 * (int32_t)i, 500);
		assert_at(&game->pointer, 3596, 1000 + 100 * (float)i);
	}
	assert_null(strstr(shell(TACTCTL " doctor"), "LIBINPUT_CALIBRATION_MATRIX"));
	daemon_reload("[device]\nname = Panel\nrotation = 90");
	assert_int_equal(
		count_of(shell(TACTCTL " doctor"), "both udev's LIBINPUT_CALIBRATION_MATRIX"), 2);
}

KERNEL_TEST(keyboard_that_udev_moves_to_another_seat_is_let_go_and_can_come_back)
{
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *keys = plug(keyboard);

	set_udev_rule("ATTRS{name}==\"Keyboard\", ENV{ID_SEAT}=\"seat1\"");
	retrigger(keys);
	await(strstr(node_status(keys, "ignored"), "another seat"));
	tap(keys, KEY_A);
	set_udev_rule("ATTRS{name}==\"Keyboard\", ENV{ID_SEAT}=\"seat0\"");
	retrigger(keys);
	tap(await_gadget(keys), KEY_B);
	settle();
	assert_string_equal(game->text, "b");
}

KERNEL_TEST(console_keymap_gives_the_layout_or_a_warning)
{
	shell("echo KEYMAP=de-latin1 >/etc/vconsole.conf");
	daemon_start("");
	assert_string_equal(status_of("/layout/layout"), "de");
	assert_string_equal(status_of("/problems"), "{ }");
	shell("echo 'KEYMAP=\"my-own\"' >/etc/vconsole.conf");
	daemon_reload("");
	assert_contains(shell(TACTCTL " doctor"), "console keymap \"my-own\"");
	daemon_reload("layout = fr");
	unlink("/etc/vconsole.conf");
	assert_string_equal(status_of("/problems"), "{ }");
}

KERNEL_TEST(quirks_that_libinput_refuses_are_a_fault)
{
	shell("mkdir -p " RIG_FOLDER
	      "/quirks; printf '[x]\\nMatchName=*\\nAttrNonsense=1\\n' >" RIG_FOLDER
	      "/quirks/10-x.quirks");
	daemon_start_under("env LIBINPUT_QUIRKS_DIR=" RIG_FOLDER "/quirks", "");
	plug(mouse);
	assert_contains(shell(TACTCTL " doctor"), "libinput cannot load its quirks");
	assert_int_equal(shell_status, 1);
}

KERNEL_TEST(daemon_that_cannot_see_libinputs_reads_says_so_and_does_without_it)
{
	daemon_pid = spawn("exec '%s/tests/daemon/unhooked-tactd' 2>" RIG_FOLDER "/log", BUILD_DIR);
	assert_contains(status_of("/problems/libinput"), "read through libevdev instead");

	struct game *game = game_start("KEY_W", 0);
	struct gadget *keys = plug(keyboard);

	assert_string_equal(node_status(keys, "reader"), "libevdev");
	set(keys, KEY_W, 1);
	await(heard(game, "KEY_W").held);
	unplug(keys);
	settle();
	assert_edges(heard(game, "KEY_W"), 1, 1, 1);
}

/* A shell under the server's name stands in for it, with the arguments that startx gives. */
KERNEL_TEST(x_server_that_logind_does_not_know_of_counts_as_a_desktop)
{
	daemon_start("");

	struct gadget *keys = plug(keyboard);

	shell("cp /bin/sh " RIG_FOLDER "/Xorg; mkfifo " RIG_FOLDER "/never");

	pid_t server = spawn("exec " RIG_FOLDER "/Xorg -c 'read x <" RIG_FOLDER "/never' :0 vt%s",
			     status_of("/console/vt"));

	await(strstr(shell("cat /proc/%d/comm", server), "Xorg"));

	struct game *game = game_start("", 0);

	await(strstr(node_status(keys, "ignored"), "desktop"));
	game_stop(game);
	finish(server, SIGKILL);
	await(strcmp(status_of("/seat"), "null") == 0);
	game_start("", 0);
	await_gadget(keys);
}
