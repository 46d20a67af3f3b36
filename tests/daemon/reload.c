/* Settings as a game feels them, and changing them under it. */
#include <signal.h>

#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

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
