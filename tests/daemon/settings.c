/* Settings as a game feels them, changing them under it, and who is told of their faults. */
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#define BAD "// my kiosk\n\nlocked = yes;\n[device]\nname = a\nlayout = klingon\n"

static const char *write_default_file(const char *text)
{
	const char *path = scratch_path("config/tact/tactd.ini");

	assert_int_equal(file_write_atomic(path, text, strlen(text), 0600), 0);
	return path;
}

static int stop_and_remove_file(UNUSED void **state)
{
	remove(scratch_path("config/tact/tactd.ini"));
	return daemon_stop();
}

static void assert_names_each_line(const char *output)
{
	assert_contains(output, "tactd.ini:1: expected");
	assert_contains(output, "tactd.ini:3: locked = yes;");
	assert_contains(output, "tactd.ini:6: cannot load the keyboard layout");
}

static struct tact *connect_with_pad(const char *port, int *device)
{
	struct tact *client = tact_connect("test", TACT_CONTROL);

	*device = tact_virtual_add(client, TACT_DEVICE_PAD,
				   &(struct tact_virtual_options){ .name = "Stick", .port = port });
	assert_int_equal(tact_sync(client, TEST_TIMEOUT_MS), 0);
	return client;
}

#define SETTINGS_TEST(name) TEST_WITH(name, NULL, stop_and_remove_file)

SETTINGS_TEST(every_bad_line_is_named_by_the_log_the_check_and_doctor)
{
	const char *path = write_default_file(BAD);

	assert_names_each_line(
		program_run(1, (const char *[]){ TACTD, "--check-config", path, NULL }));
	daemon_start(NULL);
	assert_names_each_line(daemon_log());
	assert_names_each_line(run_tactctl(1, "doctor"));
}

SETTINGS_TEST(refused_reload_stays_a_fault_until_one_succeeds)
{
	daemon_start(NULL);
	write_default_file(BAD);
	assert_contains(run_tactctl(1, "reload"), "tactd.ini:3");
	assert_names_each_line(run_tactctl(1, "doctor"));
	write_default_file("");
	run_tactctl(0, "reload");
	run_tactctl(0, "doctor");
}

SETTINGS_TEST(check_fails_when_its_output_is_lost)
{
	const char *argv[] = { "/bin/sh", "-c", "exec \"$0\" --check-config /dev/null >/dev/full",
			       TACTD, NULL };

	assert_contains(program_run(1, argv), "No space left on device");
}

SETTINGS_TEST(flag_keeps_the_lock_when_the_file_cannot_be_read)
{
	const char *path = write_default_file("");

	assert_true(unlink(path) == 0 && mkdir(path, 0700) == 0);
	daemon_start(NULL);
	assert_contains(run_tactctl(1, "doctor"),
			"without any of its settings, \"locked\" included");
	daemon_start("--locked", "always", NULL);
	assert_contains(run_tactctl(0, "status"), "locked always");
	assert_contains(run_tactctl(0, "status"), "Is a directory");
}

SETTINGS_TEST(doctor_names_a_missing_stick_an_idle_section_and_two_pads_on_one_player)
{
	int device = 0;

	write_default_file(
		"[device]\nport = left*\nplayer = 1\n[device]\nport = right\nplayer = 2\n"
		"[device]\nname = Scaner\ntext-only = yes\n");
	daemon_start(NULL);

	struct tact *clients[] = { connect_with_pad("left", &device),
				   connect_with_pad("left2", &device), NULL };
	const char *output = run_tactctl(1, "doctor");

	assert_contains(output, "tactd.ini:4: player 2's device is missing");
	assert_contains(output, "tactd.ini:7: this section matches no device");
	assert_contains(output, "are both player 1");
	clients[2] = connect_with_pad("right", &device);
	assert_null(strstr(run_tactctl(0, "doctor"), "device is missing"));
	for (size_t i = 0; i < LENGTH(clients); i++)
		tact_disconnect(clients[i]);
}

SETTINGS_TEST(two_sections_for_one_encoder_are_both_named)
{
	int device = 0;

	write_default_file(
		"[device]\nname = Stick\nplayer = 1\n[device]\nname = stick\nplayer = 2\n");
	daemon_start(NULL);
	assert_contains(daemon_log(), "the sections at lines 1 and 4");

	struct tact *client = connect_with_pad("left", &device);

	write_default_file(
		"[device]\nname = Stick\nplayer = 1\n[device]\nport = left\nplayer = 2\n");
	run_tactctl(0, "reload");
	assert_contains(run_tactctl(0, "doctor"),
			":1: this section gives no device to player 1, since the one at line 4");
	tact_disconnect(client);
}

SETTINGS_TEST(assign_refuses_a_device_whose_section_has_a_player)
{
	int device = 0;

	write_default_file("\n[device]\nport = left\nplayer = 1\n");
	daemon_start(NULL);

	struct tact *client = connect_with_pad("left", &device);

	assert_contains(run_tactctl(1, "assign", "1", "2"),
			"tactd.ini:2 gives \"Stick\" its player");
	assert_contains(run_tactctl(0, "devices", "--json"), "\"player\":1,");
	tact_disconnect(client);
}

SETTINGS_TEST(bad_line_costs_its_whole_section_only_if_it_may_say_which_devices_are_meant)
{
	int device;

	write_default_file("\n[device]\nname = Stick\ndebonce = 5\nrotation = 7\nplayer = 2\n"
			   "[device]\nname = Stick\nprot = right\nplayer = 3\n");
	daemon_start(NULL);

	struct tact *client = connect_with_pad("left", &device);
	const char *output = run_tactctl(1, "doctor");

	assert_contains(output, "tactd.ini:4: unknown key");
	assert_contains(output, "tactd.ini:5: rotation = 7");
	assert_contains(output, "tactd.ini:7: this whole [device] section is skipped");
	assert_null(strstr(output, "tactd.ini:2: this whole"));
	assert_contains(run_tactctl(0, "devices", "--json"), "\"player\":2,");
	tact_disconnect(client);
}

static const char *reload(int status, const char *settings)
{
	scratch_write("rig.ini", settings);
	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	return run_tactctl(status, "reload");
}

static const char *typed(void)
{
	update();
	return text_of(rig.player);
}

DAEMON_TEST(compose_key_and_num_lock_follow_the_settings)
{
	reload(0, "options = compose:ralt\nnumlock = yes\nlocale = en_US.UTF-8\n");
	tap(KEY_RIGHTALT);
	tap(KEY_S);
	tap(KEY_S);
	tap(KEY_KP7);
	assert_string_equal(typed(), "ß7");
}

DAEMON_TEST(num_lock_also_follows_on_a_keyboard_with_its_own_layout)
{
	reload(0, "numlock = no\n[device]\nkind = keyboard\nlayout = de\n");
	tap(KEY_KP1);
	reload(0, "numlock = yes\n[device]\nkind = keyboard\nlayout = de\n");
	tap(KEY_KP7);
	assert_string_equal(typed(), "7");
}

DAEMON_TEST(keyboards_share_their_modifiers_unless_one_has_its_own)
{
	reload(0, "[device]\nport = apart\nown-modifiers = yes\n");

	int joined = plug(TACT_DEVICE_KEYBOARD);
	int apart = tact_virtual_add(rig.game, TACT_DEVICE_KEYBOARD,
				     &(struct tact_virtual_options){ .port = "apart" });

	press(KEY_LEFTSHIFT);
	set_on(joined, KEY_A, 1);
	set_on(joined, KEY_A, 0);
	set_on(apart, KEY_B, 1);
	set_on(apart, KEY_B, 0);
	assert_string_equal(typed(), "Ab");
}

DAEMON_TEST(bad_file_keeps_the_old_settings_and_sighup_loads_a_good_one)
{
	reload(0, "[device]\nkind = keyboard\nlayout = de\n");
	assert_contains(reload(1, "[device]\nkind = keyboard\nlayuot = fr\n"), "rig.ini:3");
	tap(KEY_Y);
	assert_string_equal(typed(), "z");
	scratch_write("rig.ini", "");
	kill(daemon_pid(), SIGHUP);
	update_until(rig.game, tact_frame_info(frame).devices_changed);
	tap(KEY_Y);
	assert_string_equal(typed(), "y");
}

DAEMON_TEST(locks_outlast_a_restart_and_spare_a_keyboard_with_its_own_modifiers)
{
	int apart = tact_virtual_add(rig.game, TACT_DEVICE_KEYBOARD,
				     &(struct tact_virtual_options){ .port = "apart" });

	reload(0, "[device]\nport = apart\nown-modifiers = yes\n");
	tap(KEY_CAPSLOCK);
	tap(KEY_NUMLOCK);
	update();
	assert_int_equal(daemon_stop(), 0);
	update_until(rig.game, !tact_frame_info(frame).focused);
	daemon_start("--config", scratch_path("rig.ini"), NULL);
	update_until(rig.game, tact_frame_info(frame).focused);
	tap(KEY_A);
	tap(KEY_KP7);
	set_on(apart, KEY_B, 1);
	set_on(apart, KEY_B, 0);
	assert_string_equal(typed(), "A7b");
}

SETTINGS_TEST(finger_in_a_zone_is_that_button_and_no_touch)
{
	write_default_file("[device]\nkind = touchscreen\nrotation = 180\n"
			   "zones = BTN_0: 0 0 0.1 0.1, pad_south : .8 .7 .2 .3\n");
	daemon_start(NULL);

	struct tact *game = tact_connect("test", TACT_CONTROL);
	int panel = tact_virtual_add(game, TACT_DEVICE_TOUCHSCREEN, NULL);
	tact_context corner = attach_one(game, "Corner", "BTN_0", PLAIN_CONTEXT),
		     jump = attach_one(game, "Jump", "PAD_SOUTH", PLAIN_CONTEXT);

	update_until(game, tact_context_state(game, jump) == TACT_CONTEXT_LIVE);
	tact_virtual_touch(game, panel, 1, TACT_PHASE_PRESS, 1, 1);
	tact_virtual_touch(game, panel, 2, TACT_PHASE_PRESS, 0.95F, 0.95F);
	tact_virtual_touch(game, panel, 2, TACT_PHASE_MOVE, 0.5F, 0.5F);
	tact_virtual_touch(game, panel, 1, TACT_PHASE_RELEASE, 0, 0);
	tact_virtual_touch(game, panel, 3, TACT_PHASE_PRESS, 0.1F, 0.1F);
	update_until(game, tact_held(frame, jump, "Jump"));

	const struct tact_frame *held = tact_update(game);

	assert_true(tact_held(held, corner, "Corner"));
	assert_false(tact_held(held, corner, TACT_UI_CLICK));
	assert_null(tact_contact(held, 0));
	tact_virtual_touch(game, panel, 2, TACT_PHASE_RELEASE, 0, 0);
	tact_virtual_touch(game, panel, 4, TACT_PHASE_PRESS, 0.5F, 0.5F);
	tact_virtual_touch(game, panel, 4, TACT_PHASE_MOVE, 1, 1);
	update_until(game, tact_held(frame, corner, TACT_UI_CLICK) &&
				   !tact_held(frame, corner, "Corner"));
	tact_virtual_touch(game, panel, 3, TACT_PHASE_CANCEL, 0, 0);
	update_until(game, tact_action(frame, jump, "Jump").cancels);
	tact_disconnect(game);
}

SETTINGS_TEST(bad_zone_is_refused_by_its_line)
{
	static const char *const cases[][2] = {
		{ "BTN_0: 0 0 0.1", "such as BTN_0: 0 0 0.1 0.1" },
		{ "BTN_0: 0 0 0.1 0.1 0.1", "such as BTN_0: 0 0 0.1 0.1" },
		{ "BTN_0: 0.9 0 0.2 0.1", "leaves the screen" },
		{ "BTN_0: 0 0 100 100", "runs from 0 to 1" },
		{ "BTN_0: 0 0 0 nan", "is empty" },
		{ "PAD_SUOTH: 0 0 1 1", "did you mean \"PAD_SOUTH\"?" },
		{ "PAD_LEFT_X: 0 0 1 1", "must name keys or buttons" },
	};
	char text[256];

	for (size_t i = 0; i < LENGTH(cases); i++) {
		snprintf(text, sizeof(text), "[device]\nkind = touchscreen\nzones = %s\n",
			 cases[i][0]);

		const char *output =
			program_run(1, (const char *[]){ TACTD, "--check-config",
							 write_default_file(text), NULL });

		assert_contains(output, "tactd.ini:3: zones");
		assert_contains(output, cases[i][1]);
	}
}
