#include "protocol/control-name.h"

#include <libevdev/libevdev.h>
#include <stdio.h>

#include "common/suggest.h"
#include "common/util.h"
#include "protocol/control.h"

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
