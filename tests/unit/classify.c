/* What a node is taken for, and who reads it. */
#include "daemon/evdev/classify.h"

#include "tests/support/test.h"

#define XY TACT_ABS + ABS_X, TACT_ABS + ABS_Y
#define MT TACT_ABS + ABS_MT_POSITION_X, TACT_ABS + ABS_MT_POSITION_Y
#define MOTION TACT_REL + REL_X, TACT_REL + REL_Y
#define DIRECT (1 << INPUT_PROP_DIRECT)
#define node(properties, ...) classify_list(properties, (const uint16_t[]){ __VA_ARGS__, 0 })

#define assert_class(actual, expected_kind, expected_reader)               \
	do {                                                               \
		struct classification class = (actual);                    \
                                                                           \
		assert_int_equal(class.kind, TACT_DEVICE_##expected_kind); \
		assert_int_equal(class.reader, READER_##expected_reader);  \
		assert_null(class.leave_alone);                            \
	} while (0)

static struct classification classify_list(uint32_t properties, const uint16_t *controls)
{
	struct capabilities capabilities = { .properties = properties };

	for (; *controls; controls++)
		control_set_add(&capabilities.controls, *controls);
	return classify(&capabilities, "Device");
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

TEST(power_buttons_and_switches_are_left_alone)
{
	assert_contains(node(0, KEY_POWER, KEY_WAKEUP).leave_alone, "power button");
	assert_contains(node(0, 0).leave_alone, "switch");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(desktop_devices_go_to_libinput),
		cmocka_unit_test(panels_without_slots_go_to_libevdev),
		cmocka_unit_test(encoder_keeps_its_buttons_and_axes_beside_its_keys),
		cmocka_unit_test(spinners_dials_and_remotes_go_to_libevdev),
		cmocka_unit_test(what_merely_has_axes_is_not_a_pad),
		cmocka_unit_test(power_buttons_and_switches_are_left_alone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
