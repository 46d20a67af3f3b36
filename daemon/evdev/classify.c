#include "daemon/evdev/classify.h"

#include "common/util.h"

#define ABS(code) (TACT_ABS + (code))
#define REL(code) (TACT_REL + (code))

struct traits {
	bool keys; /* KEY_* codes, other than those that ask for sleep or power */
	bool typing; /* keys that a remote would not have */
	bool buttons; /* BTN_* codes of any sort */
	bool game_buttons;
	bool motion; /* both relative axes */
	bool dial; /* a relative axis that libinput would not pass on */
	bool position; /* both absolute axes */
	bool multitouch;
	bool sticks; /* an absolute axis that a game controller would have */
};

static bool has(const struct capabilities *node, uint32_t control)
{
	return control_set_has(&node->controls, control);
}

static bool has_any(const struct capabilities *node, uint32_t first, uint32_t last)
{
	for (uint32_t control = first; control <= last; control++)
		if (has(node, control))
			return true;
	return false;
}

static bool has_property(const struct capabilities *node, uint32_t property)
{
	return node->properties >> property & 1;
}

static bool is_power_key(uint32_t key)
{
	return key == KEY_POWER || key == KEY_POWER2 || key == KEY_SLEEP || key == KEY_SUSPEND ||
	       key == KEY_WAKEUP;
}

static struct traits traits_of(const struct capabilities *node)
{
	struct traits traits = {
		.typing = has_any(node, KEY_Q, KEY_P) || has_any(node, KEY_LEFTCTRL, KEY_M) ||
			  has_any(node, KEY_LEFTALT, KEY_SPACE) || has_any(node, KEY_KP7, KEY_KP0),
		.game_buttons = has_any(node, BTN_JOYSTICK, BTN_THUMBR) ||
				has_any(node, BTN_DPAD_UP, BTN_DPAD_RIGHT) ||
				has_any(node, BTN_TRIGGER_HAPPY1, BTN_TRIGGER_HAPPY40),
		.motion = has(node, REL(REL_X)) && has(node, REL(REL_Y)),
		.dial = has_any(node, REL(REL_X), REL(REL_RZ)) || has(node, REL(REL_DIAL)),
		.position = has(node, ABS(ABS_X)) && has(node, ABS(ABS_Y)),
		/* A device with dozens of axes runs on through the multitouch codes. */
		.multitouch = has(node, ABS(ABS_MT_POSITION_X)) &&
			      has(node, ABS(ABS_MT_POSITION_Y)) && !has(node, ABS(ABS_MT_SLOT - 1)),
		.sticks = has_any(node, ABS(ABS_X), ABS(ABS_HAT3Y)),
	};

	for (uint32_t key = 1; key <= KEY_MAX; key++) {
		if (has(node, key) && control_class(key) != CLASS_KEYBOARD)
			traits.buttons = true;
		else if (has(node, key) && !is_power_key(key))
			traits.keys = true;
	}
	return traits;
}

static struct classification read_as(enum tact_device_kind kind, bool through_libinput,
				     const char *reason)
{
	return (struct classification){ kind, through_libinput ? READER_LIBINPUT : READER_LIBEVDEV,
					reason };
}

static struct classification leave_alone(const char *why)
{
	return (struct classification){ TACT_DEVICE_OTHER, READER_LIBEVDEV, why, why };
}

/* Kind NONE if its position is not that of a finger, pen or pointer. */
static struct classification classify_surface(const struct capabilities *node,
					      const struct traits *traits)
{
	bool direct = has_property(node, INPUT_PROP_DIRECT);
	bool pen = has(node, BTN_TOOL_PEN) || has(node, BTN_STYLUS);

	if (has(node, BTN_STYLUS) && has(node, BTN_0) && !has(node, BTN_TOUCH))
		return read_as(TACT_DEVICE_OTHER, false, "it is the buttons beside a tablet");
	/* libinput would read either the pen or the fingers. */
	if (pen && direct && traits->multitouch)
		return read_as(TACT_DEVICE_TOUCHSCREEN, false,
			       "it is a screen for fingers and a pen");
	if (pen)
		return read_as(TACT_DEVICE_TABLET, true, "it has a pen");
	if (has(node, BTN_TOOL_FINGER) && !direct)
		return read_as(TACT_DEVICE_TOUCHPAD, true, "it senses fingers and is no screen");
	if (has(node, BTN_LEFT) && !direct && !traits->multitouch)
		return read_as(TACT_DEVICE_TABLET, !has(node, BTN_TOUCH),
			       "it has a position and a mouse button");
	if (direct || traits->multitouch || has(node, BTN_TOUCH))
		return read_as(TACT_DEVICE_TOUCHSCREEN,
			       traits->multitouch && has(node, ABS(ABS_MT_SLOT)),
			       "it has a position and senses touch");
	return read_as(TACT_DEVICE_NONE, false, NULL);
}

struct classification classify(const struct capabilities *node, const char *name)
{
	struct traits traits = traits_of(node);
	bool anything = traits.keys || traits.buttons;

	if (has_property(node, INPUT_PROP_ACCELEROMETER) ||
	    (traits.position && has(node, ABS(ABS_Z)) && !anything &&
	     !has_any(node, ABS(ABS_RX), ABS(ABS_MAX))))
		return leave_alone("it is a motion sensor");
	if (!anything && !has_any(node, REL(0), ABS(ABS_MAX)))
		return leave_alone("it is only a power button, a switch or a speaker");

	if ((traits.position || traits.multitouch) && !traits.game_buttons) {
		struct classification surface = classify_surface(node, &traits);

		if (surface.kind)
			return surface;
	}
	/* A mouse's seventeenth button has a joystick's code, so buttons alone decide nothing. */
	if (traits.motion && !traits.sticks && !has(node, BTN_SOUTH)) {
		bool types = traits.typing && !strcasestr(name, "mouse");

		return read_as(types ? TACT_DEVICE_KEYBOARD : TACT_DEVICE_MOUSE, true,
			       types ? "it has letter keys beside its pointer" :
				       "it moves along two axes");
	}
	if (traits.sticks ? traits.buttons : traits.game_buttons && !traits.typing)
		return read_as(TACT_DEVICE_JOYSTICK, false,
			       "it has a stick and buttons, or a joystick's buttons");
	if (has(node, BTN_SOUTH) && !has(node, KEY_SEMICOLON))
		return read_as(TACT_DEVICE_JOYSTICK, false, "it has a gamepad's buttons");
	if (traits.typing)
		return read_as(TACT_DEVICE_KEYBOARD,
			       !traits.buttons && !traits.dial && !traits.sticks,
			       "it has keys to type with");
	return read_as(TACT_DEVICE_OTHER, false, "its controls fit no other kind");
}
