/* What each maker prints on its pads. */
#pragma once

#include <tact.h>

enum pad_style {
	STYLE_POSITIONS, /* for no pad in particular: "Pad South" */
	STYLE_XBOX,
	STYLE_PLAYSTATION3,
	STYLE_PLAYSTATION4,
	STYLE_PLAYSTATION5,
	STYLE_NINTENDO,
	STYLE_COUNT,
};

/* Most pads of other makers copy the Xbox's letters. */
enum pad_style pad_style_of(const struct tact_device *device);

/* What is printed on the control, or NULL if the style has no word of its own for it. */
const char *pad_word(enum pad_style style, uint32_t control);

/* The start of the glyph names for those words, such as "xbox". */
const char *pad_family(enum pad_style style);
