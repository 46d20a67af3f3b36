/* Wheels, guns, switches and pens. */
#include <errno.h>
#include <math.h>
#include <tact-local.h>

#include "tests/support/rig.h"

#define ABS(code) (TACT_ABS + (code))

static int plug_as(enum tact_device_kind kind, uint32_t flags)
{
	int handle = tact_virtual_add(rig.game, kind,
				      &(struct tact_virtual_options){ .device_flags = flags });

	update();
	return handle;
}

BOTH_TESTS(wheel_has_no_dead_zone_and_ignores_its_clutch)
{
	int wheel = plug_as(TACT_DEVICE_JOYSTICK, TACT_DEVICE_IS_WHEEL);

	define("Steer", "ABS_X");
	define_json("Slack", "'ABS_X', 'dead_zone': 0.1");
	set_on(wheel, ABS(ABS_X), 0.05F);
	set_on(wheel, ABS(ABS_Y), 1);
	update();
	assert_near(action("Steer").value, 0.05);
	assert_near(action("Slack").value, 0);
}

BOTH_TESTS(gun_takes_a_player_and_a_listener_hears_its_trigger_and_not_its_aim)
{
	int gun = plug_as(TACT_DEVICE_TABLET, TACT_DEVICE_IS_GUN);
	tact_lease listener = tact_listen(rig.game, 0, 0);
	char binding[TACT_BINDING_SIZE];

	assert_int_equal(tact_device(rig.game, 4)->player, 2);
	set_on(gun, ABS(ABS_X), 1);
	set_on(gun, BTN_LEFT, 1);
	assert_int_equal(tact_heard(update(), listener, binding), TACT_LISTEN_HEARD);
	assert_string_equal(binding, "BTN_LEFT");
}

BOTH_TESTS(switch_binds_like_a_key)
{
	int door = plug(TACT_DEVICE_OTHER);

	define("Door", "sw_lid");
	define("Service", "SW_LID+KEY_F2");
	assert_string_equal(tact_map_binding(rig.map, "Door", 0), "SW_LID");
	set_on(door, TACT_SW + SW_LID, 1);
	tap(KEY_F2);
	update();
	assert_action("Door", "held +1");
	assert_action("Service", "+1 -1");
	set_on(door, TACT_SW + SW_LID, 0);
	update();
	assert_action("Door", "-1");
	assert_int_equal(tact_control_from_name("SW_MAX"), 0);
}

BOTH_TESTS(switch_that_is_on_reads_as_held_and_a_text_field_leaves_it)
{
	set_on(plug(TACT_DEVICE_OTHER), TACT_SW + SW_DOCK, 1);
	define("Door", "SW_DOCK");
	tact_begin_editing(rig.game, 1);
	update();
	assert_action("Door", "held");
}

BOTH_TESTS(pen_gives_pressure_tilt_eraser_and_proximity)
{
	int pen = plug_as(TACT_DEVICE_TABLET, TACT_DEVICE_HAS_PEN);

	set_on(pen, BTN_TOOL_RUBBER, 1);
	define("Erase", "BTN_TOOL_RUBBER");
	define("Pressure", "ABS_PRESSURE");
	define("Left", "ABS_TILT_X.NEG");
	set_on(pen, ABS(ABS_PRESSURE), 0.05F);
	set_on(pen, ABS(ABS_TILT_X), -0.25F);
	update();
	assert_action("Erase", "held");
	assert_near(action("Pressure").value, 0.05);
	assert_near(action("Left").value, 0.25);
}

BOTH_TESTS(pens_state_is_no_click_and_has_records_only_on_request)
{
	int pen = plug_as(TACT_DEVICE_TABLET, TACT_DEVICE_HAS_PEN);
	tact_lease listener = tact_listen(rig.game, 0, 0);
	char binding[TACT_BINDING_SIZE];

	tact_capture(rig.game, TACT_CAPTURE_EVENTS);
	set_on(pen, BTN_TOOL_PEN, 1);
	set_on(pen, ABS(ABS_PRESSURE), 1);
	set_on(pen, BTN_TOOL_PEN, 0);
	assert_int_equal(tact_heard(update(), listener, binding), TACT_LISTEN_WAITING);
	assert_string_equal(records(), "");

	tact_capture(rig.game, TACT_CAPTURE_PENS);
	set_on(pen, BTN_TOOL_PEN, 1);
	set_on(pen, ABS(ABS_PRESSURE), 0.5F);
	update();
	assert_string_equal(records(), "+BTN_TOOL_PEN ABS_PRESSURE");
}
