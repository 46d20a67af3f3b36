/* Kinds of device that people have reported trouble with. Their buttons' names are in names.c. */
#include <signal.h>

#include "tests/kernel/hid-device.h"
#include "tests/kernel/run-rig.h"

#define XY ABS(ABS_X), ABS(ABS_Y)
#define HID_XY HID_BYTE(0x01, 0x30), HID_BYTE(0x01, 0x31)
#define HID_OUTPUT 0x06, 0x00, 0xff, 0x09, 0x02, 0x75, 0x08, 0x95, 0x07, 0x91, 0x02
#define HID_KEYBOARD(id)                                                                       \
	HID_APPLICATION(0x01, 0x06), HID_REPORT(id), 0x05, 0x07, 0x19, 0x00, 0x29, 0x65, 0x15, \
		0x00, 0x25, 0x65, 0x75, 0x08, 0x95, 0x01, 0x81, 0x00, HID_END
#define HID_AIM(id) \
	HID_APPLICATION(0x01, 0x02), HID_REPORT(id), HID_BUTTONS(3), HID_PADDING(5), HID_XY, HID_END
#define HID_STICK(id) HID_JOYSTICK, HID_REPORT(id), HID_BUTTONS(16), HID_XY, HID_END
#define SEND(hid, ...) hid_device_send(hid, DESCRIPTOR(__VA_ARGS__))

static size_t count_devices(const struct game *game, uint16_t vendor)
{
	size_t count = 0;

	for (size_t i = 0; tact_device(game->tact, i); i++)
		count += tact_device(game->tact, i)->vendor == vendor;
	return count;
}

static void await_one_device(struct hid_device *hid, size_t host, const char *player)
{
	for (size_t i = 0; i < hid->node_count; i++)
		await(node_is(&hid->nodes[i], "player", player) &&
		      node_is(&hid->nodes[i], "grabbed", "true") &&
		      node_is(&hid->nodes[i], "part_of",
			      i == host ? "null" : hid->nodes[host].node));
	settle();
}

KERNEL_TEST(two_guns_of_three_nodes_each_are_players_1_and_2)
{
	struct hid_device *guns[2];

	daemon_start("");

	struct game *game = game_start("BTN_LEFT; KEY_5", 0);

	for (size_t i = 0; i < 2; i++) {
		guns[i] = hid_device_create((struct hid_design){
			"Unknown SindenLightgun", BUS_USB, 0x16c0, (uint16_t)(0x0f01 + i),
			DESCRIPTOR(HID_STICK(3), HID_KEYBOARD(1), HID_AIM(2)) });
		assert_int_equal(guns[i]->node_count, 3);
		await_one_device(guns[i], 2, i ? "2" : "1");
	}
	assert_int_equal(count_devices(game, 0x16c0), 2);
	SEND(guns[1], 2, 1, 128, 64);
	SEND(guns[1], 1, 0x22);
	await(heard(game, "BTN_LEFT").held && heard(game, "KEY_5").held);
	assert_at(last_record(game, TACT_RECORD_BUTTON, 0), 960, 270);
	assert_int_equal(last_record(game, TACT_RECORD_KEY, 0)->player, 2);
	daemon_stop(SIGTERM);
	daemon_start("");
	await_one_device(guns[0], 2, "1");
	await_one_device(guns[1], 2, "2");
}

KERNEL_TEST(menu_keys_on_a_node_of_their_own_are_the_pads)
{
	daemon_start("");

	struct game *game = game_start("PAD_BACK+PAD_START; PAD_GUIDE", 0);

	plug(pad);

	struct hid_device *hid = hid_device_create((struct hid_design){
		"Gamepad", BUS_BLUETOOTH, 0x1949, 0x0403,
		DESCRIPTOR(HID_APPLICATION(0x0c, 0x01), HID_REPORT(2), 0x0a, 0x24, 0x02, 0x0a, 0x23,
			   0x02, 0x15, 0x00, 0x25, 0x01, HID_FIELDS(1, 2), HID_PADDING(6), HID_END,
			   HID_GAMEPAD, HID_REPORT(1), HID_BUTTONS(16), HID_XY, HID_END) });

	await_one_device(hid, 1, "2");
	SEND(hid, 2, 3);
	SEND(hid, 1, 0x00, 0x08, 128, 128);
	await(heard(game, "PAD_BACK+PAD_START").held && heard(game, "PAD_GUIDE").held);
	assert_int_equal(count_devices(game, 0x1949), 1);
}

static struct hid_device *plug_encoder(uint16_t product)
{
	struct hid_device *hid = hid_device_create((struct hid_design){
		"DragonRise Inc.   Generic   USB  Joystick  ", BUS_USB, 0x0079, product,
		DESCRIPTOR(HID_JOYSTICK, HID_XY, HID_BUTTONS(16), HID_OUTPUT, HID_END), 0x110 });

	await_gadget(&hid->nodes[0]);
	return hid;
}

KERNEL_TEST(encoders_guessed_names_complete_a_reserved_chord)
{
	daemon_start("");

	struct hid_device *hid = plug_encoder(0x0006);
	pid_t reserver =
		spawn("exec " TACTCTL " reserve --once PAD_BACK+PAD_START >" RIG_FOLDER "/watch");

	await(strstr(shell("cat " RIG_FOLDER "/watch"), "ready"));
	SEND(hid, 128, 128, 0x00, 0x03);
	assert_int_equal(finish(reserver, 0), 0);
	assert_contains(shell(TACTCTL " devices"), "entry: 30-arcade.ini:");
	assert_contains(shell(TACTCTL " devices"), "names: from a guess");
}

KERNEL_TEST(dance_mat_holds_left_and_right_together)
{
	daemon_start("");

	struct game *game = game_start("PAD_DPAD_LEFT; PAD_DPAD_RIGHT", 0);

	SEND(plug_encoder(0x1844), 128, 128, 0x00, 0xa0);
	await(heard(game, "PAD_DPAD_LEFT").held && heard(game, "PAD_DPAD_RIGHT").held);
}

KERNEL_TEST(first_push_of_a_silent_stick_is_heard_though_the_kernel_sends_nothing_for_it)
{
	daemon_start("");

	struct game *game = game_start("PAD_LEFT_X; PAD_LEFT_Y; ABS_Y", 0);
	struct hid_device *hid = plug_encoder(0x0006);

	SEND(hid, 0, 128, 0, 0);
	await(heard(game, "PAD_LEFT_X").value == -1);
	assert_true(heard(game, "PAD_LEFT_X").presses == 1 && heard(game, "PAD_LEFT_Y").least == 0);
	set(plug(joystick), ABS(ABS_X), 127);
	await(heard(game, "ABS_Y").value < -0.9F);
}

KERNEL_TEST(stick_with_fine_axes_is_no_pad_though_its_buttons_are_an_encoders)
{
	struct design stick = { "Stick", .maximum = 1023,
				.controls =
					CONTROLS(XY, BTN_TRIGGER, BTN_THUMB, BTN_THUMB2, BTN_TOP) };

	daemon_start("");

	struct gadget *fine = plug(in_port(stick, "usb-1"));

	stick.maximum = 255;
	assert_string_equal(node_status(plug(in_port(stick, "usb-2")), "kind"), "pad");
	daemon_reload("");
	assert_string_equal(node_status(fine, "kind"), "joystick");
	assert_string_equal(node_status(fine, "player"), "1");
}

KERNEL_TEST(node_that_was_assigned_a_player_keeps_it_beside_its_pad)
{
	struct design its_keys = keyboard;

	its_keys.vendor = pad.vendor;
	its_keys.product = pad.product;
	daemon_start("");

	struct gadget *keys = plug(in_port(its_keys, "usb-1/input1"));

	shell(TACTCTL " assign %s 2", node_status(keys, "id"));
	assert_string_equal(node_status(plug(in_port(pad, "usb-1/input0")), "player"), "1");
	assert_string_equal(node_status(keys, "player"), "2");
	daemon_stop(SIGTERM);
	daemon_start("");
	assert_string_equal(node_status(keys, "player"), "2");
}

KERNEL_TEST(report_of_a_pin_pad_names_none_of_its_keys)
{
	daemon_start("");

	struct gadget *keys =
		plug((struct design){ "PIN pad", .controls = CONTROLS(KEY_NUMERIC_1, KEY_BACK) });

	spawn("exec " TACTCTL " report --listen 600 %s >" RIG_FOLDER "/watch 2>&1", keys->node);
	await(strstr(shell("cat " RIG_FOLDER "/watch"), "press each"));
	tap(keys, KEY_NUMERIC_1);
	tap(keys, KEY_BACK);
	await(strstr(shell("cat " RIG_FOLDER "/watch"), "pressed: KEY_BACK"));
	assert_null(strstr(shell("cat " RIG_FOLDER "/watch"), "NUMERIC"));
}

KERNEL_TEST(buttons_beside_a_scanner_are_no_part_of_its_scans)
{
	daemon_start("[device]\nport = usb-1\nscanner = yes");

	struct game *game = game_start("BTN_TRIGGER", 0);

	assert_string_equal(node_status(plug(in_port(keyboard, "usb-1/input0")), "scanner"),
			    "true");
	tap(plug(in_port(joystick, "usb-1/input1")), BTN_TRIGGER);
	await(heard(game, "BTN_TRIGGER").releases == 1);
}

KERNEL_TEST(name_that_would_turn_its_line_round_stays_text)
{
	struct design design = pad;

	design.name = "Pad \xe2\x80\xae[2J\xe2\x80\xac";
	daemon_start("");
	assert_contains(node_status(plug(design), "name"), "[2J");
	assert_null(strstr(shell(TACTCTL " devices"), "\xe2\x80"));
	assert_null(strstr(daemon_log(), "\xe2\x80"));
}

KERNEL_TEST(panel_that_reads_beyond_its_range_is_calibrated_to_its_edges)
{
	struct design panel = single_touch;

	panel.minimum = 200;
	panel.maximum = 3900;
	daemon_start("[device]\nname = Panel\ncalibration = 0.95510 0 0.02142 0 0.95510 0.02142");

	struct game *game = game_start("", 0);
	struct gadget *gadget = plug(panel);

	tact_set_viewport(game->tact, 1000, 1000);
	settle();
	put(gadget, ABS(ABS_X), 136);
	put(gadget, ABS(ABS_Y), 3973);
	set(gadget, BTN_TOUCH, 1);
	await(game->contact_count == 1);
	assert_at(last_record(game, TACT_RECORD_TOUCH, TACT_PHASE_PRESS), 5, 995);
}

KERNEL_TEST(doctor_names_the_cure_for_a_steam_deck_and_a_bad_line_of_the_data)
{
	shell("cp -r " SOURCE_DIR "/devices " RIG_FOLDER "/; echo 'trust-drivr = yes' >>" RIG_FOLDER
	      "/devices/20-pads.ini");
	daemon_start_under("env TACT_DEVICE_DATA=" RIG_FOLDER "/devices", "");

	struct gadget *deck = plug((struct design){
		"Steam Deck", .vendor = 0x28de, .product = 0x1205, .maximum = 32767,
		.controls = CONTROLS(XY, BTN_SOUTH, BTN_START, ABS(ABS_HAT2X)) });

	assert_string_equal(node_status(deck, "kind"), "pad");
	assert_contains(shell(TACTCTL " doctor"), "hid_steam.lizard_mode=0");
	assert_contains(shell(TACTCTL " doctor"),
			"unknown key \"trust-drivr\"; did you mean \"trust-driver\"?");
	daemon_reload("");
}

#define REPORT RIG_FOLDER "/report"

KERNEL_TEST(report_makes_its_device_again_and_holds_nothing_typed)
{
	daemon_start("");
	game_start("", 0);

	struct hid_device *hid = hid_device_create((struct hid_design){
		"Odd Pad", BUS_USB, 0x1209, 9, DESCRIPTOR(HID_STICK(3), HID_KEYBOARD(1)), 0x123 });

	await_one_device(hid, 0, "1");

	pid_t reporter =
		spawn("exec " TACTCTL " report --listen 600 %s >" REPORT " 2>" RIG_FOLDER "/watch",
		      node_status(&hid->nodes[0], "id"));

	await(strstr(shell("cat " RIG_FOLDER "/watch"), "press each"));
	SEND(hid, 1, 0x04);
	SEND(hid, 3, 0x02, 0, 128, 128);
	await(strstr(shell("cat " REPORT), "# pressed: BTN_THUMB as PAD_EAST\n"));
	assert_int_equal(finish(reporter, SIGINT), 0);
	assert_null(strstr(shell("cat " REPORT), "KEY_A"));
	hid_device_destroy(hid);
	await(node_is(&hid->nodes[0], "node", "unlisted") &&
	      node_is(&hid->nodes[1], "node", "unlisted"));

	hid = hid_device_from_report(REPORT);
	assert_int_equal(hid->node_count, 2);
	await_one_device(hid, 0, "1");
	assert_string_equal(node_status(&hid->nodes[0], "ids"), "1209:0009");

	struct gadget *copy = await_gadget(gadget_from_recording(REPORT));

	assert_string_equal(node_status(copy, "name"), "Odd Pad");
	assert_string_equal(node_status(copy, "mapping"), "guessed");
}

RUN_TEST(trace_follows_a_press_through_run_to_what_the_program_has_read)
{
	users_daemon_start("");

	struct gadget *stick = plug(pad), *pointer = plug(mouse);

	write_profile("'PAD_NORTH': 'PAD_EAST'");
	run_start("--profile " PROFILE, "");

	struct listener *listener = listen_to("game/pad1");

	spawn("exec " TACTCTL " trace >" RIG_FOLDER "/watch 2>&1");
	await(strstr(shell("cat " RIG_FOLDER "/watch"), "press the control"));
	tap(stick, BTN_EAST);
	await(*sent(listener) &&
	      strstr(shell("cat " RIG_FOLDER "/watch"), "wrote PAD_NORTH to /dev/input/tact-pad1"));
	tap(pointer, BTN_LEFT);
	await(strstr(shell("cat " RIG_FOLDER "/watch"),
		     "tact-mouse, which the program has not opened"));
	/* The test may be too slow for one press, but not for ever. */
	while (!strstr(shell("cat " RIG_FOLDER "/watch"), "and the program has read it")) {
		size_t before = listener->count;

		tap(stick, BTN_SOUTH);
		await(sent(listener) && listener->count >= before + 2);
	}
	assert_contains(shell("cat " RIG_FOLDER "/watch"), "Pad (device ");
	assert_contains(shell("cat " RIG_FOLDER "/watch"), "player 1): BTN_EAST as PAD_EAST\n");
	print_message("%s", shell("cat " RIG_FOLDER "/watch"));
}
