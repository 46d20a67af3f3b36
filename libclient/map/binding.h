/*
 * Binding strings, such as "-KEY_LEFTCTRL+KEY_A*0.5" or "ABS_X.POS@046d:c266*90/s". Neither
 * direction depends on the locale.
 */
#pragma once

#include <stdbool.h>

#include "protocol/control.h"

#define MAX_SCALE 1e6F
#define MAX_BINDING_TEXT 1000

struct binding {
	struct chord chord;
	float scale;
	bool is_rate; /* the scale is in units a second */
	uint32_t models[TACT_MAX_CHORD]; /* of each control: vendor and product, or 0 for any */
};

/* On failure, returns -EINVAL and puts the cause in error. */
int binding_parse(struct binding *binding, const char *text, char *error, size_t size);

/* The canonical form, which parses back to the same binding. False if it had to be cut short. */
bool binding_format(const struct binding *binding, char text[TACT_BINDING_SIZE]);

/* Whether it has an axis part, a model or a rate. */
bool binding_is_rich(const struct binding *binding);

static inline bool binding_is_relative(const struct binding *binding)
{
	return binding->is_rate || control_is_relative(chord_last(&binding->chord));
}

/* ---- Numbers --------------------------------------------------------------------------------- */

/* Decimal numbers with a point, whatever locale the game has set. */

#define NUMBER_SIZE 24

/* Whether the whole text is a finite number. */
bool number_parse(float *number, const char *text);

/* A short form that parses back to the same bits. */
void number_format(float number, char text[NUMBER_SIZE]);
