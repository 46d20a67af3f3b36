/* What a node is taken for, and who reads it. */
#include "daemon/evdev/classify.h"

#include <linux/input.h>

#include "tests/support/test.h"

#define XY TACT_ABS + ABS_X, TACT_ABS + ABS_Y
#define MT TACT_ABS + ABS_MT_POSITION_X, TACT_ABS + ABS_MT_POSITION_Y
#define MOTION TACT_REL + REL_X, TACT_REL + REL_Y
#define DIRECT (1 << INPUT_PROP_DIRECT)
#define LETTERS                                                                                    \
	KEY_Q, KEY_W, KEY_E, KEY_R, KEY_T, KEY_Y, KEY_U, KEY_I, KEY_O, KEY_P, KEY_A, KEY_S, KEY_D, \
		KEY_F, KEY_G, KEY_H, KEY_J, KEY_K, KEY_L, KEY_Z, KEY_X, KEY_C, KEY_V, KEY_B,       \
		KEY_N, KEY_M, KEY_SEMICOLON
#define node(bits, ...)                                                        \
	classify_list((struct capabilities){ .properties = (bits) }, "Device", \
		      (const uint16_t[]){ __VA_ARGS__, 0 })
#define usb_node(name, ...)                                          \
	classify_list((struct capabilities){ .bus = BUS_USB }, name, \
		      (const uint16_t[]){ __VA_ARGS__, 0 })

#define assert_class(actual, expected_kind, expected_reader)               \
	do {                                                               \
		struct classification class = (actual);                    \
                                                                           \
		assert_int_equal(class.kind, TACT_DEVICE_##expected_kind); \
		assert_int_equal(class.reader, READER_##expected_reader);  \
		assert_null(class.leave_alone);                            \
	} while (0)

static struct classification classify_list(struct capabilities capabilities, const char *name,
					   const uint16_t *controls)
{
	for (; *controls; controls++)
		control_set_add(&capabilities.controls, *controls);
	return classify(&capabilities, name);
}

TEST(desktop_devices_go_to_libinput)
{
	assert_class(node(0, KEY_A, KEY_POWER), KEYBOARD, LIBINPUT);
	assert_class(node(0, KEY_A, MOTION, BTN_LEFT, TACT_ABS + ABS_VOLUME), KEYBOARD, LIBINPUT);
	assert_class(node(0, MOTION, BTN_LEFT, BTN_TRIGGER), MOUSE, LIBINPUT);
	assert_class(node(0, XY, BTN_TOUCH, BTN_TOOL_FINGER), TOUCHPAD, LIBINPUT);
	assert_class(node(DIRECT, XY, MT, TACT_ABS + ABS_MT_SLOT), TOUCHSCREEN, LIBINPUT);
	assert_class(node(DIRECT, XY, BTN_TOUCH, BTN_TOOL_PEN), TABLET, LIBINPUT);
	assert_class(node(0, XY, BTN_TOUCH, BTN_STYLUS), TABLET, LIBINPUT);
	assert_class(node(0, XY, BTN_LEFT), TABLET, LIBINPUT);
}

TEST(panels_without_slots_go_to_libevdev)
{
	assert_class(node(0, XY, BTN_TOUCH), TOUCHSCREEN, LIBEVDEV);
	assert_class(node(DIRECT, XY, BTN_LEFT), TOUCHSCREEN, LIBEVDEV);
	assert_class(node(DIRECT, MT, BTN_TOUCH, BTN_TOOL_FINGER), TOUCHSCREEN, LIBEVDEV);
}

TEST(encoder_keeps_its_buttons_and_axes_beside_its_keys)
{
	assert_class(node(0, XY, BTN_TRIGGER, KEY_A, KEY_SPACE), JOYSTICK, LIBEVDEV);
	assert_class(node(0, XY, MOTION, BTN_LEFT, BTN_TRIGGER), JOYSTICK, LIBEVDEV);
	assert_class(node(0, BTN_TRIGGER, KEY_A), KEYBOARD, LIBEVDEV);
	assert_class(node(0, BTN_TRIGGER_HAPPY1), JOYSTICK, LIBEVDEV);
	assert_class(node(0, XY, BTN_0), JOYSTICK, LIBEVDEV);
	assert_class(node(0, XY, MT, TACT_ABS + ABS_RESERVED, BTN_TRIGGER), JOYSTICK, LIBEVDEV);
}

TEST(spinners_dials_and_remotes_go_to_libevdev)
{
	assert_class(node(0, TACT_REL + REL_X, BTN_LEFT), OTHER, LIBEVDEV);
	assert_class(node(0, TACT_REL + REL_DIAL, BTN_0), OTHER, LIBEVDEV);
	assert_class(node(0, KEY_DOWN, KEY_OK, KEY_1, KEY_POWER), OTHER, LIBEVDEV);
	assert_class(node(0, KEY_A, TACT_REL + REL_DIAL), KEYBOARD, LIBEVDEV);
}

TEST(what_merely_has_axes_is_not_a_pad)
{
	assert_class(node(0, XY), OTHER, LIBEVDEV);
	assert_class(node(0, XY, BTN_0, BTN_STYLUS), OTHER, LIBEVDEV);
	assert_contains(node(0, XY, TACT_ABS + ABS_Z).leave_alone, "sensor");
	assert_contains(node(1 << INPUT_PROP_ACCELEROMETER, XY, TACT_ABS + ABS_RX).leave_alone,
			"sensor");
}

TEST(gun_is_an_absolute_pointer_and_a_flight_stick_is_not)
{
	assert_class(node(0, XY, BTN_LEFT, BTN_START), TABLET, LIBEVDEV);
	assert_true(usb_node("Arcade Gun", XY, BTN_TRIGGER).is_gun);
	assert_true(usb_node("Acme Lightgun", XY, BTN_LEFT).is_gun);
	assert_false(usb_node("Top Gun Afterburner", XY, BTN_TRIGGER).is_gun);
	assert_false(usb_node("Gunfighter", XY, BTN_TRIGGER).is_gun);
	assert_false(usb_node("Lightgun Keyboard", KEY_A).is_gun);
}

TEST(switch_is_read_and_not_grabbed)
{
	assert_class(node(0, TACT_SW + SW_LID), OTHER, LIBEVDEV);
	assert_true(node(0, TACT_SW + SW_LID, KEY_POWER).needs_no_grab);
	assert_false(node(0, TACT_SW + SW_LID, KEY_A).needs_no_grab);
}

TEST(power_buttons_and_sound_jacks_are_left_alone)
{
	assert_contains(node(0, KEY_POWER, KEY_WAKEUP).leave_alone, "power button");
	assert_non_null(classify_list((struct capabilities){ .is_sound_card = true }, "Headphone",
				      (const uint16_t[]){ TACT_SW + SW_HEADPHONE_INSERT, 0 })
				.leave_alone);
}

TEST(pedals_are_a_joystick_with_no_player_and_an_accelerometer_is_not)
{
	const uint16_t axes[] = { XY, TACT_ABS + ABS_Z, 0 };
	struct classification tagged =
		classify_list((struct capabilities){ .udev_says_joystick = true }, "Device", axes);

	assert_class(tagged, JOYSTICK, LIBEVDEV);
	assert_true(tagged.is_accessory && !tagged.doubt);
	assert_class(usb_node("Device", XY, TACT_ABS + ABS_Z), JOYSTICK, LIBEVDEV);
	assert_contains(usb_node("Device", XY, TACT_ABS + ABS_Z).doubt, "ignore = yes");
	assert_class(usb_node("Sim Pedals", TACT_ABS + ABS_GAS), JOYSTICK, LIBEVDEV);
	assert_non_null(usb_node("ST Accelerometer", XY, TACT_ABS + ABS_Z).leave_alone);
	assert_contains(node(0, XY, TACT_ABS + ABS_Z).doubt, "treat-as = joystick");
}

TEST(few_stray_pad_buttons_are_an_accessory)
{
	assert_true(node(0, BTN_MODE).is_accessory);
	assert_true(node(0, BTN_START, BTN_SELECT, KEY_VOLUMEUP).is_accessory);
	assert_false(node(0, BTN_SOUTH, BTN_DPAD_UP).is_accessory);
	assert_false(node(0, BTN_TL, XY).is_accessory);
}

TEST(remote_that_claims_motion_is_no_mouse)
{
	const uint32_t stick = 1 << INPUT_PROP_POINTING_STICK;

	assert_class(node(stick, KEY_OK, KEY_UP, MOTION), OTHER, LIBEVDEV);
	assert_class(node(stick, KEY_OK, KEY_UP, MOTION, BTN_LEFT), OTHER, LIBEVDEV);
	assert_class(node(0, KEY_VOLUMEUP, MOTION), OTHER, LIBEVDEV);
	assert_class(node(stick, MOTION, BTN_LEFT), MOUSE, LIBINPUT);
	assert_class(node(0, KEY_VOLUMEUP, MOTION, BTN_LEFT), MOUSE, LIBINPUT);
}

TEST(ordinary_device_keeps_its_kind_whatever_else_it_claims)
{
	assert_class(node(0, LETTERS, XY, BTN_0), KEYBOARD, LIBEVDEV);
	assert_class(usb_node("Gaming Keyboard", LETTERS, XY, BTN_TRIGGER), KEYBOARD, LIBEVDEV);
	assert_class(node(0, LETTERS, MT), KEYBOARD, LIBINPUT);
	assert_class(node(0, KEY_VOLUMEUP, BTN_0, TACT_ABS + ABS_HAT0X), OTHER, LIBEVDEV);
	assert_class(usb_node("K2 System Control", XY, BTN_TRIGGER), OTHER, LIBEVDEV);
	assert_class(node(0, MOTION, BTN_LEFT, XY), MOUSE, LIBINPUT);
	assert_class(node(0, MOTION, BTN_LEFT, TACT_ABS + ABS_HAT0X), MOUSE, LIBINPUT);
	assert_class(node(0, MOTION, BTN_LEFT, BTN_JOYSTICK - 1, BTN_TRIGGER, BTN_SOUTH), MOUSE,
		     LIBINPUT);
	assert_class(node(DIRECT, XY, BTN_TOUCH, BTN_TRIGGER), TOUCHSCREEN, LIBEVDEV);
	assert_class(node(0, XY, BTN_SOUTH, BTN_TOUCH, BTN_TOOL_PEN), JOYSTICK, LIBEVDEV);
	assert_class(node(1 << INPUT_PROP_ACCELEROMETER, XY, BTN_SOUTH), JOYSTICK, LIBEVDEV);
}

TEST(only_an_ambiguous_shape_is_in_doubt)
{
	assert_contains(node(0, LETTERS, XY, BTN_TRIGGER).doubt, "treat-as = keyboard");
	assert_contains(node(0, XY, MOTION, BTN_LEFT, BTN_TRIGGER).doubt, "treat-as = mouse");
	assert_null(node(0, LETTERS).doubt);
	assert_null(node(0, MOTION, BTN_LEFT).doubt);
	assert_null(node(0, XY, BTN_SOUTH).doubt);
	assert_null(node(DIRECT, XY, BTN_TOUCH).doubt);
}
