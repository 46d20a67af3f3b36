/* Wheels, pedals, guns, switches and pens, and devices whose nodes share only a port or a setting. */
#include "tests/kernel/hid-device.h"
#include "tests/kernel/rig.h"

#define XY ABS(ABS_X), ABS(ABS_Y)

static const struct design wheel = {
	"Racer",
	.controls = CONTROLS(BTN_TRIGGER, XY, ABS(ABS_Z)),
	.maximum = 255,
	.ranges = RANGES({ ABS_X, 0, 65535 }),
};

KERNEL_TEST(wheel_and_pedals_have_no_dead_zone_and_a_stick_keeps_its_own)
{
	const struct design pedals = { "Pedals", .controls = CONTROLS(XY), .maximum = 255 };

	daemon_start("");

	struct game *game = game_start("ABS_X", 0);
	struct gadget *gadgets[] = { plug(wheel), plug(pedals), plug(joystick) };
	const int32_t centres[] = { 32768, 128, 128 }, nudges[] = { 3277, 13, 13 };
	const float expected[] = { 0.1F, 0.1F, 0 };

	for (size_t i = 0; i < LENGTH(gadgets); i++) {
		put(gadgets[i], ABS(ABS_Y), gadgets[i] == gadgets[2] ? 128 : 255);
		set(gadgets[i], ABS(ABS_X), centres[i] + nudges[i]);
		settle();
		assert_float_equal(heard(game, "ABS_X").value, expected[i], 0.005F);
		set(gadgets[i], ABS(ABS_X), centres[i]);
	}
	assert_string_equal(node_status(gadgets[0], "wheel"), "true");
}

KERNEL_TEST(gun_is_its_players_absolute_pointer_buttons_and_all)
{
	const struct design gun = {
		"Blaster",
		.controls = CONTROLS(XY, BTN_LEFT, BTN_START, BTN_TRIGGER, ABS(ABS_HAT0X)),
		.maximum = 1023,
	};

	daemon_start("");

	struct game *game = game_start("BTN_LEFT; PAD_START; BTN_TRIGGER; PAD_DPAD_LEFT; ABS_X", 0);

	plug(in_port(gun, "usb-1"));

	struct gadget *second = plug(in_port(gun, "usb-2"));

	put(second, BTN_LEFT, 1);
	put(second, BTN_START, 1);
	put(second, BTN_TRIGGER, 1);
	put(second, ABS(ABS_HAT0X), -1);
	put(second, ABS(ABS_Y), 256);
	set(second, ABS(ABS_X), 544);
	await(heard(game, "BTN_LEFT").held && heard(game, "PAD_START").held &&
	      heard(game, "BTN_TRIGGER").held && heard(game, "PAD_DPAD_LEFT").held);
	assert_at(last_record(game, TACT_RECORD_BUTTON, 0), 1020, 270);
	assert_int_equal(last_record(game, TACT_RECORD_BUTTON, 0)->player, 2);
	assert_float_equal(heard(game, "ABS_X").value, 0.0626F, 0.001F);
}

KERNEL_TEST(switch_binds_is_inherited_and_is_never_grabbed_by_itself)
{
	struct design docking = keyboard;
	struct gadget *door =
		gadget_create((struct design){ "Door", .controls = CONTROLS(TACT_SW + SW_LID) });

	docking.controls = CONTROLS(TACT_SW + SW_DOCK);
	set(door, TACT_SW + SW_LID, 1);
	daemon_start("");

	struct game *game = game_start("SW_LID; SW_DOCK", 0);
	struct gadget *keys = plug(docking);

	await(heard(game, "SW_LID").held);
	set(door, TACT_SW + SW_LID, 0);
	set(door, TACT_SW + SW_LID, 1);
	set(keys, TACT_SW + SW_DOCK, 1);
	await(heard(game, "SW_LID").presses == 1 && heard(game, "SW_DOCK").presses == 1);
	assert_string_equal(node_status(keys, "reader"), "libinput");
	assert_string_equal(node_status(door, "grabbed"), "false");
}

static void assert_pen_works(struct game *game, struct design design, const char *reader)
{
	struct gadget *pen = plug(design);

	assert_string_equal(node_status(pen, "reader"), reader);
	memset(game->frames, 0, sizeof(game->frames));
	put(pen, ABS(ABS_X), 1000);
	set(pen, BTN_TOOL_PEN, 1);
	set(pen, BTN_TOOL_PEN, 0);
	await(heard(game, "BTN_TOOL_PEN").releases == 1);

	put(pen, ABS(ABS_X), 2000);
	put(pen, ABS(ABS_PRESSURE), 500);
	put(pen, ABS(ABS_TILT_X), -45);
	put(pen, BTN_TOUCH, 1);
	set(pen, BTN_TOOL_RUBBER, 1);
	await(heard(game, "BTN_TOOL_RUBBER").presses == 1 && heard(game, "ABS_PRESSURE").most > 0);
	unplug(pen);
	assert_float_equal(heard(game, "ABS_PRESSURE").most, 0.5F, 0.05F);
	assert_float_equal(heard(game, "ABS_TILT_X").least, -0.5F, 0.02F);
}

KERNEL_TEST(pen_gives_pressure_tilt_eraser_and_proximity_through_either_reader)
{
	struct design pen = {
		"Pen",
		.controls = CONTROLS(XY, BTN_TOUCH, BTN_TOOL_PEN, BTN_TOOL_RUBBER, BTN_STYLUS,
				     ABS(ABS_PRESSURE), ABS(ABS_TILT_X), ABS(ABS_TILT_Y)),
		.ranges = RANGES({ ABS_X, 0, 4000, 20 }, { ABS_Y, 0, 4000, 20 },
				 { ABS_PRESSURE, 0, 1000 }, { ABS_TILT_X, -64, 63, 57 },
				 { ABS_TILT_Y, -64, 63, 57 }),
		.direct = true,
	};

	daemon_start("[device]\nport = screen\ntreat-as = touchscreen");

	struct game *game =
		game_start("BTN_TOOL_PEN; BTN_TOOL_RUBBER; ABS_PRESSURE; ABS_TILT_X", 0);

	assert_pen_works(game, pen, "libinput");
	assert_pen_works(game, in_port(pen, "screen"), "libevdev");
}

/* The kernel asks a stylus nothing, and says 0% until it has reported. */
KERNEL_TEST(battery_of_a_stylus_is_unknown_until_it_has_reported)
{
	daemon_start("");

	struct hid_device *hid = hid_device_create((struct hid_design){
		"Stylus", BUS_USB, 0x1209, 7,
		DESCRIPTOR(HID_APPLICATION(0x0d, 0x02), HID_REPORT(1), 0x09, 0x20, 0xa1, 0x00, 0x09,
			   0x42, 0x09, 0x32, 0x15, 0x00, 0x25, 0x01, HID_FIELDS(1, 2),
			   HID_PADDING(6), HID_BYTE(0x01, 0x30), HID_BYTE(0x01, 0x31),
			   HID_BYTE(0x0d, 0x3b), HID_END, HID_END) });

	await_gadget(&hid->nodes[0]);
	assert_string_equal(shell("cat /sys/class/power_supply/hid*/capacity"), "0\n");
	await(strcmp(status_of("/console/reading_batteries"), "false") == 0);
	assert_string_equal(node_status(&hid->nodes[0], "battery"), "null");
	hid_device_send(hid, (uint8_t[]){ 1, 2, 9, 9, 128 }, 5);
	await(node_is(&hid->nodes[0], "battery", "50"));
}

static void await_part(struct gadget *part, struct gadget *host)
{
	await(node_is(part, "part_of", host->node) && node_is(part, "reader", "libevdev"));
	settle();
}

static void stamp(struct gadget *gadget, uint32_t time_us)
{
	put_event(gadget, EV_MSC, MSC_TIMESTAMP, (int32_t)time_us);
	end(gadget);
}

KERNEL_TEST(nodes_that_share_a_port_are_one_device_in_any_order_and_the_clock_may_wrap)
{
	daemon_start("");

	struct game *game = game_start("PAD_GYRO_YAW; PAD_SOUTH", 0);
	struct gadget *early = gadget_create(in_port(pad_sensors, "usb-2/input1"));

	await(strstr(node_status(early, "ignored"), "motion sensor"));

	struct gadget *first = plug(in_port(pad, "usb-1/input0")),
		      *second = plug(in_port(pad, "usb-2/input0"));
	struct gadget *late = gadget_create(in_port(pad_sensors, "usb-1/input0"));

	await_part(early, second);
	await_part(late, first);
	put(early, ABS(ABS_RY), 1000);
	stamp(early, UINT32_MAX - 49999);
	stamp(early, 50000);
	stamp(early, 20); /* nonsense, which must not turn the view */
	stamp(early, 100020);
	settle();
	assert_float_equal(heard(game, "PAD_GYRO_YAW").sum, 20, 0.01F);

	set(second, BTN_SOUTH, 1);
	unplug(early);
	settle();
	assert_string_equal(node_status(second, "gyro"), "false");
	assert_edges(heard(game, "PAD_SOUTH"), 1, 0, 0);
}

KERNEL_TEST(sensor_without_access_is_one_warning_and_the_pad_works)
{
	set_udev_rule("ATTRS{name}==\"*Sensors\", MODE=\"0600\"");
	daemon_start_under("setpriv --reuid=65534 --regid=65534 --groups=input", "");

	struct game *game = game_start("PAD_GYRO_YAW; PAD_SOUTH", 0);
	struct gadget *buttons = plug(pad);

	gadget_create(pad_sensors);
	await(strstr(game->warnings, "Sensors): permission denied; add this user to the group"));
	unplug(plug(mouse));
	plug(mouse);
	tap(buttons, BTN_SOUTH);
	await(heard(game, "PAD_SOUTH").releases == 1);
	assert_int_equal(count_of(game->warnings, "permission denied"), 1);
	assert_string_equal(node_status(buttons, "gyro"), "false");
}

KERNEL_TEST(setting_joins_the_parts_of_a_handheld)
{
	daemon_start("[device]\nport = built-in*\njoin = handheld");

	struct game *game = game_start("BTN_TRIGGER+PAD_SOUTH", 0);
	struct gadget *home = plug((struct design){ "Home", "built-in-1", CONTROLS(BTN_MODE) });
	struct gadget *left = plug(in_port(pad, "built-in-2"));
	struct gadget *right = gadget_create(in_port(joystick, "built-in-3"));
	struct gadget *gyro = gadget_create(in_port(pad_sensors, "built-in-4"));

	await_part(home, left);
	await_part(right, left);
	await_part(gyro, left);
	set(right, BTN_TRIGGER, 1);
	set(left, BTN_SOUTH, 1);
	tap(home, BTN_MODE);
	await(heard(game, "BTN_TRIGGER+PAD_SOUTH").held &&
	      count_records(game, TACT_RECORD_BUTTON, TACT_PAD_GUIDE, 0));
	assert_int_equal(last_record(game, TACT_RECORD_BUTTON, 0)->player, 1);
	assert_string_equal(node_status(plug(pad), "player"), "2");

	unplug(right);
	await(heard(game, "BTN_TRIGGER+PAD_SOUTH").cancels == 1);
}
