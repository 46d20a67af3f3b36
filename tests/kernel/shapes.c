/* Devices that are easy to take for something else. */
#include <signal.h>

#include "tests/kernel/rig.h"

#define XYZ ABS(ABS_X), ABS(ABS_Y), ABS(ABS_Z)

static const struct design pedals = {
	"Flight Controls", .vendor = 0x068e,	      .product = 0x00f2,
	.maximum = 255,	   .controls = CONTROLS(XYZ),
};

KERNEL_TEST(pedals_are_a_joystick_and_take_no_player_from_a_pad)
{
	struct design unknown = pedals;

	unknown.product = 1;
	daemon_start("");

	struct game *game = game_start("ABS_Z", 0);
	struct gadget *gadget = plug(pedals);

	set(gadget, ABS(ABS_Z), 255);
	await(heard(game, "ABS_Z").value == 1);
	assert_string_equal(node_status(gadget, "kind"), "joystick");
	assert_string_equal(node_status(plug(unknown), "kind"), "joystick");
	assert_contains(shell(TACTCTL " devices"),
			"if it is a motion sensor, give it \"ignore = yes\"");
	assert_contains(shell(TACTCTL " doctor"),
			"if it is a motion sensor, give it \"ignore = yes\"");
	assert_string_equal(node_status(plug(pad), "player"), "1");
}

KERNEL_TEST(settings_override_a_devices_kind_and_end_the_doubt)
{
	struct design sensor = pedals, encoder = joystick;

	sensor.properties = 1 << INPUT_PROP_ACCELEROMETER;
	encoder.all_keys = true;
	daemon_start("");

	struct game *game = game_start("ABS_Z", 0);
	struct gadget *tilt = gadget_create(sensor), *keys = plug(encoder);

	await(strstr(node_status(tilt, "ignored"), "motion sensor"));
	assert_contains(node_status(keys, "note"), "treat-as = keyboard");
	daemon_reload(
		"[device]\nids = 068e:00f2\ntreat-as = joystick\n[device]\nname = Stick\ntreat-as = keyboard");
	set(await_gadget(tilt), ABS(ABS_Z), 255);
	tap(await_gadget(keys), KEY_A);
	await(heard(game, "ABS_Z").value == 1 && strcmp(game->text, "a") == 0);
	assert_string_equal(node_status(keys, "kind"), "keyboard");
	assert_string_equal(status_of("/notes"), "{ }");
}

#define STICKS_AND_TRIGGERS \
	"PAD_RIGHT_X; PAD_RIGHT_Y; PAD_LEFT_TRIGGER; PAD_RIGHT_TRIGGER; ABS_RX; ABS_RY; ABS_Z"

/* The pad sends its first report, which has the left stick and one other pair of axes centred. */
static void assert_right_stick_is(const uint16_t *controls, uint16_t x, uint16_t y)
{
	struct game *game = game_start(STICKS_AND_TRIGGERS, 0);
	struct gadget *gadget =
		plug((struct design){ "Gamepad", .maximum = 255, .controls = controls });

	put(gadget, ABS(ABS_X), 128);
	put(gadget, ABS(ABS_Y), 128);
	put(gadget, ABS(x), 128);
	set(gadget, ABS(y), 128);
	settle();
	game_stop(game);
	daemon_stop(SIGTERM);
	daemon_start("");
	game = game_start(STICKS_AND_TRIGGERS, 0);
	settle();
	for (size_t slot = 0; slot < LENGTH(game->frames); slot++)
		assert_true(game->frames[slot].least == 0 && game->frames[slot].most == 0);
	set(await_gadget(gadget), ABS(x), 255);
	await(heard(game, "PAD_RIGHT_X").value == 1);
	assert_true(heard(game, "PAD_RIGHT_Y").value == 0 &&
		    heard(game, "PAD_LEFT_TRIGGER").value == 0);
	unplug(gadget);
	game_stop(game);
}

KERNEL_TEST(untouched_pad_reads_zero_wherever_its_right_stick_is)
{
	const uint16_t *with_pedals = CONTROLS(BTN_SOUTH, XYZ, ABS(ABS_RX), ABS(ABS_RY),
					       ABS(ABS_RZ), ABS(ABS_GAS), ABS(ABS_BRAKE));
	const uint16_t *six_axes = CONTROLS(BTN_SOUTH, XYZ, ABS(ABS_RX), ABS(ABS_RY), ABS(ABS_RZ));

	daemon_start("");
	assert_right_stick_is(with_pedals, ABS_Z, ABS_RZ);
	assert_right_stick_is(with_pedals, ABS_RX, ABS_RY);
	assert_right_stick_is(six_axes, ABS_Z, ABS_RZ);
	assert_right_stick_is(six_axes, ABS_RX, ABS_RY);
	assert_right_stick_is(CONTROLS(BTN_SOUTH, XYZ, ABS(ABS_RZ)), ABS_Z, ABS_RZ);
}

KERNEL_TEST(triggers_that_are_both_half_pulled_do_not_become_a_stick)
{
	daemon_start("");

	struct game *game = game_start("PAD_LEFT_TRIGGER", 0);
	struct gadget *gadget = plug((struct design){
		"Gamepad", .maximum = 255, .controls = CONTROLS(BTN_SOUTH, XYZ, ABS(ABS_RZ)) });

	put(gadget, ABS(ABS_X), 128);
	set(gadget, ABS(ABS_Y), 128);
	put(gadget, ABS(ABS_Z), 128);
	set(gadget, ABS(ABS_RZ), 128);
	set(gadget, ABS(ABS_Z), 255);
	await(heard(game, "PAD_LEFT_TRIGGER").value == 1);
}

KERNEL_TEST(handhelds_lone_guide_button_takes_no_player)
{
	daemon_start("");

	struct game *game = game_start("PAD_GUIDE", 0);

	plug((struct design){ "Buttons", .controls = CONTROLS(BTN_SOUTH, BTN_EAST, BTN_DPAD_UP) });

	struct gadget *guide = plug((struct design){ "adc-keys", .controls = CONTROLS(BTN_MODE) });

	tap(guide, BTN_MODE);
	await(heard(game, "PAD_GUIDE").releases == 1);
	assert_string_equal(node_status(plug(pad), "player"), "2");
	assert_contains(node_status(guide, "note"), "tactctl assign");
	shell(TACTCTL " assign %s 1", node_status(guide, "id"));
	daemon_stop(SIGTERM);
	daemon_start("");
	assert_string_equal(node_status(guide, "player"), "1");
}

KERNEL_TEST(remote_with_motion_takes_its_mapping_and_a_mouse_says_why_it_does_not)
{
	const struct design design = {
		"Remote",
		.controls = CONTROLS(KEY_OK, KEY_UP, KEY_DOWN, REL(REL_X), REL(REL_Y)),
		.properties = 1 << INPUT_PROP_POINTING_STICK,
	};

	daemon_start("");

	struct game *game = game_start("PAD_SOUTH", 0);
	struct gadget *remote = plug(design), *pointer = plug(mouse);

	assert_string_equal(node_status(remote, "kind"), "other");
	daemon_reload(
		"[device]\nname = Remote\nmapping = south:KEY_OK, east:KEY_BACK\n[device]\nname = Mouse\nmapping = south:KEY_OK");
	tap(await_gadget(remote), KEY_OK);
	await(heard(game, "PAD_SOUTH").releases == 1);
	assert_contains(node_status(remote, "note"), "it lacks 1 of the keys");
	assert_contains(node_status(pointer, "note"), "mapping does not apply to a mouse");
}

static void put_finger(struct gadget *panel, int32_t id, int32_t x)
{
	put(panel, ABS(ABS_MT_TRACKING_ID), id);
	put(panel, ABS(ABS_MT_POSITION_X), x);
	put(panel, ABS(ABS_MT_POSITION_Y), x);
}

static void assert_touches(struct game *game, size_t presses, size_t releases, float x)
{
	settle();
	assert_int_equal(count_records(game, TACT_RECORD_TOUCH, 0, TACT_PHASE_PRESS), presses);
	assert_int_equal(count_records(game, TACT_RECORD_TOUCH, 0, TACT_PHASE_RELEASE), releases);
	assert_at(last_record(game, TACT_RECORD_TOUCH, TACT_PHASE_PRESS), x, x);
}

KERNEL_TEST(slot_that_changes_hands_within_a_report_is_a_lift_and_a_touch)
{
	struct design with_pen = multitouch;

	with_pen.controls =
		CONTROLS(BTN_TOUCH, BTN_TOOL_PEN, ABS(ABS_X), ABS(ABS_Y), ABS(ABS_MT_SLOT),
			 ABS(ABS_MT_TRACKING_ID), ABS(ABS_MT_POSITION_X), ABS(ABS_MT_POSITION_Y));
	daemon_start("");
	for (int through_libinput = 0; through_libinput <= 1; through_libinput++) {
		struct game *game = game_start("", 0);
		struct gadget *panel = plug(through_libinput ? multitouch : with_pen);

		assert_string_equal(node_status(panel, "reader"),
				    through_libinput ? "libinput" : "libevdev");
		tact_set_viewport(game->tact, 4096, 4096);
		settle();
		put_finger(panel, 1, 100);
		set(panel, BTN_TOUCH, 1);
		put(panel, ABS(ABS_MT_TRACKING_ID), -1);
		put_finger(panel, 2, 2000);
		end(panel);
		assert_touches(game, 2, 1, 2000);
		assert_at(last_record(game, TACT_RECORD_TOUCH, TACT_PHASE_RELEASE), 100, 100);
		put_finger(panel, 3, 3000);
		end(panel);
		assert_touches(game, 3, 2, 3000);
		put(panel, ABS(ABS_MT_SLOT), 1);
		put_finger(panel, 4, 500);
		set(panel, ABS(ABS_MT_TRACKING_ID), -1);
		assert_touches(game, 4, 3, 500);
		unplug(panel);
		game_stop(game);
	}
}

KERNEL_TEST(ten_fingers_that_land_in_one_report_are_ten_touches)
{
	struct design design = multitouch;

	design.controls =
		CONTROLS(BTN_TOUCH, ABS(ABS_X), ABS(ABS_Y), ABS(ABS_MT_SLOT),
			 ABS(ABS_MT_TRACKING_ID), ABS(ABS_MT_POSITION_X), ABS(ABS_MT_POSITION_Y),
			 ABS(ABS_MT_TOUCH_MAJOR), ABS(ABS_MT_TOUCH_MINOR), ABS(ABS_MT_ORIENTATION));
	daemon_start("");

	struct game *game = game_start("", 0);
	struct gadget *panel = plug(design);

	for (int32_t slot = 0; slot < 10; slot++) {
		put(panel, ABS(ABS_MT_SLOT), slot);
		put_finger(panel, slot + 1, 100 + 300 * slot);
		put(panel, ABS(ABS_MT_TOUCH_MAJOR), 9);
		put(panel, ABS(ABS_MT_TOUCH_MINOR), 8);
		put(panel, ABS(ABS_MT_ORIENTATION), 1);
	}
	set(panel, BTN_TOUCH, 1);
	await(game->contact_count == 10);
}
