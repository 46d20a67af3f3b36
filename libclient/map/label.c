#include "libclient/map/label.h"

#include <errno.h>
#include <stdio.h>

#include "common/utf8.h"
#include "common/util.h"
#include "libclient/base/error.h"
#include "protocol/control.h"

/* ---- The words on pads ----------------------------------------------------------------------- */

#define SONY 0x054c
#define NINTENDO 0x057e

static const struct {
	uint16_t control;
	const char *words[STYLE_COUNT - 1];
} table[] = {
	{ TACT_PAD_SOUTH, { "A", "Cross", "Cross", "Cross", "B" } },
	{ TACT_PAD_EAST, { "B", "Circle", "Circle", "Circle", "A" } },
	{ TACT_PAD_WEST, { "X", "Square", "Square", "Square", "Y" } },
	{ TACT_PAD_NORTH, { "Y", "Triangle", "Triangle", "Triangle", "X" } },
	{ TACT_PAD_BACK, { "Back", "Select", "Share", "Create", "Minus" } },
	{ TACT_PAD_START, { "Start", "Start", "Options", "Options", "Plus" } },
	{ TACT_PAD_GUIDE, { "Guide", "PS", "PS", "PS", "Home" } },
	{ TACT_PAD_LEFT_STICK, { "LS", "L3", "L3", "L3", "L Stick" } },
	{ TACT_PAD_RIGHT_STICK, { "RS", "R3", "R3", "R3", "R Stick" } },
	{ TACT_PAD_LEFT_SHOULDER, { "LB", "L1", "L1", "L1", "L" } },
	{ TACT_PAD_RIGHT_SHOULDER, { "RB", "R1", "R1", "R1", "R" } },
	{ TACT_PAD_LEFT_TRIGGER, { "LT", "L2", "L2", "L2", "ZL" } },
	{ TACT_PAD_RIGHT_TRIGGER, { "RT", "R2", "R2", "R2", "ZR" } },
	{ TACT_PAD_MISC, { "Share", NULL, NULL, "Mute", "Capture" } },
	{ TACT_PAD_TOUCHPAD, { NULL, NULL, "Touchpad", "Touchpad", NULL } },
};

static enum pad_style sony_style(uint16_t product)
{
	if (product == 0x0268)
		return STYLE_PLAYSTATION3;
	return product == 0x0ce6 || product == 0x0df2 ? STYLE_PLAYSTATION5 : STYLE_PLAYSTATION4;
}

enum pad_style pad_style_of(const struct tact_device *device)
{
	/* Other makers' pads for a console usually say which in their names. */
	static const struct {
		const char *word;
		enum pad_style style;
	} hints[] = {
		{ "PS5", STYLE_PLAYSTATION5 },	{ "DualSense", STYLE_PLAYSTATION5 },
		{ "PS4", STYLE_PLAYSTATION4 },	{ "DualShock", STYLE_PLAYSTATION4 },
		{ "PS3", STYLE_PLAYSTATION3 },	{ "PlayStation", STYLE_PLAYSTATION3 },
		{ "Nintendo", STYLE_NINTENDO }, { "Joy-Con", STYLE_NINTENDO },
	};

	if (!device || device->kind != TACT_DEVICE_PAD)
		return STYLE_POSITIONS;
	if (device->vendor == SONY)
		return sony_style(device->product);
	if (device->vendor == NINTENDO)
		return STYLE_NINTENDO;
	for (size_t i = 0; i < LENGTH(hints); i++)
		if (strcasestr(device->name, hints[i].word))
			return hints[i].style;
	return STYLE_XBOX;
}

/* What is printed on the control, or NULL if the style has no word of its own for it. */
static const char *pad_word(enum pad_style style, uint32_t control)
{
	for (size_t i = 0; style != STYLE_POSITIONS && i < LENGTH(table); i++)
		if (table[i].control == control)
			return table[i].words[style - 1];
	return NULL;
}

/* The start of the glyph names for those words, such as "xbox". */
static const char *pad_family(enum pad_style style)
{
	if (style == STYLE_XBOX)
		return "xbox";
	return style == STYLE_NINTENDO ? "nintendo" : "playstation";
}

/* ---- Labels and glyphs ----------------------------------------------------------------------- */

#define LABEL_SIZE 64
#define TEXT_SIZE ((MAX_LEAD_CONTROLS + TACT_MAX_CHORD + 1) * LABEL_SIZE)

/* Only those that the control's own name, in title case, would get wrong. */
static const struct {
	uint16_t control;
	const char *label;
} labels[] = {
	{ KEY_LEFTCTRL, "Left Ctrl" },
	{ KEY_RIGHTCTRL, "Right Ctrl" },
	{ KEY_LEFTSHIFT, "Left Shift" },
	{ KEY_RIGHTSHIFT, "Right Shift" },
	{ KEY_LEFTALT, "Left Alt" },
	{ KEY_RIGHTALT, "Right Alt" },
	{ KEY_LEFTMETA, "Left Super" },
	{ KEY_RIGHTMETA, "Right Super" },
	{ EITHER_META, "Super" },
	{ KEY_CAPSLOCK, "Caps Lock" },
	{ KEY_NUMLOCK, "Num Lock" },
	{ KEY_SCROLLLOCK, "Scroll Lock" },
	{ KEY_PAGEUP, "Page Up" },
	{ KEY_PAGEDOWN, "Page Down" },
	{ KEY_SYSRQ, "Print Screen" },
	{ KEY_COMPOSE, "Menu" },
	{ KEY_VOLUMEUP, "Volume Up" },
	{ KEY_VOLUMEDOWN, "Volume Down" },
	{ BTN_LEFT, "Left Click" },
	{ BTN_RIGHT, "Right Click" },
	{ BTN_MIDDLE, "Middle Click" },
	{ BTN_SIDE, "Mouse Button 4" },
	{ BTN_EXTRA, "Mouse Button 5" },
	{ TACT_REL + REL_X, "Mouse X" },
	{ TACT_REL + REL_Y, "Mouse Y" },
	{ TACT_REL + REL_HWHEEL, "Horizontal Wheel" },
	{ TACT_PAD_GYRO_PITCH, "Gyro Pitch" },
	{ TACT_PAD_GYRO_YAW, "Gyro Yaw" },
	{ TACT_PAD_GYRO_ROLL, "Gyro Roll" },
	{ TACT_PAD_DPAD_UP, "D-pad Up" },
	{ TACT_PAD_DPAD_DOWN, "D-pad Down" },
	{ TACT_PAD_DPAD_LEFT, "D-pad Left" },
	{ TACT_PAD_DPAD_RIGHT, "D-pad Right" },
	{ TACT_PAD_LEFT_X, "Left Stick X" },
	{ TACT_PAD_LEFT_Y, "Left Stick Y" },
	{ TACT_PAD_RIGHT_X, "Right Stick X" },
	{ TACT_PAD_RIGHT_Y, "Right Stick Y" },
};

/* The first prefix that a name has is replaced. */
static const char *const prefixes[][2] = {
	{ "KEY_KP", "Keypad " }, { "KEY_", "" },	   { "BTN_", "Button " },
	{ "REL_", "" },		 { "ABS_", "Axis " },	   { "SW_", "Switch " },
	{ "PAD_LEFT", "Left" },	 { "PAD_RIGHT", "Right" }, { "", "" },
};

static void title_case(char *label, const char *name)
{
	size_t rule = 0;

	while (strncmp(name, prefixes[rule][0], strlen(prefixes[rule][0])) != 0)
		rule++;

	char *end = stpcpy(label, prefixes[rule][1]);

	for (name += strlen(prefixes[rule][0]); *name; name++, end++) {
		bool inside_word = end > label && end[-1] != ' ';

		*end = (char)(*name == '_' ? ' ' : *name);
		if (inside_word && *name >= 'A' && *name <= 'Z')
			*end = (char)(*name - 'A' + 'a');
	}
	*end = '\0';
}

static const char *control_label(uint32_t control, const uint32_t printed[256],
				 char label[LABEL_SIZE])
{
	char spelling[CONTROL_NAME_SIZE];
	const char *name = control_spelling(control, spelling);
	uint32_t character = printed && control < 256 ? printed[control] : 0;

	for (size_t i = 0; i < LENGTH(labels); i++)
		if (labels[i].control == control)
			return labels[i].label;
	if (character > ' ' && unicode_is_printable(character) && strncmp(name, "KEY_KP", 6) != 0) {
		label[utf8_encode(character, label)] = '\0';
		label[0] = ascii_upper(label[0]);
	} else {
		title_case(label, name);
	}
	return label;
}

/* A stick's halves are directions. Other parts are said after their axis. */
static const char *part_label(uint32_t control, enum pad_style style, char label[LABEL_SIZE])
{
	static const char *const suffixes[] = { " +", " -", "", " (inverted)" };
	static const char *const directions[][2] = { { "Right", "Left" }, { "Down", "Up" } };
	uint16_t axis = control_whole(control);
	char whole[LABEL_SIZE];
	const char *word = pad_word(style, axis);

	if (control_is_half(control) && axis >= TACT_PAD_LEFT_X && axis <= TACT_PAD_RIGHT_Y)
		snprintf(label, LABEL_SIZE, "%s Stick %s",
			 axis < TACT_PAD_RIGHT_X ? "Left" : "Right",
			 directions[(axis - TACT_PAD_LEFT_X) % 2][control_which_part(control)]);
	else
		snprintf(label, LABEL_SIZE, "%s%s", word ? word : control_label(axis, NULL, whole),
			 suffixes[control_which_part(control)]);
	return label;
}

static const char *styled_label(uint32_t control, const uint32_t printed[256], enum pad_style style,
				char label[LABEL_SIZE])
{
	if (control_is_part(control))
		return part_label(control, style, label);
	return pad_word(style, control) ? pad_word(style, control) :
					  control_label(control, printed, label);
}

/* In lower case, with a hyphen for each space or underscore. */
static char *append_slug(char *end, const char *words)
{
	for (; *words; words++)
		*end++ = (char)(*words == ' ' || *words == '_' ? '-' :
				*words >= 'A' && *words <= 'Z' ? *words - 'A' + 'a' :
								 *words);
	*end = '\0';
	return end;
}

static char *append_glyphs(char *end, const struct binding *binding, enum pad_style style)
{
	static const char *const suffixes[] = { "-pos", "-neg", "-full", "-inv" };
	char spelling[CONTROL_NAME_SIZE];

	for (size_t i = 0; i < binding->chord.length; i++) {
		uint16_t control = binding->chord.controls[i];
		const char *word = pad_word(style, control_whole(control));

		end = stpcpy(end, i ? "+" : "");
		if (word)
			end = stpcpy(stpcpy(end, pad_family(style)), "-");
		end = append_slug(end,
				  word ? word : control_spelling(control_whole(control), spelling));
		if (control_is_part(control))
			end = stpcpy(end, suffixes[control_which_part(control)]);
	}
	return end;
}

void binding_glyph(const struct binding *binding, enum pad_style style,
		   char glyph[TACT_BINDING_SIZE])
{
	char text[TEXT_SIZE] = "", *end = text;
	struct binding step;

	for (size_t at = 0; binding_next_step(binding, &at, &step);)
		end = append_glyphs(stpcpy(end, end > text ? ">" : ""), &step, style);
	snprintf(glyph, TACT_BINDING_SIZE, "%.*s", TACT_BINDING_SIZE - 1, text);
}

int binding_label(const struct binding *binding, const uint32_t printed[256], enum pad_style style,
		  char *buffer, size_t size)
{
	char text[TEXT_SIZE], label[LABEL_SIZE];
	char *end = text;
	uint32_t last = chord_last(&binding->chord);
	struct binding step;

	for (size_t at = 0; binding_next_step(binding, &at, &step);) {
		for (size_t i = 0; i < step.chord.length; i++) {
			end = stpcpy(end, i ? "+" : end > text ? " > " : "");
			end = stpcpy(end,
				     styled_label(step.chord.controls[i], printed, style, label));
		}
	}
	if (binding->scale < 0 && !control_is_part(last) &&
	    (control_is_relative(last) || control_partner(last)))
		end = stpcpy(end, " (inverted)");

	size_t length = (size_t)(end - text);

	if (length >= size)
		return fail(-ENOSPC, "the label needs a buffer of %zu bytes, not %zu", length + 1,
			    size);
	return snprintf(buffer, size, "%.*s", (int)length, text);
}
