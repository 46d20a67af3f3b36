#include "tactctl/run/shapes.h"

#include <math.h>

#include "common/util.h"
#include "tactctl/run/forces.h"

/* ---- The pad ---- */

/*
 * A wired Xbox 360 pad as the kernel's xpad driver shows it, which every program knows. After its own
 * buttons come the d-pad's, since a hat cannot hold left and right together, and then what other pads
 * have besides.
 */

#define STICK_MOST 32767
#define TRIGGER_MOST 255

#define FIRST_SPARE BTN_TRIGGER_HAPPY10

/* In the order of their codes. */
static const struct pad_code {
	uint16_t control, code;
	const char *sdl_name;
} pad_buttons[] = {
	{ TACT_PAD_SOUTH, BTN_A, "a" },
	{ TACT_PAD_EAST, BTN_B, "b" },
	{ TACT_PAD_WEST, BTN_X, "x" },
	{ TACT_PAD_NORTH, BTN_Y, "y" },
	{ TACT_PAD_LEFT_SHOULDER, BTN_TL, "leftshoulder" },
	{ TACT_PAD_RIGHT_SHOULDER, BTN_TR, "rightshoulder" },
	{ TACT_PAD_BACK, BTN_SELECT, "back" },
	{ TACT_PAD_START, BTN_START, "start" },
	{ TACT_PAD_GUIDE, BTN_MODE, "guide" },
	{ TACT_PAD_LEFT_STICK, BTN_THUMBL, "leftstick" },
	{ TACT_PAD_RIGHT_STICK, BTN_THUMBR, "rightstick" },
	{ TACT_PAD_DPAD_UP, BTN_DPAD_UP, "dpup" },
	{ TACT_PAD_DPAD_DOWN, BTN_DPAD_DOWN, "dpdown" },
	{ TACT_PAD_DPAD_LEFT, BTN_DPAD_LEFT, "dpleft" },
	{ TACT_PAD_DPAD_RIGHT, BTN_DPAD_RIGHT, "dpright" },
	{ TACT_PAD_PADDLE1, BTN_TRIGGER_HAPPY5, "paddle1" },
	{ TACT_PAD_PADDLE2, BTN_TRIGGER_HAPPY6, "paddle2" },
	{ TACT_PAD_PADDLE3, BTN_TRIGGER_HAPPY7, "paddle3" },
	{ TACT_PAD_PADDLE4, BTN_TRIGGER_HAPPY8, "paddle4" },
	{ TACT_PAD_MISC, BTN_TRIGGER_HAPPY9, "misc1" },
}, pad_axes[] = {
	{ TACT_PAD_LEFT_X, ABS_X, "leftx" },
	{ TACT_PAD_LEFT_Y, ABS_Y, "lefty" },
	{ TACT_PAD_LEFT_TRIGGER, ABS_Z, "lefttrigger" },
	{ TACT_PAD_RIGHT_X, ABS_RX, "rightx" },
	{ TACT_PAD_RIGHT_Y, ABS_RY, "righty" },
	{ TACT_PAD_RIGHT_TRIGGER, ABS_RZ, "righttrigger" },
};

static const struct pad_code *find_pad_code(uint32_t control)
{
	const struct pad_code *rows = control_is_axis(control) ? pad_axes : pad_buttons;

	for (size_t i = 0; i < (rows == pad_axes ? LENGTH(pad_axes) : LENGTH(pad_buttons)); i++)
		if (rows[i].control == control)
			return &rows[i];
	return NULL;
}

static bool pad_has(uint32_t control)
{
	return find_pad_code(control);
}

size_t pad_number_of(uint16_t control)
{
	return (size_t)(find_pad_code(control) -
			(control_is_axis(control) ? pad_axes : pad_buttons));
}

uint16_t pad_spare_button(uint16_t spares[SPARE_BUTTONS], uint16_t code)
{
	size_t i = code % SPARE_BUTTONS;

	for (size_t tries = 0; tries < SPARE_BUTTONS && spares[i] && spares[i] != code; tries++)
		i = (i + 1) % SPARE_BUTTONS;
	spares[i] = spares[i] ? spares[i] : code;
	return (uint16_t)(FIRST_SPARE + i);
}

void pad_write_mapping(FILE *stream)
{
	fputs("030000005e0400008e02000014010000,Xbox 360 Controller,", stream);
	for (size_t i = 0; i < LENGTH(pad_buttons); i++)
		fprintf(stream, "%s:b%zu,", pad_buttons[i].sdl_name, i);
	for (size_t i = 0; i < LENGTH(pad_axes); i++)
		fprintf(stream, "%s:a%zu,", pad_axes[i].sdl_name, i);
	fputs("platform:Linux,", stream);
}

static void add_hat(struct libevdev *evdev)
{
	shape_add_axis(evdev, ABS_HAT0X, -1, 1);
	shape_add_axis(evdev, ABS_HAT0Y, -1, 1);
}

static void describe_pad(struct libevdev *evdev)
{
	for (size_t i = 0; i < LENGTH(pad_buttons); i++)
		libevdev_enable_event_code(evdev, EV_KEY, pad_buttons[i].code, NULL);
	for (uint32_t i = 0; i < SPARE_BUTTONS; i++)
		libevdev_enable_event_code(evdev, EV_KEY, FIRST_SPARE + i, NULL);
	for (const struct pad_code *row = pad_axes; row < pad_axes + LENGTH(pad_axes); row++)
		if (control_is_one_sided(row->control))
			shape_add_axis(evdev, row->code, 0, TRIGGER_MOST);
		else
			shape_add_axis(evdev, row->code, -STICK_MOST - 1, STICK_MOST);
	add_hat(evdev);
	forces_describe(evdev, NULL);
}

static void encode_pad(struct writer *writer, const struct change *change)
{
	const struct pad_code *row = find_pad_code(change->control);
	float value = change->value;

	if (change->control >= TACT_PAD_DPAD_UP && change->control <= TACT_PAD_DPAD_RIGHT) {
		bool is_x = change->control >= TACT_PAD_DPAD_LEFT;
		const float *pair = &writer->values[is_x ? TACT_PAD_DPAD_LEFT : TACT_PAD_DPAD_UP];

		writer_add(writer, EV_ABS, is_x ? ABS_HAT0X : ABS_HAT0Y,
			   (int32_t)(pair[1] - pair[0]));
	}
	if (control_is_one_sided(change->control))
		value = fmaxf(value, 0) * TRIGGER_MOST;
	else if (change->type == CHANGE_AXIS)
		value *= value < 0 ? STICK_MOST + 1 : STICK_MOST;
	writer_add(writer, change->type == CHANGE_AXIS ? EV_ABS : EV_KEY,
		   row ? row->code : change->control, (int32_t)lrintf(value));
}

const struct shape pad_shape = {
	.label = "pad",
	.name = "Microsoft X-Box 360 pad",
	.id = { BUS_USB, 0x045e, 0x028e, 0x0114 },
	.buffer_size = BUFFER_WITH_AXES,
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
	for (uint32_t light = LED_NUML; light <= LED_SCROLLL; light++)
		libevdev_enable_event_code(evdev, EV_LED, light, NULL);
}

static bool is_any_down(const struct writer *writer, const uint16_t *keys, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (writer_is_down(writer, keys[i]))
			return true;
	return false;
}

/*
 * The kernel acts on Alt and SysRq even when the console is muted. A compositor or an X server takes
 * Ctrl and Alt with these keys as an order to switch terminals, to end, or to change the screen's mode.
 */
static bool must_hide_alt(const struct writer *writer)
{
	static const uint16_t ctrl_keys[] = { KEY_LEFTCTRL, KEY_RIGHTCTRL, KEY_CAPSLOCK };
	static const uint16_t commands[] = {
		KEY_F1,	       KEY_F2,	   KEY_F3,     KEY_F4,	    KEY_F5,	    KEY_F6,
		KEY_F7,	       KEY_F8,	   KEY_F9,     KEY_F10,	    KEY_F11,	    KEY_F12,
		KEY_BACKSPACE, KEY_DELETE, KEY_KPPLUS, KEY_KPMINUS, KEY_KPASTERISK, KEY_KPSLASH,
	};

	return writer_is_down(writer, KEY_SYSRQ) ||
	       (is_any_down(writer, ctrl_keys, LENGTH(ctrl_keys)) &&
		is_any_down(writer, commands, LENGTH(commands)));
}

static void set_held_alt_keys(struct writer *writer, bool down)
{
	for (size_t i = 0; i < LENGTH(alt_keys); i++)
		if (writer_is_down(writer, alt_keys[i]))
			writer_add(writer, EV_KEY, alt_keys[i], down);
}

static void encode_keyboard(struct writer *writer, const struct change *change)
{
	bool is_down = writer_is_down(writer, change->control), hid_alt = writer->hides_alt;

	writer->hides_alt = must_hide_alt(writer);
	if (writer->hides_alt)
		set_held_alt_keys(writer, false);
	for (size_t i = 0; i < LENGTH(alt_keys); i++)
		is_down &= !(writer->hides_alt && change->control == alt_keys[i]);
	writer_add(writer, EV_KEY, change->control,
		   is_down && change->type == CHANGE_REPEAT ? KEY_REPEATS : is_down);
	if (hid_alt && !writer->hides_alt)
		set_held_alt_keys(writer, true);
}

const struct shape keyboard_shape = {
	.label = "keyboard",
	.name = "tact keyboard",
	.id = { BUS_VIRTUAL },
	.buffer_size = BUFFER_OF_KEYS,
	.is_shared = true,
	.describe = describe_keyboard,
	.has = keyboard_has,
	.encode = encode_keyboard,
};

/* ---- The mouse ---- */

/* A mouse with two fine wheels, and the other axes that spinners use. */

static const struct motion {
	uint16_t code, fine_code;
} motions[] = {
	{ REL_X },
	{ REL_Y },
	{ REL_Z },
	{ REL_RX },
	{ REL_RY },
	{ REL_RZ },
	{ REL_DIAL },
	{ REL_MISC },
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
	return (control >= BTN_0 && control <= BTN_9) ||
	       (control >= BTN_LEFT && control < BTN_JOYSTICK) || find_motion(control);
}

static void describe_mouse(struct libevdev *evdev)
{
	libevdev_enable_property(evdev, INPUT_PROP_POINTER);
	for (uint32_t button = BTN_MISC; button < BTN_JOYSTICK; button++)
		if (mouse_has(button))
			libevdev_enable_event_code(evdev, EV_KEY, button, NULL);
	for (size_t i = 0; i < LENGTH(motions); i++) {
		libevdev_enable_event_code(evdev, EV_REL, motions[i].code, NULL);
		if (motions[i].fine_code)
			libevdev_enable_event_code(evdev, EV_REL, motions[i].fine_code, NULL);
	}
}

struct change mouse_notch(uint16_t control)
{
	bool is_vertical = control == TACT_WHEEL_UP || control == TACT_WHEEL_DOWN;

	return (struct change){ CHANGE_DELTA, TACT_REL + (is_vertical ? REL_WHEEL : REL_HWHEEL),
				control == TACT_WHEEL_UP || control == TACT_WHEEL_RIGHT ? 1 : -1 };
}

static void add_whole_counts(struct writer *writer, uint16_t code, float delta)
{
	float total = writer->remainders[code] + CLAMP(delta, -MAX_MAGNITUDE, MAX_MAGNITUDE);
	int32_t whole = (int32_t)total;

	writer->remainders[code] = total - (float)whole;
	if (whole)
		writer_add(writer, EV_REL, code, whole);
}

static void encode_mouse(struct writer *writer, const struct change *change)
{
	const struct motion *motion = find_motion(change->control);

	if (!motion) {
		writer_add(writer, EV_KEY, change->control,
			   writer_is_down(writer, change->control));
		return;
	}
	add_whole_counts(writer, motion->code, change->value);
	if (motion->fine_code)
		add_whole_counts(writer, motion->fine_code, change->value * NOTCH_V120);
}

const struct shape mouse_shape = {
	.label = "mouse",
	.name = "tact mouse",
	.id = { BUS_VIRTUAL },
	.buffer_size = BUFFER_WITH_AXES,
	.is_shared = true,
	.numbers_its_name = true,
	.describe = describe_mouse,
	.has = mouse_has,
	.encode = encode_mouse,
};

/* ---- The pointer ---- */

/* An absolute pointer, which stands for one player's light gun or pen, with any buttons and a hat. */

static bool pointer_has(uint32_t control)
{
	return (control_is_key(control) &&
		(control_class(control) == CLASS_PAD || mouse_has(control))) ||
	       control == TACT_ABS + ABS_HAT0X || control == TACT_ABS + ABS_HAT0Y;
}

static void describe_pointer(struct libevdev *evdev)
{
	for (uint32_t button = BTN_MISC; button <= KEY_MAX; button++)
		if (pointer_has(button))
			libevdev_enable_event_code(evdev, EV_KEY, button, NULL);
	add_hat(evdev);
	shape_add_position(evdev, ABS_X);
	shape_add_position(evdev, ABS_Y);
}

static void encode_pointer(struct writer *writer, const struct change *change)
{
	if (change->type == CHANGE_BUTTON) {
		writer_add(writer, EV_KEY, change->control, change->value != 0);
	} else if (change->type == CHANGE_AXIS) {
		writer_add(writer, EV_ABS, change->control - TACT_ABS,
			   (int32_t)lrintf(change->value));
	} else {
		writer_add(writer, EV_ABS, ABS_X, (int32_t)change->x);
		writer_add(writer, EV_ABS, ABS_Y, (int32_t)change->y);
	}
}

const struct shape pointer_shape = {
	.label = "pointer",
	.name = "tact pointer",
	.id = { BUS_VIRTUAL },
	.buffer_size = BUFFER_WITH_AXES,
	.numbers_its_name = true,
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

static void add_position(struct writer *writer, const struct change *change)
{
	uint64_t finger = UINT64_C(1) << (change->control - FINGER_CONTROL(0));

	writer->fingers_near_top &= ~finger;
	writer->fingers_near_top |= change->y < POSITION_RANGE / 3.0F ? finger : 0;
	if (!writer->first_finger)
		writer->first_finger = change->control;
	writer_add(writer, EV_ABS, ABS_MT_POSITION_X, (int32_t)change->x);
	writer_add(writer, EV_ABS, ABS_MT_POSITION_Y, (int32_t)change->y);
	if (writer->first_finger == change->control) {
		writer_add(writer, EV_ABS, ABS_X, (int32_t)change->x);
		writer_add(writer, EV_ABS, ABS_Y, (int32_t)change->y);
	}
}

/*
 * A finger that turns into a palm is how a panel says that its lift is no click. Only libinput heeds
 * that, so it first slides off whatever it rests on. For a program that would then miss the next
 * touch, it stays a finger.
 */
static void add_cancel(struct writer *writer, uint16_t finger)
{
	int32_t edge = writer->fingers_near_top >> (finger - FINGER_CONTROL(0)) & 1 ?
			       POSITION_RANGE - 1 :
			       0;

	writer_add(writer, EV_ABS, ABS_MT_POSITION_Y, edge);
	if (writer->first_finger == finger)
		writer_add(writer, EV_ABS, ABS_Y, edge);
	writer_add(writer, EV_SYN, SYN_REPORT, 0);
	if (writer->has_no_palm)
		return;
	writer_add(writer, EV_ABS, ABS_MT_TOOL_TYPE, MT_TOOL_PALM);
	writer_add(writer, EV_SYN, SYN_REPORT, 0);
}

static void encode_touchscreen(struct writer *writer, const struct change *change)
{
	bool is_down = writer_is_down(writer, change->control);

	writer_add(writer, EV_ABS, ABS_MT_SLOT, change->control - FINGER_CONTROL(0));
	if (change->is_cancel)
		add_cancel(writer, change->control);
	if (change->type == CHANGE_BUTTON)
		writer_add(writer, EV_ABS, ABS_MT_TRACKING_ID,
			   is_down ? ++writer->last_touch_id : -1);
	if (change->type == CHANGE_BUTTON && is_down)
		writer_add(writer, EV_ABS, ABS_MT_TOOL_TYPE, MT_TOOL_FINGER);
	if (is_down)
		add_position(writer, change);
	else if (writer->first_finger == change->control)
		writer->first_finger = 0;
	if (change->type == CHANGE_BUTTON)
		writer_add(writer, EV_KEY, BTN_TOUCH, is_touched(writer));
}

const struct shape touchscreen_shape = {
	.label = "touchscreen",
	.name = "tact touchscreen",
	.id = { BUS_VIRTUAL },
	.buffer_size = BUFFER_WITH_FINGERS,
	.is_shared = true,
	.describe = describe_touchscreen,
	.encode = encode_touchscreen,
};

/* ---- The motion device ---- */

/* A pad's accelerometer and gyro, with the axes that the kernel gives Sony's. */

#define UNITS_PER_G 8192
#define UNITS_PER_DEGREE_A_SECOND 1024

static void describe_motion(struct libevdev *evdev)
{
	libevdev_enable_property(evdev, INPUT_PROP_ACCELEROMETER);
	libevdev_enable_event_code(evdev, EV_MSC, MSC_TIMESTAMP, NULL);
	for (uint16_t code = ABS_X; code <= ABS_RZ; code++) {
		int32_t most = code < ABS_RX ? 16 * UNITS_PER_G : 8192 * UNITS_PER_DEGREE_A_SECOND;

		shape_add_axis(evdev, code, -most, most);
		libevdev_set_abs_resolution(
			evdev, code, code < ABS_RX ? UNITS_PER_G : UNITS_PER_DEGREE_A_SECOND);
	}
}

void motion_add_sample(struct writer *writer, const struct tact_record *record)
{
	bool is_gyro = record->type == TACT_RECORD_GYRO;
	const float values[] = { record->x, record->y, record->z };

	for (size_t i = 0; i < LENGTH(values); i++)
		writer_add(writer, EV_ABS, (uint16_t)((is_gyro ? ABS_RX : ABS_X) + i),
			   (int32_t)lrintf(values[i] *
					   (is_gyro ? UNITS_PER_DEGREE_A_SECOND : UNITS_PER_G)));
}

void motion_end_sample(struct writer *writer, const struct tact_record *record)
{
	writer->sensor_us += (uint32_t)lrintf(record->value * US_PER_S);
	writer_add(writer, EV_MSC, MSC_TIMESTAMP, (int32_t)writer->sensor_us);
}

const struct shape motion_shape = {
	.label = "motion",
	.name = "tact motion sensors",
	.id = { BUS_VIRTUAL },
	.numbers_its_name = true,
	.describe = describe_motion,
};
