#include "tactctl/run/shapes.h"

#include <math.h>

#include "common/util.h"
#include "protocol/event.h"

/* ---- The pad ---- */

/* A wired Xbox 360 pad as the kernel's xpad driver shows it, which every program knows. */

#define STICK_MOST 32767
#define TRIGGER_MOST 255

static const struct pad_code {
	uint16_t control, type, code;
	uint16_t negative, positive; /* the two buttons of a hat */
} pad_codes[] = {
	{ TACT_PAD_SOUTH, EV_KEY, BTN_A },
	{ TACT_PAD_EAST, EV_KEY, BTN_B },
	{ TACT_PAD_WEST, EV_KEY, BTN_X },
	{ TACT_PAD_NORTH, EV_KEY, BTN_Y },
	{ TACT_PAD_LEFT_SHOULDER, EV_KEY, BTN_TL },
	{ TACT_PAD_RIGHT_SHOULDER, EV_KEY, BTN_TR },
	{ TACT_PAD_BACK, EV_KEY, BTN_SELECT },
	{ TACT_PAD_START, EV_KEY, BTN_START },
	{ TACT_PAD_GUIDE, EV_KEY, BTN_MODE },
	{ TACT_PAD_LEFT_STICK, EV_KEY, BTN_THUMBL },
	{ TACT_PAD_RIGHT_STICK, EV_KEY, BTN_THUMBR },
	{ TACT_PAD_LEFT_X, EV_ABS, ABS_X },
	{ TACT_PAD_LEFT_Y, EV_ABS, ABS_Y },
	{ TACT_PAD_RIGHT_X, EV_ABS, ABS_RX },
	{ TACT_PAD_RIGHT_Y, EV_ABS, ABS_RY },
	{ TACT_PAD_LEFT_TRIGGER, EV_ABS, ABS_Z },
	{ TACT_PAD_RIGHT_TRIGGER, EV_ABS, ABS_RZ },
	{ TACT_PAD_DPAD_LEFT, EV_ABS, ABS_HAT0X, TACT_PAD_DPAD_LEFT, TACT_PAD_DPAD_RIGHT },
	{ TACT_PAD_DPAD_RIGHT, EV_ABS, ABS_HAT0X, TACT_PAD_DPAD_LEFT, TACT_PAD_DPAD_RIGHT },
	{ TACT_PAD_DPAD_UP, EV_ABS, ABS_HAT0Y, TACT_PAD_DPAD_UP, TACT_PAD_DPAD_DOWN },
	{ TACT_PAD_DPAD_DOWN, EV_ABS, ABS_HAT0Y, TACT_PAD_DPAD_UP, TACT_PAD_DPAD_DOWN },
};

static const struct pad_code *find_pad_code(uint32_t control)
{
	for (size_t i = 0; i < LENGTH(pad_codes); i++)
		if (pad_codes[i].control == control)
			return &pad_codes[i];
	return NULL;
}

static bool pad_has(uint32_t control)
{
	return find_pad_code(control);
}

static void describe_pad(struct libevdev *evdev)
{
	static const uint16_t effects[] = { FF_RUMBLE,	 FF_PERIODIC, FF_SQUARE,
					    FF_TRIANGLE, FF_SINE,     FF_GAIN };

	for (const struct pad_code *row = pad_codes; row < pad_codes + LENGTH(pad_codes); row++) {
		if (row->type == EV_KEY)
			libevdev_enable_event_code(evdev, EV_KEY, row->code, NULL);
		else if (row->positive)
			shape_add_axis(evdev, row->code, -1, 1);
		else if (control_is_one_sided(row->control))
			shape_add_axis(evdev, row->code, 0, TRIGGER_MOST);
		else
			shape_add_axis(evdev, row->code, -STICK_MOST - 1, STICK_MOST);
	}
	for (size_t i = 0; i < LENGTH(effects); i++)
		libevdev_enable_event_code(evdev, EV_FF, effects[i], NULL);
}

static void encode_pad(struct writer *writer, const struct step *step)
{
	const struct pad_code *row = find_pad_code(step->control);
	float value = step->value;

	if (row->positive)
		value = writer->values[row->positive] - writer->values[row->negative];
	else if (control_is_one_sided(row->control))
		value = fmaxf(value, 0) * TRIGGER_MOST;
	else if (row->type == EV_ABS)
		value *= value < 0 ? STICK_MOST + 1 : STICK_MOST;
	writer_add(writer, row->type, row->code, (int32_t)lrintf(value));
}

const struct shape pad_shape = {
	.label = "pad",
	.name = "Microsoft X-Box 360 pad",
	.id = { BUS_USB, 0x045e, 0x028e, 0x0114 },
	.is_numbered = true,
	.describe = describe_pad,
	.has = pad_has,
	.encode = encode_pad,
};

/* ---- The keyboard ---- */

/*
 * A keyboard with every key but those that the system acts on. It has no key repeat of its own,
 * since the kernel's would reach the console at moments when that is not muted.
 */

#define KEY_REPEATS 2

/* logind and rfkill hear these on any keyboard. */
static const uint16_t system_keys[] = {
	KEY_POWER,  KEY_POWER2, KEY_SLEEP,     KEY_SUSPEND, KEY_RESTART,
	KEY_RFKILL, KEY_WLAN,	KEY_BLUETOOTH, KEY_UWB,	    KEY_WWAN,
};

/* Some of the console's keymaps take the Windows keys for Alt. */
static const uint16_t alt_keys[] = { KEY_LEFTALT, KEY_RIGHTALT, KEY_LEFTMETA, KEY_RIGHTMETA };

static bool keyboard_has(uint32_t control)
{
	for (size_t i = 0; i < LENGTH(system_keys); i++)
		if (control == system_keys[i])
			return false;
	return control <= KEY_MAX && control_is_key(control) &&
	       control_class(control) == CLASS_KEYBOARD;
}

static void describe_keyboard(struct libevdev *evdev)
{
	for (uint32_t key = KEY_ESC; key <= KEY_MAX; key++)
		if (keyboard_has(key))
			libevdev_enable_event_code(evdev, EV_KEY, key, NULL);
}

/* The kernel acts on SysRq even when the console is muted, so that key always needs Alt lifted. */
static bool is_command_with_alt(const struct writer *writer, uint16_t key)
{
	bool switches_terminals = (key >= KEY_F1 && key <= KEY_F10) || key == KEY_F11 ||
				  key == KEY_F12 || key == KEY_LEFT || key == KEY_RIGHT;
	bool reboots = key == KEY_DELETE || key == KEY_KPDOT;

	return key == KEY_SYSRQ || (writer->console_hears && (switches_terminals || reboots));
}

static void set_held_alt_keys(struct writer *writer, bool down)
{
	for (size_t i = 0; i < LENGTH(alt_keys); i++)
		if (writer_is_down(writer, alt_keys[i]))
			writer_add(writer, EV_KEY, alt_keys[i], down);
}

/* Alt is lifted within one report, so a program that looks at what is held never notices. */
static void encode_keyboard(struct writer *writer, const struct step *step)
{
	bool is_down = writer_is_down(writer, step->control);
	bool lifts_alt = is_down && is_command_with_alt(writer, step->control);

	if (lifts_alt)
		set_held_alt_keys(writer, false);
	writer_add(writer, EV_KEY, step->control,
		   is_down && step->type == STEP_REPEAT ? KEY_REPEATS : is_down);
	if (lifts_alt)
		set_held_alt_keys(writer, true);
}

const struct shape keyboard_shape = {
	.label = "keyboard",
	.name = "tact keyboard",
	.id = { BUS_VIRTUAL },
	.describe = describe_keyboard,
	.has = keyboard_has,
	.encode = encode_keyboard,
};

/* ---- The mouse ---- */

/* A mouse with two fine wheels, and a dial for spinners. */

static const struct motion {
	uint16_t code, fine_code;
} motions[] = {
	{ REL_X },
	{ REL_Y },
	{ REL_DIAL },
	{ REL_WHEEL, REL_WHEEL_HI_RES },
	{ REL_HWHEEL, REL_HWHEEL_HI_RES },
};

static const struct motion *find_motion(uint32_t control)
{
	for (size_t i = 0; i < LENGTH(motions); i++)
		if (control == TACT_REL + (uint32_t)motions[i].code)
			return &motions[i];
	return NULL;
}

static bool mouse_has(uint32_t control)
{
	return (control >= BTN_LEFT && control <= BTN_TASK) || find_motion(control);
}

static void describe_mouse(struct libevdev *evdev)
{
	libevdev_enable_property(evdev, INPUT_PROP_POINTER);
	for (uint32_t button = BTN_LEFT; button <= BTN_TASK; button++)
		libevdev_enable_event_code(evdev, EV_KEY, button, NULL);
	for (size_t i = 0; i < LENGTH(motions); i++) {
		libevdev_enable_event_code(evdev, EV_REL, motions[i].code, NULL);
		if (motions[i].fine_code)
			libevdev_enable_event_code(evdev, EV_REL, motions[i].fine_code, NULL);
	}
}

static void add_whole_counts(struct writer *writer, uint16_t code, float delta)
{
	float total = writer->remainders[code] + CLAMP(delta, -MAX_MAGNITUDE, MAX_MAGNITUDE);
	int32_t whole = (int32_t)total;

	writer->remainders[code] = total - (float)whole;
	if (whole)
		writer_add(writer, EV_REL, code, whole);
}

static void encode_mouse(struct writer *writer, const struct step *step)
{
	const struct motion *motion = find_motion(step->control);

	if (!motion) {
		writer_add(writer, EV_KEY, step->control, writer_is_down(writer, step->control));
		return;
	}
	add_whole_counts(writer, motion->code, step->value);
	if (motion->fine_code)
		add_whole_counts(writer, motion->fine_code, step->value * NOTCH_V120);
}

const struct shape mouse_shape = {
	.label = "mouse",
	.name = "tact mouse",
	.id = { BUS_VIRTUAL },
	.describe = describe_mouse,
	.has = mouse_has,
	.encode = encode_mouse,
};

/* ---- The pointer ---- */

/* An absolute pointer, which stands for one player's light gun or pen. */

static bool pointer_has(uint32_t control)
{
	return control >= BTN_LEFT && control <= BTN_TASK;
}

static void describe_pointer(struct libevdev *evdev)
{
	for (uint32_t button = BTN_LEFT; button <= BTN_TASK; button++)
		libevdev_enable_event_code(evdev, EV_KEY, button, NULL);
	shape_add_position(evdev, ABS_X);
	shape_add_position(evdev, ABS_Y);
}

static void encode_pointer(struct writer *writer, const struct step *step)
{
	if (step->type == STEP_BUTTON) {
		writer_add(writer, EV_KEY, step->control, writer_is_down(writer, step->control));
		return;
	}
	writer_add(writer, EV_ABS, ABS_X, (int32_t)step->x);
	writer_add(writer, EV_ABS, ABS_Y, (int32_t)step->y);
}

const struct shape pointer_shape = {
	.label = "pointer",
	.name = "tact pointer",
	.id = { BUS_VIRTUAL },
	.is_numbered = true,
	.describe = describe_pointer,
	.has = pointer_has,
	.encode = encode_pointer,
};

/* ---- The touchscreen ---- */

/* A multitouch panel. Its first finger is also a single touch, for programs that read only that. */

static void describe_touchscreen(struct libevdev *evdev)
{
	static const uint16_t positions[] = { ABS_X, ABS_Y, ABS_MT_POSITION_X, ABS_MT_POSITION_Y };

	libevdev_enable_property(evdev, INPUT_PROP_DIRECT);
	libevdev_enable_event_code(evdev, EV_KEY, BTN_TOUCH, NULL);
	shape_add_axis(evdev, ABS_MT_SLOT, 0, TACT_MAX_CONTACTS - 1);
	shape_add_axis(evdev, ABS_MT_TRACKING_ID, 0, UINT16_MAX);
	shape_add_axis(evdev, ABS_MT_TOOL_TYPE, 0, MT_TOOL_PALM);
	for (size_t i = 0; i < LENGTH(positions); i++)
		shape_add_position(evdev, positions[i]);
}

static bool is_touched(const struct writer *writer)
{
	for (size_t slot = 0; slot < TACT_MAX_CONTACTS; slot++)
		if (writer_is_down(writer, FINGER_CONTROL(slot)))
			return true;
	return false;
}

static void add_position(struct writer *writer, const struct step *step)
{
	if (!writer->first_finger)
		writer->first_finger = step->control;
	writer_add(writer, EV_ABS, ABS_MT_POSITION_X, (int32_t)step->x);
	writer_add(writer, EV_ABS, ABS_MT_POSITION_Y, (int32_t)step->y);
	if (writer->first_finger == step->control) {
		writer_add(writer, EV_ABS, ABS_X, (int32_t)step->x);
		writer_add(writer, EV_ABS, ABS_Y, (int32_t)step->y);
	}
}

static void encode_touchscreen(struct writer *writer, const struct step *step)
{
	bool is_down = writer_is_down(writer, step->control);

	writer_add(writer, EV_ABS, ABS_MT_SLOT, step->control - FINGER_CONTROL(0));
	/* A finger that turns into a palm is how a panel says that its lift is no click. */
	if (step->is_cancel) {
		writer_add(writer, EV_ABS, ABS_MT_TOOL_TYPE, MT_TOOL_PALM);
		writer_add(writer, EV_SYN, SYN_REPORT, 0);
	}
	if (step->type == STEP_BUTTON)
		writer_add(writer, EV_ABS, ABS_MT_TRACKING_ID,
			   is_down ? ++writer->last_touch_id : -1);
	if (step->type == STEP_BUTTON && is_down)
		writer_add(writer, EV_ABS, ABS_MT_TOOL_TYPE, MT_TOOL_FINGER);
	if (is_down)
		add_position(writer, step);
	else if (writer->first_finger == step->control)
		writer->first_finger = 0;
	if (step->type == STEP_BUTTON)
		writer_add(writer, EV_KEY, BTN_TOUCH, is_touched(writer));
}

const struct shape touchscreen_shape = {
	.label = "touchscreen",
	.name = "tact touchscreen",
	.id = { BUS_VIRTUAL },
	.describe = describe_touchscreen,
	.encode = encode_touchscreen,
};
