/* Players as a game on the daemon sees them, also several on one device. */
#include <stdio.h>

#include "common/file.h"
#include "tests/support/program.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

DAEMON_TEST(pad_past_the_last_player_gets_none_and_a_warning)
{
	for (int player = 2; player <= TACT_MAX_PLAYERS; player++)
		plug(TACT_DEVICE_PAD);
	update();
	assert_null(tact_next_warning(rig.game));

	tact_virtual_add(rig.game, TACT_DEVICE_PAD,
			 &(struct tact_virtual_options){ .name = "Late" });
	update();
	assert_string_equal(tact_next_warning(rig.game),
			    "\"Late\" has no player: tact is limited to 16");
}

static const struct tact_device *last_device(void)
{
	size_t count = 0;

	while (tact_device(rig.game, count))
		count++;
	return tact_device(rig.game, count - 1);
}

DAEMON_TEST(pad_that_is_assigned_the_player_it_has_keeps_it_while_it_is_away)
{
	struct tact_virtual_options own = { .name = "Own", .port = "usb-1" };
	int handle = tact_virtual_add(rig.game, TACT_DEVICE_PAD, &own);

	update();
	assert_int_equal(last_device()->player, 2);
	tact_assign_device(rig.game, last_device()->id, 2);
	update();
	tact_virtual_remove(rig.game, handle);
	tact_virtual_add(rig.game, TACT_DEVICE_PAD,
			 &(struct tact_virtual_options){ .name = "Visitor", .port = "usb-2" });
	update();
	assert_string_equal(last_device()->name, "Visitor");
	assert_int_equal(last_device()->player, 3);
}

static const char *warning_for_file_of(size_t size)
{
	static char text[512];
	AUTO_FREE char *contents = NULL;

	assert_int_equal(
		asprintf(&contents, "%-*s", (int)size, "{\"version\": 1, \"devices\": []}"), size);
	assert_int_equal(
		file_write_atomic(scratch_path("state/tact/players.json"), contents, size, 0600),
		0);
	daemon_start(NULL);

	struct tact *game = tact_connect("game", 0);

	update_until(game, tact_frame_info(frame).focused);

	const char *warning = tact_next_warning(game);

	snprintf(text, sizeof(text), "%s", warning ? warning : "");
	tact_disconnect(game);
	assert_int_equal(daemon_stop(), 0);
	return text;
}

TEST(players_file_may_have_1_mib_and_no_more)
{
	assert_string_equal(warning_for_file_of(1 << 20), "");
	assert_contains(warning_for_file_of((1 << 20) + 1), "limit of 1 MiB");
}

#define ENCODER "[device encoder]\nport = panel\n"

static const char *reload(int status, const char *settings)
{
	scratch_write("rig.ini", settings);
	return run_tactctl(status, "reload");
}

static int plug_encoder(enum tact_device_kind kind)
{
	return tact_virtual_add(rig.game, kind, &(struct tact_virtual_options){ .port = "panel" });
}

static tact_context player_with(uint32_t player, const char *bindings)
{
	return attach_one(rig.game, "Act", bindings,
			  (struct tact_context_options){ .player = player });
}

DAEMON_TEST(mames_keys_are_two_players_pads_and_the_other_keys_stay_keys)
{
	unplug(rig.pad);
	reload(0, ENCODER "pad1 = MAME\npad2 = mame, guide:KEY_TAB\n");

	int encoder = plug_encoder(TACT_DEVICE_KEYBOARD);
	tact_context first = player_with(1, "PAD_SOUTH"), second = player_with(2, "PAD_SOUTH"),
		     menu = player_with(2, "PAD_GUIDE"), pause = player_with(0, "KEY_P"),
		     coin = player_with(0, "KEY_6");

	tact_capture(rig.game, TACT_CAPTURE_TEXT);
	set_on(encoder, KEY_A, 1);
	set_on(encoder, KEY_TAB, 1);
	set_on(encoder, KEY_6, 1);
	set_on(encoder, KEY_LEFTCTRL, 1);
	set_on(encoder, KEY_LEFTCTRL, 0);
	set_on(encoder, KEY_P, 1);
	update();
	assert_in(rig.frame, first, "Act", "+1 -1");
	assert_in(rig.frame, second, "Act", "held +1");
	assert_in(rig.frame, menu, "Act", "held +1");
	assert_in(rig.frame, pause, "Act", "held +1");
	assert_in(rig.frame, coin, "Act", "held +1");
	assert_int_equal(text_of(WHOLE_GAME)[0], 'p');
	assert_contains(run_tactctl(0, "devices"), "Pad 2 of Virtual keyboard");

	/* The players are the encoder's even while it is away. */
	unplug(encoder);
	plug(TACT_DEVICE_PAD);
	assert_in(update(), second, "Act", "-1 !1");
	assert_int_equal(tact_device(rig.game, 3)->player, 3);
	assert_contains(run_tactctl(1, "doctor"), "player 1's device is missing");
}

DAEMON_TEST(sixteen_players_share_one_joystick_and_the_later_gets_a_shared_control)
{
	char settings[2048] = ENCODER "pad1 = south:b16, leftx:ABS_RX~\n";

	for (unsigned player = 2; player <= TACT_MAX_PLAYERS; player++)
		snprintf(settings + strlen(settings), 64, "pad%u = south:b%u\n", player, player);
	reload(0, settings);

	int encoder = plug_encoder(TACT_DEVICE_JOYSTICK);
	tact_context first = player_with(1, "PAD_SOUTH"), last = player_with(16, "PAD_SOUTH"),
		     stick = player_with(1, "PAD_LEFT_X");

	set_on(encoder, BTN_JOYSTICK + 16, 1);
	set_on(encoder, TACT_ABS + ABS_RX, 1);
	update();
	assert_in(rig.frame, first, "Act", "");
	assert_in(rig.frame, last, "Act", "held +1");
	assert_near(tact_axis(rig.frame, stick, "Act"), -1);
}

DAEMON_TEST(reload_changes_only_the_pads_that_changed_and_leaves_no_key_stuck)
{
	reload(0, ENCODER "pad1 = south:KEY_A\npad2 = south:KEY_B\n");

	int encoder = plug_encoder(TACT_DEVICE_KEYBOARD);
	tact_context first = player_with(1, "PAD_SOUTH"), second = player_with(2, "PAD_SOUTH"),
		     key = player_with(0, "KEY_C");

	set_on(encoder, KEY_A, 1);
	set_on(encoder, KEY_B, 1);
	set_on(encoder, KEY_C, 1);
	update();
	reload(0, ENCODER "pad1 = south:KEY_A\npad2 = south:KEY_C\n");
	set_on(encoder, KEY_C, 0);
	update();
	assert_in(rig.frame, first, "Act", "held");
	assert_in(rig.frame, second, "Act", "-1 !1");
	assert_in(rig.frame, key, "Act", "-1");
}

DAEMON_TEST(mistakes_in_an_encoders_section_are_named)
{
	assert_contains(reload(1, ENCODER "pad5 = mame\n"), "only for players 1 to 4");
	assert_contains(reload(1, ENCODER "pad1 = suoth:KEY_A\n"), "did you mean \"south\"?");
	assert_contains(reload(1, ENCODER "pad1 = mame guide:KEY_P\n"), "needs a comma");
	assert_contains(reload(1, ENCODER "pad17 = mame1\n"), "pad17");
	assert_contains(reload(1, ENCODER "pad1 = mame\nmapping = south:KEY_A\n"), "cannot also");
	reload(0, ENCODER "pad5 = mame 1\npad6 = south:BTN_TRIGGER\n");
	plug_encoder(TACT_DEVICE_KEYBOARD);
	update();
	assert_contains(run_tactctl(1, "doctor"), "pad6 is not made");
}

DAEMON_TEST(axis_that_is_off_centre_goes_with_each_reload_to_its_new_owner)
{
	int encoder = plug_encoder(TACT_DEVICE_JOYSTICK);
	tact_context first = player_with(3, "PAD_LEFT_X"), second = player_with(4, "PAD_LEFT_X"),
		     raw = player_with(0, "ABS_RX");

	set_on(encoder, TACT_ABS + ABS_RX, 1);
	update();
	reload(0, ENCODER "pad3 = leftx:ABS_RX\n");
	assert_near(tact_axis(update(), first, "Act"), 1);
	reload(0, ENCODER "pad3 = leftx:ABS_RX\npad4 = leftx:ABS_RX\n");
	assert_near(tact_axis(update(), first, "Act"), 0);
	assert_near(tact_axis(rig.frame, second, "Act"), 1);
	set_on(encoder, TACT_ABS + ABS_RX, 0.5F);
	set_on(encoder, TACT_ABS + ABS_RX, 0);
	assert_near(tact_axis(update(), second, "Act"), 0);
	assert_near(tact_axis(rig.frame, raw, "Act"), 0);
}
