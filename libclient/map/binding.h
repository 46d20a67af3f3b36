/*
 * Binding strings, such as "-CTRL+KEY_A*0.5", "KEY_S>KEY_D" or "ABS_X.POS@046d:c266*90/s".
 * Neither direction depends on the locale.
 */
#pragma once

#include <stdbool.h>

#include "protocol/control.h"

#define MAX_SCALE 1e6F
#define MAX_BINDING_TEXT 1000

#define MAX_LEAD_CONTROLS 32

/* The steps of a sequence before its last, one control after another. */
struct lead {
	uint32_t length; /* 0 for a binding that is no sequence */
	uint32_t ends; /* a bit for each control that is the last of its step */
	uint16_t controls[MAX_LEAD_CONTROLS];
	uint32_t models[MAX_LEAD_CONTROLS];
};

struct binding {
	struct chord chord;
	float scale;
	bool is_rate; /* the scale is in units a second */
	uint32_t models[TACT_MAX_CHORD]; /* of each control: vendor and product, or 0 for any */
	struct lead lead;
};

/*
 * Walks a binding's steps, each as a binding with only controls and models. The last is the chord
 * that drives the action. Start "at" at 0.
 */
bool binding_next_step(const struct binding *binding, size_t *at, struct binding *step);

/* Makes the binding's chord the last step of its lead. False if there is no room. */
bool binding_push_step(struct binding *binding);

/* On failure, returns -EINVAL and puts the cause in error. */
int binding_parse(struct binding *binding, const char *text, char *error, size_t size);

/* The canonical form, which parses back to the same binding. False if it had to be cut short. */
bool binding_format(const struct binding *binding, char text[TACT_BINDING_SIZE]);

/* Whether it has an axis part, a model, a rate or several steps. */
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
