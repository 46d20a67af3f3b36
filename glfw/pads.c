#include "glfw/pads.h"

#include <linux/input-event-codes.h>
#include <stdio.h>

#include "common/util.h"

#define POLLS_BETWEEN_CHECKS 32

/* A little-endian word of a GUID, which is in hex. */
static uint16_t guid_word(const char *guid, size_t place)
{
	if (strlen(guid) < place + 4)
		return 0;

	const char digits[] = { guid[place + 2], guid[place + 3], guid[place], guid[place + 1],
				'\0' };

	return (uint16_t)strtoul(digits, NULL, 16);
}

static void plug(struct pad *pad, struct tact *tact, int id, const char *guid)
{
	struct tact_virtual_options options = {
		.name = glfwGetJoystickName(id),
		.vendor = guid_word(guid, 8),
		.product = guid_word(guid, 16),
	};

	*pad = (struct pad){ .is_gamepad = glfwJoystickIsGamepad(id) };
	snprintf(pad->guid, sizeof(pad->guid), "%s", guid);
	pad->device = tact_virtual_add(
		tact, pad->is_gamepad ? TACT_DEVICE_PAD : TACT_DEVICE_JOYSTICK, &options);
}

static void set(struct pad *pad, struct tact *tact, size_t place, uint32_t control, float value)
{
	if (value != pad->values[place])
		tact_virtual_control(tact, pad->device, control, CLAMP(value, -1, 1));
	pad->values[place] = value;
}

static bool read_gamepad(struct pad *pad, struct tact *tact, int id)
{
	static const uint16_t buttons[GLFW_GAMEPAD_BUTTON_LAST + 1] = {
		TACT_PAD_SOUTH,	     TACT_PAD_EAST,	     TACT_PAD_WEST,
		TACT_PAD_NORTH,	     TACT_PAD_LEFT_SHOULDER, TACT_PAD_RIGHT_SHOULDER,
		TACT_PAD_BACK,	     TACT_PAD_START,	     TACT_PAD_GUIDE,
		TACT_PAD_LEFT_STICK, TACT_PAD_RIGHT_STICK,   TACT_PAD_DPAD_UP,
		TACT_PAD_DPAD_RIGHT, TACT_PAD_DPAD_DOWN,     TACT_PAD_DPAD_LEFT,
	};
	GLFWgamepadstate state;

	if (!glfwGetGamepadState(id, &state))
		return false;

	/* Its axes are in the order of TACT_PAD_*, but a trigger rests at -1. */
	for (uint32_t i = 0; i < LENGTH(state.axes); i++)
		set(pad, tact, JOYSTICK_BUTTONS + i, TACT_PAD_LEFT_X + i,
		    i >= GLFW_GAMEPAD_AXIS_LEFT_TRIGGER ? (state.axes[i] + 1) / 2 : state.axes[i]);
	for (size_t i = 0; i < LENGTH(buttons); i++)
		set(pad, tact, i, buttons[i], state.buttons[i] == GLFW_PRESS);
	return true;
}

static void read_joystick(struct pad *pad, struct tact *tact, int id)
{
	const uint32_t first_buttons = BTN_DEAD - BTN_JOYSTICK + 1;
	int count = 0;
	const float *axes = glfwGetJoystickAxes(id, &count);

	for (uint32_t i = 0; i < MIN((uint32_t)count, JOYSTICK_AXES); i++)
		set(pad, tact, JOYSTICK_BUTTONS + i, TACT_ABS + i, axes[i]);

	const unsigned char *hats = glfwGetJoystickHats(id, &count);
	int hat_count = count;

	for (uint32_t i = 0; i < 2 * MIN((uint32_t)hat_count, JOYSTICK_HATS); i++) {
		unsigned up = i % 2 ? GLFW_HAT_DOWN : GLFW_HAT_RIGHT;
		unsigned down = i % 2 ? GLFW_HAT_UP : GLFW_HAT_LEFT;

		set(pad, tact, JOYSTICK_BUTTONS + JOYSTICK_AXES + i, TACT_ABS + ABS_HAT0X + i,
		    (float)(!!(hats[i / 2] & up) - !!(hats[i / 2] & down)));
	}

	const unsigned char *buttons = glfwGetJoystickButtons(id, &count);

	/* GLFW lists each hat again, as the last four buttons. */
	for (uint32_t i = 0; (int)i < MIN(count - 4 * hat_count, JOYSTICK_BUTTONS); i++)
		set(pad, tact, i,
		    i < first_buttons ? BTN_JOYSTICK + i : BTN_TRIGGER_HAPPY + i - first_buttons,
		    buttons[i] == GLFW_PRESS);
}

void pads_poll(struct pads *pads, struct tact *tact)
{
	for (int id = 0; id <= GLFW_JOYSTICK_LAST; id++) {
		struct pad *pad = &pads->items[id];

		/* Each of GLFW's calls reads the device, so a pad is asked who it is only now and then. */
		if (pad->device > 0 && pad->is_gamepad && pads->polls % POLLS_BETWEEN_CHECKS &&
		    read_gamepad(pad, tact, id))
			continue;

		const char *guid = glfwGetJoystickGUID(id);

		if (pad->device && (!guid || strcmp(guid, pad->guid) != 0 ||
				    pad->is_gamepad != glfwJoystickIsGamepad(id))) {
			tact_virtual_remove(tact, pad->device);
			pad->device = 0;
		}
		if (guid && !pad->device)
			plug(pad, tact, id, guid);
		if (pad->device > 0 && pad->is_gamepad)
			read_gamepad(pad, tact, id);
		else if (pad->device > 0)
			read_joystick(pad, tact, id);
	}
	pads->polls++;
}
