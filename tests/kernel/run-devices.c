/* Whole devices under "tactctl run", those that come late, and what a program sends back to them. */
#include <fcntl.h>
#include <linux/uinput.h>
#include <signal.h>
#include <unistd.h>

#include "common/file.h"
#include "tests/kernel/hid-pad.h"
#include "tests/kernel/run-rig.h"

/* It lists the devices again at each cue, under the title "late". */
#define LISTS_AGAIN "while read cue <" CUE "; do " LISTER " late exit; done"

static const struct design gun = {
	.name = "Gun",
	.controls =
		(const uint16_t[]){ BTN_LEFT, BTN_RIGHT, BTN_1, BTN_8, ABS(ABS_X), ABS(ABS_Y), 0 },
	.maximum = 4095,
};

static const struct design wheel = {
	.name = "Acme Racing Wheel",
	.vendor = 0x1234,
	.product = 0x0001,
	.controls = (const uint16_t[]){ BTN_TRIGGER, BTN_TRIGGER_HAPPY3, ABS(ABS_X), ABS(ABS_GAS),
					ABS(ABS_BRAKE), ABS(ABS_HAT0X), ABS(ABS_HAT0Y), 0 },
	.maximum = 65535,
	.forces = (const uint16_t[]){ FF_CONSTANT, FF_SPRING, FF_AUTOCENTER, 0 },
};

/* The node is opened through the sandbox's own path, to show that the program could. */
static struct listener *listen_to_late(const char *label)
{
	char path[64];

	snprintf(path, sizeof(path), "late/%s ", label);
	await(*shell(
		AS_USER
		" sh -c 'test -r /proc/$(pgrep -x tact-run-init)/root/dev/input/tact-%s && echo yes'",
		label));

	size_t listings = count_of(run_output(), "late is ready");

	give_cue();
	await(count_of(run_output(), "late is ready") > listings);
	assert_contains(run_output(), path);
	path[strlen(path) - 1] = '\0';
	return listen_to(path);
}

RUN_TEST(gun_is_its_players_absolute_pointer_with_all_its_buttons)
{
	users_daemon_start("[device gun]\nname = Gun\nplayer = 2\n");

	struct gadget *pistol = plug(gun);
	pid_t run = run_start("--players 2", "");
	struct listener *aim = listen_to("game/pointer2"), *motion = listen_to("game/mouse");

	put(pistol, ABS(ABS_X), 1024);
	set(pistol, ABS(ABS_Y), 3072);
	tap(pistol, BTN_LEFT);
	tap(pistol, BTN_8);
	assert_sent(aim, "ABS_X=8192 ABS_Y=24576 BTN_LEFT=1 BTN_LEFT=0 BTN_8=1 BTN_8=0 ");
	assert_string_equal(sent(motion), "");
	finish(run, SIGTERM);
}

RUN_TEST(panel_gun_and_further_pad_that_come_late_reach_the_program)
{
	users_daemon_start(
		"[device]\nname = Gun\nplayer = 1\n[device]\nport = usb-1\nplayer = 1\n");
	plug(in_port(pad, "usb-1"));

	pid_t run = run_start("", LISTS_AGAIN);
	struct listener *motion = listen_to("game/mouse");
	struct gadget *panel = plug(multitouch), *pistol = plug(gun),
		      *second = plug(in_port(pad, "usb-2"));
	struct listener *screen = listen_to_late("touchscreen"), *aim = listen_to_late("pointer1"),
			*two = listen_to_late("pad2");

	touch(panel, 0, 1024, 2048);
	await(strstr(sent(screen), "ABS_X=8192 ABS_Y=16384 BTN_TOUCH=1 "));
	tap(pistol, BTN_1);
	assert_sent(aim, "BTN_1=1 BTN_1=0 ");
	tap(second, BTN_SOUTH);
	assert_sent(two, "BTN_SOUTH=1 BTN_SOUTH=0 ");
	assert_string_equal(sent(motion), "");
	assert_null(strstr(run_output(), "warning"));
	finish(run, SIGTERM);
}

RUN_TEST(each_player_with_a_mouse_has_their_own)
{
	users_daemon_start(
		"[device]\nport = usb-1\nplayer = 1\n[device]\nport = usb-2\nplayer = 2\n");

	struct gadget *left = plug(in_port(mouse, "usb-1")), *right = plug(in_port(mouse, "usb-2"));
	pid_t run = run_start("", "");
	struct listener *one = listen_to("game/mouse1"), *two = listen_to("game/mouse2");

	set(left, REL(REL_X), 3);
	set(right, REL(REL_Y), -4);
	tap(right, BTN_LEFT);
	assert_sent(one, "REL_X=3 ");
	assert_sent(two, "REL_Y=-4 BTN_LEFT=1 BTN_LEFT=0 ");
	assert_contains(run_output(), "game/mouse ");
	finish(run, SIGTERM);
}

RUN_TEST(opposite_directions_are_held_together_and_unnamed_buttons_arrive)
{
	struct design mat = { .name = "Mat",
			      .controls = CONTROLS(BTN_TRIGGER, BTN_THUMB, BTN_TOP, ABS(ABS_X),
						   ABS(ABS_Y)),
			      .maximum = 255 };

	users_daemon_start(
		"[device]\nname = Mat\nmapping = dpleft:BTN_TRIGGER,dpright:BTN_THUMB\n");

	struct gadget *arrows = plug(mat);
	pid_t run = run_start("", "");
	struct listener *one = listen_to("game/pad1");

	set(arrows, BTN_TRIGGER, 1);
	set(arrows, BTN_THUMB, 1);
	await(strstr(sent(one), "BTN_DPAD_LEFT=1") && strstr(sent(one), "BTN_DPAD_RIGHT=1"));
	one->count = 0;
	tap(arrows, BTN_TOP);
	assert_sent(one, "BTN_TRIGGER_HAPPY13=1 BTN_TRIGGER_HAPPY13=0 ");
	finish(run, SIGTERM);
}

/* Answers the daemon's uploads, and returns whether it has started or stopped an effect. */
static bool motor_turns(const struct gadget *stick, bool on, struct ff_effect *effect)
{
	for (struct input_event event; read(stick->fd, &event, sizeof(event)) > 0;) {
		struct uinput_ff_upload upload = { .request_id = (uint32_t)event.value };
		struct uinput_ff_erase erase = { .request_id = (uint32_t)event.value };

		if (event.type == EV_FF && event.value == on)
			return true;
		if (event.type == EV_UINPUT && event.code == UI_FF_UPLOAD) {
			ioctl(stick->fd, UI_BEGIN_FF_UPLOAD, &upload);
			ioctl(stick->fd, UI_END_FF_UPLOAD, &upload);
			*effect = upload.effect;
		} else if (event.type == EV_UINPUT) {
			ioctl(stick->fd, UI_BEGIN_FF_ERASE, &erase);
			ioctl(stick->fd, UI_END_FF_ERASE, &erase);
		}
	}
	return false;
}

static void play_on(const struct listener *device, struct ff_effect *effect)
{
	assert_int_equal(ioctl(device->fd, EVIOCSFF, effect), 0);

	struct input_event play = { .type = EV_FF, .code = (uint16_t)effect->id, .value = 1 };

	assert_int_equal(write(device->fd, &play, sizeof(play)), sizeof(play));
}

RUN_TEST(rumble_reaches_that_players_pad_until_the_effect_ends)
{
	struct design design = pad;

	design.rumbles = true;
	users_daemon_start("");

	struct gadget *first = plug(in_port(design, "usb-1")),
		      *second = plug(in_port(design, "usb-2"));
	pid_t run = run_start("", "");
	struct listener *two = listen_to("game/pad2");
	struct ff_effect effect = { FF_RUMBLE, -1, .replay.length = 1500,
				    .u.rumble = { 40000, 0 } },
			 played = { 0 };

	play_on(two, &effect);
	await(motor_turns(second, true, &played));
	assert_in_range(played.u.rumble.strong_magnitude, 39990, 40010);
	assert_int_equal(played.u.rumble.weak_magnitude, 0);
	await(motor_turns(second, false, &played));
	assert_false(motor_turns(first, true, &played));
	assert_int_equal(ioctl(two->fd, EVIOCRMFF, effect.id), 0);
	finish(run, SIGTERM);
}

RUN_TEST(wheel_appears_as_itself_and_its_pedals_rest_when_the_seat_goes)
{
	users_daemon_start("");

	struct gadget *real = plug(wheel);
	struct input_absinfo range;
	struct input_id id;

	set(real, ABS(ABS_X), 32768);
	set(real, ABS(ABS_BRAKE), 65535);

	pid_t run = run_start("", "");
	struct listener *copy = listen_to("game/joystick1"), *one = listen_to("game/pad1");

	assert_int_equal(ioctl(copy->fd, EVIOCGID, &id), 0);
	assert_int_equal(id.vendor, 0x1234);
	assert_int_equal(ioctl(copy->fd, EVIOCGABS(ABS_BRAKE), &range), 0);
	assert_int_equal(range.maximum, 65535);
	set(real, ABS(ABS_X), 32801);
	assert_sent(copy, "ABS_X=32801 ");
	set(real, ABS(ABS_BRAKE), 12345);
	assert_sent(copy, "ABS_BRAKE=12345 ");
	tap(real, BTN_TRIGGER_HAPPY3);
	assert_sent(copy, "BTN_TRIGGER_HAPPY3=1 BTN_TRIGGER_HAPPY3=0 ");
	set(real, ABS(ABS_HAT0X), 1);
	set(real, ABS(ABS_HAT0X), 0);
	assert_sent(copy, "ABS_HAT0X=1 ABS_HAT0X=0 ");
	bring_to_front(3);
	await(strstr(sent(copy), "ABS_X=32768 ") && strstr(sent(copy), "ABS_BRAKE=65535 "));
	copy->count = 0;
	bring_to_front(5);
	await(strstr(sent(copy), "ABS_X=32801 ") && strstr(sent(copy), "ABS_BRAKE=12345 "));
	assert_string_equal(sent(one), "");
	finish(run, SIGTERM);
}

RUN_TEST(wheel_rests_while_the_daemon_is_away)
{
	users_daemon_start("");

	struct gadget *real = plug(wheel);
	pid_t run = run_start("", "");
	struct listener *copy = listen_to("game/joystick1");

	set(real, ABS(ABS_GAS), 60000);
	await(strstr(sent(copy), "ABS_GAS=60000 "));
	copy->count = 0;
	daemon_stop(SIGKILL);
	await(strstr(sent(copy), "ABS_GAS=0 "));
	finish(run, SIGTERM);
}

RUN_TEST(two_like_sticks_of_one_player_stay_apart)
{
	struct design stick = { .name = "Stick",
				.vendor = 0x1234,
				.product = 0x0002,
				.controls = CONTROLS(BTN_TRIGGER, ABS(ABS_X), ABS(ABS_Y),
						     ABS(ABS_THROTTLE)),
				.maximum = 16383 };

	users_daemon_start("[device]\nname = Stick\nplayer = 1\n");

	struct gadget *left = plug(in_port(stick, "usb-1")), *right = plug(in_port(stick, "usb-2"));
	pid_t run = run_start("", "");
	struct listener *one = listen_to("game/joystick1"), *two = listen_to("game/joystick1-2");

	set(left, BTN_TRIGGER, 1);
	assert_sent(one, "BTN_TRIGGER=1 ");
	set(right, BTN_TRIGGER, 1);
	assert_sent(two, "BTN_TRIGGER=1 ");
	set(right, ABS(ABS_X), 12345);
	await(strstr(sent(two), "ABS_X=12345 "));
	assert_string_equal(sent(one), "");
	finish(run, SIGTERM);
}

RUN_TEST(short_taps_of_a_stick_on_raw_axes_last_until_they_are_read)
{
	struct design stick = { .name = "Stick",
				.controls = CONTROLS(BTN_TRIGGER, ABS(ABS_X), ABS(ABS_Y)),
				.maximum = 255 };

	users_daemon_start("[device]\nname = Stick\ntreat-as = joystick\n");

	struct gadget *real = plug(stick);

	set(real, ABS(ABS_X), 127);

	pid_t run = run_start("", "");
	struct listener *copy = listen_to("game/joystick1");

	kill(run, SIGSTOP);
	for (int i = 0; i < 3; i++) {
		set(real, ABS(ABS_X), 255);
		set(real, ABS(ABS_X), 127);
	}
	status_of("/seat"); /* it reads its devices before it answers */
	kill(run, SIGCONT);
	await(count_of(sent(copy), "ABS_X=255 ") == 3);
	finish(run, SIGTERM);
}

RUN_TEST(programs_force_reaches_the_wheel_and_stops_when_run_is_killed)
{
	users_daemon_start("");

	struct gadget *real = plug(wheel);
	pid_t run = run_start("", "");
	struct listener *copy = listen_to("game/joystick1");
	struct ff_effect effect = { FF_CONSTANT, -1, 0xc000, .u.constant.level = 16000 },
			 played = { 0 };

	play_on(copy, &effect);
	await(motor_turns(real, true, &played));
	assert_int_equal(played.type, FF_CONSTANT);
	assert_int_equal(played.direction == 0x4000 ? -played.u.constant.level :
						      played.u.constant.level,
			 16000);
	kill(run, SIGKILL);
	await(motor_turns(real, false, &played));
	finish(run, SIGKILL);
}

RUN_TEST(sdl2_reads_a_wheels_brake_and_its_force_ends_with_the_seat)
{
	users_daemon_start("");
	shell("install -m755 " BUILD_DIR "/tests/kernel/sdl-player " RIG_FOLDER);

	struct gadget *real = plug(wheel);
	pid_t run = run_spawn("-- ./sdl-player");
	struct ff_effect played = { 0 };

	await_patiently(motor_turns(real, true, &played));
	assert_int_equal(abs(played.u.constant.level), 12000);
	assert_contains(run_output(), "Acme Racing Wheel has 3 axes\n");
	await(strstr(run_output(), "controllers\n"));
	set(real, ABS(ABS_BRAKE), 20000);
	set(real, ABS(ABS_BRAKE), 65535);
	await(strstr(run_output(), "axis2=32767 "));
	bring_to_front(3);
	await(motor_turns(real, false, &played));
	finish(run, SIGTERM);
}

RUN_TEST(pads_sensors_are_a_motion_device_and_can_drive_a_stick)
{
	users_daemon_start("");
	write_profile("'PAD_RIGHT_X': 'PAD_GYRO_YAW*-0.5'");

	struct hid_pad *hid = hid_pad_create(DUALSENSE, 1, BUS_USB);

	await(strstr(status_of("/devices"), "gyro"));

	pid_t run = run_start("--profile " PROFILE, "");
	struct listener *motion = listen_to("game/motion1"), *one = listen_to("game/pad1");

	hid->state.gyro[1] = 90;
	await((hid_pad_send(hid, 4000),
	       strstr(sent(motion), "ABS_RY=") && strstr(sent(one), "ABS_RX=-32768 ")));
	assert_contains(sent(motion), "MSC_TIMESTAMP=");
	await(strstr(sent(one), "ABS_RX=0 "));
	finish(run, SIGTERM);
	hid_pad_destroy(hid);
}

static bool is_lit(const struct gadget *keys, int light)
{
	CLEANUP(close_file) int fd = open(keys->node, O_RDONLY | O_CLOEXEC);
	uint8_t lights = 0;

	assert_true(ioctl(fd, EVIOCGLED(1), &lights) > 0);
	return lights >> light & 1;
}

RUN_TEST(programs_keyboard_lights_reach_the_real_ones_while_it_runs)
{
	users_daemon_start("numlock = yes\n");

	struct gadget *keys = plug(keyboard);
	pid_t run = run_start("", "");
	struct listener *typed = listen_to("game/keyboard");
	struct input_event lamp[] = { { .type = EV_LED, .code = LED_SCROLLL, .value = 1 },
				      { .type = EV_SYN } };

	assert_int_equal(write(typed->fd, lamp, sizeof(lamp)), sizeof(lamp));
	await(is_lit(keys, LED_SCROLLL) && is_lit(keys, LED_NUML));
	game_start("", 0);
	await(!is_lit(keys, LED_SCROLLL));
	finish(run, SIGTERM);
}

RUN_TEST(node_that_the_operator_lets_through_is_the_only_one)
{
	users_daemon_start("");
	shell("mknod -m666 /dev/hidraw7 c 1 3; mknod -m666 /dev/hidraw8 c 1 3; ln -s hidraw8 /dev/lamps");

	int status = run_status(
		run_spawn("--pass /dev/lamps -- sh -c 'echo on >/dev/lamps && echo /dev/hidraw*'"));

	shell("rm /dev/hidraw[78] /dev/lamps");
	assert_int_equal(status, 0);
	assert_string_equal(run_output(), "/dev/hidraw8\n");
	assert_int_equal(run_status(run_spawn("--pass /dev/lamps -- true")), 125);
	assert_string_equal(run_output(),
			    "tactctl: --pass: /dev/lamps: No such file or directory\n");
}
