/* Bindings in the words of a controls screen, and what each maker prints on its pads. */
#pragma once

#include <tact.h>

#include "libclient/map/binding.h"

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

/* As tact_label(). "printed" has, by key code, the character on that key in the layout, or 0. */
int binding_label(const struct binding *binding, const uint32_t printed[256], enum pad_style style,
		  char *buffer, size_t size);

/* The name of a picture for each control, joined by "+". docs/game/rebinding.md lists them. */
void binding_glyph(const struct binding *binding, enum pad_style style,
		   char glyph[TACT_BINDING_SIZE]);
