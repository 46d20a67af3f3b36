#include "libclient/map/pad-words.h"

#include "common/util.h"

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

const char *pad_word(enum pad_style style, uint32_t control)
{
	for (size_t i = 0; style != STYLE_POSITIONS && i < LENGTH(table); i++)
		if (table[i].control == control)
			return table[i].words[style - 1];
	return NULL;
}

const char *pad_family(enum pad_style style)
{
	if (style == STYLE_XBOX)
		return "xbox";
	return style == STYLE_NINTENDO ? "nintendo" : "playstation";
}
