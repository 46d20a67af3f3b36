/* Bindings in the words of a controls screen. */
#pragma once

#include "libclient/map/binding.h"
#include "libclient/map/pad-words.h"

/* As tact_label(). "printed" has, by key code, the character on that key in the layout, or 0. */
int binding_label(const struct binding *binding, const uint32_t printed[256], enum pad_style style,
		  char *buffer, size_t size);

/* The name of a picture for each control, joined by "+". docs/game/rebinding.md lists them. */
void binding_glyph(const struct binding *binding, enum pad_style style,
		   char glyph[TACT_BINDING_SIZE]);
