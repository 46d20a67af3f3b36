/* Binding strings, such as "-KEY_LEFTCTRL+KEY_A*0.5". Neither direction depends on the locale. */
#pragma once

#include "protocol/control.h"

#define MAX_SCALE 1e6F
#define MAX_BINDING_TEXT 1000

struct binding {
	struct chord chord;
	float scale;
};

/* On failure, returns -EINVAL and puts the cause in error. */
int binding_parse(struct binding *binding, const char *text, char *error, size_t size);

/* The canonical form, which parses back to the same binding. */
void binding_format(const struct binding *binding, char text[TACT_BINDING_SIZE]);

/* As tact_label(). "printed" has, by key code, the character on that key in the layout, or 0. */
int binding_label(const struct binding *binding, const uint32_t printed[256], char *buffer,
		  size_t size);
