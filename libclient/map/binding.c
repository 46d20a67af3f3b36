#include "libclient/map/binding.h"

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "common/utf8.h"
#include "libclient/map/number.h"
#include "protocol/control-name.h"

#define TYPESET_MINUS "\u2212" /* what a word processor makes of "-" */
#define SPACES " \t\r\n"

struct cause {
	char *text;
	size_t size;
};

PRINTF(2, 3) static int refuse(struct cause cause, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	utf8_format(cause.text, cause.size, format, arguments);
	va_end(arguments);
	return -EINVAL;
}

static char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && strchr(SPACES, text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, SPACES);
}

static int parse_scale(float *scale, const char *text, struct cause cause)
{
	if (!number_parse(scale, text))
		return refuse(cause, "the scale \"%s\" is not a finite number%s", text,
			      strchr(text, ',') ? "; write it with a decimal point" : "");
	if (fabsf(*scale) > MAX_SCALE)
		return refuse(cause, "the scale %s is past the limit of %d", text, (int)MAX_SCALE);
	return 0;
}

static int add_control(struct chord *chord, const char *name, struct cause cause)
{
	uint32_t control = tact_control_from_name(name);
	uint32_t modifier = chord->length ? chord_last(chord) : 0;
	char spelling[CONTROL_NAME_SIZE];

	if (!*name)
		return refuse(cause, "a control is missing; a binding looks like KEY_D, -KEY_A, "
				     "KEY_LEFTCTRL+KEY_S or REL_X*0.1");
	if (!control && name[strcspn(name, SPACES)])
		return refuse(cause,
			      "unknown control \"%s\"; a name has no spaces, \"+\" joins a "
			      "chord and \",\" separates bindings",
			      name);
	if (!control)
		return refuse(cause, "unknown control \"%s\"; did you mean %s?", name,
			      control_nearest_name(name));
	if (chord->length == TACT_MAX_CHORD)
		return refuse(cause, "a chord is limited to %d controls", TACT_MAX_CHORD);
	if (chord_has(chord, control))
		return refuse(cause, "%s is in the chord twice", name);
	if (control_is_relative(modifier) || control_is_notch(modifier))
		return refuse(cause, "%s cannot be held, so it must come last in a chord",
			      control_spelling(modifier, spelling));
	chord->controls[chord->length++] = (uint16_t)control;
	return 0;
}

int binding_parse(struct binding *binding, const char *text, char *error, size_t size)
{
	struct cause cause = { error, size };
	struct binding parsed = { .scale = 1 };
	char copy[MAX_BINDING_TEXT + 1];

	if (snprintf(copy, sizeof(copy), "%s", text ? text : "") > MAX_BINDING_TEXT)
		return refuse(cause, "a binding is limited to %d bytes", MAX_BINDING_TEXT);

	char *scale = trim(copy), *controls = strsep(&scale, "*");
	size_t typeset =
		strncmp(controls, TYPESET_MINUS, strlen(TYPESET_MINUS)) ? 0 : strlen(TYPESET_MINUS);
	bool negative = typeset || *controls == '-';

	controls += typeset ? typeset : negative || *controls == '+';
	while (controls)
		if (add_control(&parsed.chord, trim(strsep(&controls, "+")), cause) < 0)
			return -EINVAL;
	if (scale && parse_scale(&parsed.scale, trim(scale), cause) < 0)
		return -EINVAL;
	if (negative)
		parsed.scale = -parsed.scale;
	if (parsed.scale == 0)
		parsed.scale = 0; /* minus zero would not survive the canonical form */
	*binding = parsed;
	return 0;
}

void binding_format(const struct binding *binding, char text[TACT_BINDING_SIZE])
{
	char spelling[CONTROL_NAME_SIZE], scale[NUMBER_SIZE];
	char *end = stpcpy(text, binding->scale < 0 ? "-" : "");

	static_assert(TACT_MAX_CHORD * CONTROL_NAME_SIZE + NUMBER_SIZE < TACT_BINDING_SIZE,
		      "the longest binding fits");
	for (size_t i = 0; i < binding->chord.length; i++) {
		end = stpcpy(end, i ? "+" : "");
		end = stpcpy(end, control_spelling(binding->chord.controls[i], spelling));
	}
	if (fabsf(binding->scale) != 1) {
		number_format(fabsf(binding->scale), scale);
		stpcpy(stpcpy(end, "*"), scale);
	}
}
