#include "protocol/control.h"

#include <libevdev/libevdev.h>
#include <stdio.h>

#include "common/suggest.h"
#include "common/util.h"

const uint16_t modifier_keys[8] = {
	KEY_LEFTSHIFT, KEY_RIGHTSHIFT, KEY_LEFTCTRL, KEY_RIGHTCTRL,
	KEY_LEFTALT,   KEY_RIGHTALT,   KEY_LEFTMETA, KEY_RIGHTMETA,
};

/* clang-format off */
#define REL(code) (TACT_REL + (code))
#define ABS(code) (TACT_ABS + (code))
#define USED CONTROL_ACTIVITY
#define PART(part, axis) (FIRST_PART + (part) * PART_BLOCK + (axis) - TACT_ABS)
#define PARTS(part) \
	[PART(part, ABS(0)) ... PART(part, ABS(ABS_MAX))] = \
		{ CONTROL_AXIS, CLASS_PAD, FAMILY_PART, CONTROL_TRIGGER | CONTROL_ONE_SIDED }, \
	[PART(part, TACT_PAD_LEFT_X) ... PART(part, TACT_PAD_RIGHT_TRIGGER)] = \
		{ CONTROL_AXIS, CLASS_PAD, FAMILY_PART, CONTROL_TRIGGER | CONTROL_ONE_SIDED }

/* A row for each range of controls. The names of FAMILY_OWN are spelt below. */
const struct control_traits control_table[CONTROL_COUNT] = {
	[KEY_ESC ... BTN_MISC - 1] = { CONTROL_BUTTON, CLASS_KEYBOARD, FAMILY_KEY, USED },
	[BTN_MISC ... BTN_MOUSE - 1] = { CONTROL_BUTTON, CLASS_PAD, FAMILY_KEY, USED },
	[BTN_MOUSE ... BTN_JOYSTICK - 1] = { CONTROL_BUTTON, CLASS_POINTER, FAMILY_KEY, USED },
	[BTN_JOYSTICK ... BTN_DIGI - 1] = { CONTROL_BUTTON, CLASS_PAD, FAMILY_KEY, USED },
	[BTN_DIGI ... BTN_WHEEL - 1] = { CONTROL_BUTTON, CLASS_POINTER, FAMILY_KEY, USED },
	[BTN_WHEEL ... KEY_OK - 1] = { CONTROL_BUTTON, CLASS_PAD, FAMILY_KEY, USED },
	[KEY_OK ... BTN_DPAD_UP - 1] = { CONTROL_BUTTON, CLASS_KEYBOARD, FAMILY_KEY, USED },
	[BTN_DPAD_UP ... BTN_DPAD_RIGHT] = { CONTROL_BUTTON, CLASS_PAD, FAMILY_KEY, USED },
	[BTN_DPAD_RIGHT + 1 ... BTN_TRIGGER_HAPPY1 - 1] =
		{ CONTROL_BUTTON, CLASS_KEYBOARD, FAMILY_KEY, USED },
	[BTN_TRIGGER_HAPPY1 ... BTN_TRIGGER_HAPPY40] =
		{ CONTROL_BUTTON, CLASS_PAD, FAMILY_KEY, USED },
	[BTN_TRIGGER_HAPPY40 + 1 ... TACT_REL - 1] =
		{ CONTROL_BUTTON, CLASS_KEYBOARD, FAMILY_KEY, USED },

	[REL(REL_X) ... REL(REL_RZ)] = { CONTROL_RELATIVE, CLASS_POINTER, FAMILY_REL, USED },
	[REL(REL_HWHEEL)] = { CONTROL_RELATIVE, CLASS_POINTER, FAMILY_REL, USED | CONTROL_WHEEL },
	[REL(REL_DIAL)] = { CONTROL_RELATIVE, CLASS_PAD, FAMILY_REL, USED },
	[REL(REL_WHEEL)] = { CONTROL_RELATIVE, CLASS_POINTER, FAMILY_REL, USED | CONTROL_WHEEL },
	[REL(REL_MISC) ... REL(REL_RESERVED)] =
		{ CONTROL_RELATIVE, CLASS_POINTER, FAMILY_REL, USED },
	[REL(REL_WHEEL_HI_RES) ... REL(REL_HWHEEL_HI_RES)] =
		{ CONTROL_RELATIVE, CLASS_POINTER, FAMILY_REL, USED | CONTROL_WHEEL },
	[REL(REL_HWHEEL_HI_RES + 1) ... REL(REL_MAX)] =
		{ CONTROL_RELATIVE, CLASS_POINTER, FAMILY_REL, USED },

	[TACT_SW ... LAST_SWITCH] = { CONTROL_BUTTON, CLASS_PAD, FAMILY_SW },

	[ABS(ABS_X)] = { CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED | CONTROL_STICK_X },
	[ABS(ABS_Y)] = { CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED | CONTROL_STICK_Y },
	[ABS(ABS_Z)] = { CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED },
	[ABS(ABS_RX)] = { CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED | CONTROL_STICK_X },
	[ABS(ABS_RY)] = { CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED | CONTROL_STICK_Y },
	[ABS(ABS_RZ) ... ABS(ABS_WHEEL)] = { CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED },
	[ABS(ABS_GAS) ... ABS(ABS_BRAKE)] =
		{ CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED | CONTROL_ONE_SIDED },
	[ABS(ABS_BRAKE + 1) ... ABS(ABS_HAT3Y)] = { CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED },
	[ABS(ABS_PRESSURE) ... ABS(ABS_DISTANCE)] =
		{ CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED | CONTROL_ONE_SIDED },
	[ABS(ABS_TILT_X) ... ABS(ABS_TILT_Y)] = { CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED },
	[ABS(ABS_TOOL_WIDTH) ... ABS(ABS_MAX)] =
		{ CONTROL_AXIS, CLASS_PAD, FAMILY_ABS, USED | CONTROL_ONE_SIDED },

	[TACT_WHEEL_UP ... TACT_WHEEL_RIGHT] =
		{ CONTROL_NOTCH, CLASS_POINTER, FAMILY_OWN, USED | CONTROL_WHEEL },
	[EITHER_CTRL ... EITHER_META] = { CONTROL_BUTTON, CLASS_KEYBOARD, FAMILY_OWN },
	[TACT_PAD_SOUTH ... TACT_PAD_TOUCHPAD] = { CONTROL_BUTTON, CLASS_PAD, FAMILY_OWN, USED },
	[TACT_PAD_LEFT_X] = { CONTROL_AXIS, CLASS_PAD, FAMILY_OWN, USED | CONTROL_STICK_X },
	[TACT_PAD_LEFT_Y] = { CONTROL_AXIS, CLASS_PAD, FAMILY_OWN, USED | CONTROL_STICK_Y },
	[TACT_PAD_RIGHT_X] = { CONTROL_AXIS, CLASS_PAD, FAMILY_OWN, USED | CONTROL_STICK_X },
	[TACT_PAD_RIGHT_Y] = { CONTROL_AXIS, CLASS_PAD, FAMILY_OWN, USED | CONTROL_STICK_Y },
	[TACT_PAD_LEFT_TRIGGER ... TACT_PAD_RIGHT_TRIGGER] =
		{ CONTROL_AXIS, CLASS_PAD, FAMILY_OWN, USED | CONTROL_TRIGGER | CONTROL_ONE_SIDED },
	[TACT_PAD_GYRO_PITCH ... TACT_PAD_GYRO_ROLL] = { CONTROL_RELATIVE, CLASS_PAD, FAMILY_OWN },

	PARTS(PART_POS), PARTS(PART_NEG), PARTS(PART_FULL), PARTS(PART_INV),
};
/* clang-format on */

static const struct {
	const char *name;
	uint16_t left, right;
} sides[] = {
	{ "CTRL", KEY_LEFTCTRL, KEY_RIGHTCTRL },
	{ "SHIFT", KEY_LEFTSHIFT, KEY_RIGHTSHIFT },
	{ "ALT", KEY_LEFTALT, KEY_RIGHTALT },
	{ "META", KEY_LEFTMETA, KEY_RIGHTMETA },
};

uint16_t control_either_side(uint32_t key)
{
	for (size_t i = 0; i < LENGTH(sides); i++)
		if (key == sides[i].left || key == sides[i].right)
			return (uint16_t)(EITHER_CTRL + i);
	return 0;
}

uint16_t control_left_side(uint16_t control)
{
	return control_is_either_side(control) ? sides[control - EITHER_CTRL].left : control;
}

void control_synonyms(uint32_t control, double value, uint16_t synonyms[MAX_SYNONYMS])
{
	static const struct {
		uint16_t delta, fine_delta, positive, negative;
	} wheels[] = {
		{ REL(REL_WHEEL), REL(REL_WHEEL_HI_RES), TACT_WHEEL_UP, TACT_WHEEL_DOWN },
		{ REL(REL_HWHEEL), REL(REL_HWHEEL_HI_RES), TACT_WHEEL_RIGHT, TACT_WHEEL_LEFT },
	};

	memset(synonyms, 0, MAX_SYNONYMS * sizeof(*synonyms));
	if (control_is_part(control)) {
		synonyms[0] = control_whole(control);
	} else if (control_is_axis(control)) {
		synonyms[0] = control_part(control, value < 0 ? PART_NEG : PART_POS);
		synonyms[1] = control_part(control, PART_FULL);
		synonyms[2] = control_part(control, PART_INV);
	}
	for (size_t i = 0; i < LENGTH(wheels); i++) {
		if (control == wheels[i].positive || control == wheels[i].negative) {
			synonyms[0] = wheels[i].delta;
			synonyms[1] = wheels[i].fine_delta;
		} else if (control == wheels[i].delta || control == wheels[i].fine_delta) {
			synonyms[0] =
				control == wheels[i].delta ? wheels[i].fine_delta : wheels[i].delta;
			synonyms[1] = value > 0 ? wheels[i].positive : wheels[i].negative;
		}
	}
}

bool chord_is_valid(const struct chord *chord)
{
	if (chord->length < 1 || chord->length > TACT_MAX_CHORD)
		return false;
	for (size_t i = 0; i < chord->length; i++) {
		uint16_t control = chord->controls[i];
		bool is_last = i + 1 == chord->length;

		if (is_last ? !control_is_valid(control) : !control_can_be_held(control))
			return false;
		for (size_t earlier = 0; earlier < i; earlier++)
			if (chord->controls[earlier] == control)
				return false;
	}
	return true;
}

bool chord_is_unordered(const struct chord *chord)
{
	for (size_t i = 0; i < chord->length; i++) {
		const struct control_traits *traits = control_traits(chord->controls[i]);

		if (traits->class != CLASS_PAD ||
		    (traits->type != CONTROL_BUTTON && !(traits->flags & CONTROL_TRIGGER)))
			return false;
	}
	return true;
}

bool chord_has(const struct chord *chord, uint32_t control)
{
	for (size_t i = 0; i < chord->length; i++)
		if (chord->controls[i] == control)
			return true;
	return false;
}

bool chord_equal(const struct chord *a, const struct chord *b)
{
	if (a->length != b->length)
		return false;
	for (size_t i = 0; i < a->length; i++)
		if (!chord_has(b, a->controls[i]))
			return false;
	return chord_last(a) == chord_last(b) || chord_is_unordered(a);
}

/* ---- Names ----------------------------------------------------------------------------------- */

#define OWN(name) [TACT_##name - TACT_WHEEL_UP] = #name

static const char *const own_names[] = {
	OWN(WHEEL_UP),	      OWN(WHEEL_DOWN),	      OWN(WHEEL_LEFT),	       OWN(WHEEL_RIGHT),
	OWN(PAD_SOUTH),	      OWN(PAD_EAST),	      OWN(PAD_WEST),	       OWN(PAD_NORTH),
	OWN(PAD_BACK),	      OWN(PAD_GUIDE),	      OWN(PAD_START),	       OWN(PAD_LEFT_STICK),
	OWN(PAD_RIGHT_STICK), OWN(PAD_LEFT_SHOULDER), OWN(PAD_RIGHT_SHOULDER), OWN(PAD_DPAD_UP),
	OWN(PAD_DPAD_DOWN),   OWN(PAD_DPAD_LEFT),     OWN(PAD_DPAD_RIGHT),     OWN(PAD_MISC),
	OWN(PAD_PADDLE1),     OWN(PAD_PADDLE2),	      OWN(PAD_PADDLE3),	       OWN(PAD_PADDLE4),
	OWN(PAD_TOUCHPAD),    OWN(PAD_LEFT_X),	      OWN(PAD_LEFT_Y),	       OWN(PAD_RIGHT_X),
	OWN(PAD_RIGHT_Y),     OWN(PAD_LEFT_TRIGGER),  OWN(PAD_RIGHT_TRIGGER),  OWN(PAD_GYRO_PITCH),
	OWN(PAD_GYRO_YAW),    OWN(PAD_GYRO_ROLL),
};

/* The families that the kernel names. A control's number is the first plus the kernel's code. */
static const struct family {
	const char *prefix;
	enum control_family id;
	uint32_t type, first, max;
} families[] = {
	{ "KEY_", FAMILY_KEY, EV_KEY, 0, TACT_REL - 1 },
	{ "BTN_", FAMILY_KEY, EV_KEY, 0, TACT_REL - 1 },
	{ "REL_", FAMILY_REL, EV_REL, TACT_REL, REL_MAX },
	{ "ABS_", FAMILY_ABS, EV_ABS, TACT_ABS, ABS_MAX },
	{ "SW_", FAMILY_SW, EV_SW, TACT_SW, LAST_SWITCH - TACT_SW },
};

static const struct family *family_of(uint32_t control)
{
	for (size_t i = 0; i < LENGTH(families); i++)
		if (families[i].id == control_traits(control)->family)
			return &families[i];
	return NULL;
}

/* libevdev also lists the bounds of its tables, which no device reports. */
static bool is_bound(const char *evdev_name)
{
	return strcmp(strchr(evdev_name, '_'), "_MAX") == 0;
}

const char *control_name(uint32_t control)
{
	if (!control_is_valid(control) || control_is_part(control))
		return NULL;

	const struct family *family = family_of(control);

	if (!family)
		return control - TACT_WHEEL_UP < LENGTH(own_names) ?
			       own_names[control - TACT_WHEEL_UP] :
			       NULL;

	const char *name = libevdev_event_code_get_name(family->type, control - family->first);

	return name && !is_bound(name) ? name : NULL;
}

const char *control_spelling(uint32_t control, char buffer[CONTROL_NAME_SIZE])
{
	const char *name = control_name(control);
	const struct family *family = family_of(control);

	if (control_is_either_side(control))
		return sides[control - EITHER_CTRL].name;
	if (name || !family)
		return name ? name : "?";
	snprintf(buffer, CONTROL_NAME_SIZE, "%s0x%x", family->prefix, control - family->first);
	return buffer;
}

static uint32_t find_in_family(const struct family *family, const char *name)
{
	const char *rest = name + strlen(family->prefix);

	if (strncmp(rest, "0X", 2) == 0) {
		char *end;
		unsigned long code = strtoul(rest, &end, 16);

		return !*end && code <= family->max ? family->first + (uint32_t)code : 0;
	}

	int code = libevdev_event_code_from_name(family->type, name);

	return code < 0 || is_bound(name) ? 0 : family->first + (uint32_t)code;
}

uint32_t control_from_name(const char *name)
{
	char upper[CONTROL_NAME_SIZE] = "";

	if (!name || strnlen(name, sizeof(upper)) == sizeof(upper))
		return 0;
	for (size_t i = 0; name[i]; i++)
		upper[i] = ascii_upper(name[i]);
	for (size_t i = 0; i < LENGTH(families); i++)
		if (strncmp(upper, families[i].prefix, strlen(families[i].prefix)) == 0)
			return find_in_family(&families[i], upper);
	for (uint32_t i = 0; i < LENGTH(own_names); i++)
		if (own_names[i] && strcmp(upper, own_names[i]) == 0)
			return TACT_WHEEL_UP + i;
	return 0;
}

uint32_t control_from_spelling(const char *name)
{
	for (uint32_t i = 0; i < LENGTH(sides); i++) {
		size_t same = 0;

		while (name[same] && ascii_upper(name[same]) == sides[i].name[same])
			same++;
		if (!name[same] && !sides[i].name[same])
			return EITHER_CTRL + i;
	}
	return control_from_name(name);
}

const char *control_nearest_name(const char *name)
{
	/* What other libraries call these is too far from their names to be found by spelling. */
	static const char *const habits[][2] = {
		{ "PAD_A", "PAD_SOUTH" },      { "PAD_B", "PAD_EAST" },
		{ "PAD_X", "PAD_WEST" },       { "PAD_Y", "PAD_NORTH" },
		{ "PAD_SELECT", "PAD_BACK" },  { "KEY_ESCAPE", "KEY_ESC" },
		{ "KEY_RETURN", "KEY_ENTER" }, { "KEY_CTRL", "KEY_LEFTCTRL" },
		{ "KEY_ALT", "KEY_LEFTALT" },  { "KEY_SHIFT", "KEY_LEFTSHIFT" },
		{ "MOUSE_LEFT", "BTN_LEFT" },  { "MOUSE_RIGHT", "BTN_RIGHT" },
	};
	char prefixed[2 * CONTROL_NAME_SIZE];

	snprintf(prefixed, sizeof(prefixed), "KEY_%s", name);

	struct suggestion suggestion = { .word = strchr(name, '_') ? name : prefixed };

	for (uint32_t control = 1; control < CONTROL_COUNT; control++)
		if (control_name(control))
			suggestion_offer(&suggestion, control_name(control));
	for (size_t i = 0; i < LENGTH(habits); i++) {
		suggestion_offer(&suggestion, habits[i][0]);
		if (suggestion.best == habits[i][0])
			suggestion.best = habits[i][1];
	}
	return suggestion.best;
}
