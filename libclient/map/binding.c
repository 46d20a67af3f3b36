#include "libclient/map/binding.h"

#include <errno.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <tact.h>

#include "common/utf8.h"
#include "protocol/control.h"

/* ---- Numbers --------------------------------------------------------------------------------- */

/* Returns the thread's locale, for leave_c_locale(). The "C" locale takes no memory. */
static locale_t enter_c_locale(void)
{
	return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t before)
{
	freelocale(uselocale(before));
}

bool number_parse(float *number, const char *text)
{
	locale_t before = enter_c_locale();
	char *end;

	*number = strtof(text, &end);
	leave_c_locale(before);
	return end != text && !*end && isfinite(*number);
}

void number_format(float number, char text[NUMBER_SIZE])
{
	locale_t before = enter_c_locale();

	for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
		snprintf(text, NUMBER_SIZE, "%.*g", digits, number);
		if (strtof(text, NULL) == number)
			break;
	}
	leave_c_locale(before);
}

/* ---- Bindings -------------------------------------------------------------------------------- */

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

static const char *const part_names[PART_COUNT] = { "POS", "NEG", "FULL", "INV" };

/* Takes "/s" off the end of a scale, and returns whether it was there. */
static bool cut_per_second(char *scale)
{
	char *slash = strrchr(scale, '/');

	if (!slash || strcasecmp(trim(slash + 1), "s") != 0)
		return false;
	*slash = '\0';
	return true;
}

static int parse_model(uint32_t *model, const char *text, struct cause cause)
{
	const char *digits = "0123456789abcdefABCDEF";
	size_t first = strspn(text, digits),
	       second = text[first] == ':' ? strspn(text + first + 1, digits) : 0;

	*model = (uint32_t)strtoul(text, NULL, 16) << 16;
	if (second)
		*model |= (uint32_t)strtoul(text + first + 1, NULL, 16);
	if (first < 1 || first > 4 || second < 1 || second > 4 || text[first + 1 + second] ||
	    !*model)
		return refuse(
			cause,
			"\"%s\" is no model; write the vendor and product that \"tactctl devices\" shows, as in ABS_X@046d:c266",
			text);
	return 0;
}

static int parse_part(uint32_t *control, const char *text, struct cause cause)
{
	char spelling[CONTROL_NAME_SIZE];

	if (!control_is_axis(*control))
		return refuse(cause, "%s is not an absolute axis, so it has no part .%s",
			      control_spelling(*control, spelling), text);
	for (enum axis_part part = 0; part < PART_COUNT; part++) {
		if (strcasecmp(text, part_names[part]) == 0) {
			*control = control_part(*control, part);
			return 0;
		}
	}
	return refuse(cause, "an axis has no part .%s; the parts are .POS, .NEG, .FULL and .INV",
		      text);
}

/* Ends a name at its part and its model, which may come in either order. */
static void cut_suffixes(char *name, char **part, char **model)
{
	*part = strchr(name, '.');
	*model = strchr(name, '@');
	if (*part)
		*(*part)++ = '\0';
	if (*model)
		*(*model)++ = '\0';
}

static int add_control(struct binding *binding, char *text, struct cause cause)
{
	struct chord *chord = &binding->chord;
	char *part, *model;

	cut_suffixes(text, &part, &model);

	const char *name = trim(text);
	uint32_t control = control_from_spelling(name);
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
	if ((part && parse_part(&control, trim(part), cause) < 0) ||
	    (model && parse_model(&binding->models[chord->length], trim(model), cause) < 0))
		return -EINVAL;
	if (chord_has(chord, control))
		return refuse(cause, "%s is in the chord twice", name);
	if (control_is_relative(modifier) || control_is_notch(modifier))
		return refuse(cause, "%s cannot be held, so it must come last in a chord",
			      control_spelling(modifier, spelling));
	chord->controls[chord->length++] = (uint16_t)control;
	return 0;
}

bool binding_push_step(struct binding *binding)
{
	struct lead *lead = &binding->lead;

	if (lead->length + binding->chord.length > MAX_LEAD_CONTROLS)
		return false;
	for (size_t i = 0; i < binding->chord.length; i++) {
		lead->controls[lead->length] = binding->chord.controls[i];
		lead->models[lead->length++] = binding->models[i];
	}
	lead->ends |= 1U << (lead->length - 1) % MAX_LEAD_CONTROLS;
	binding->chord = (struct chord){ 0 };
	memset(binding->models, 0, sizeof(binding->models));
	return true;
}

bool binding_next_step(const struct binding *binding, size_t *at, struct binding *step)
{
	const struct lead *lead = &binding->lead;

	if (*at > lead->length)
		return false;
	*step = (struct binding){ .scale = 1 };
	if (*at == lead->length) {
		step->chord = binding->chord;
		memcpy(step->models, binding->models, sizeof(step->models));
		++*at;
		return true;
	}
	do {
		step->models[step->chord.length] = lead->models[*at];
		step->chord.controls[step->chord.length++] = lead->controls[*at];
	} while (!(lead->ends >> (*at)++ & 1));
	return true;
}

static int parse_steps(struct binding *binding, char *steps, struct cause cause)
{
	while (steps) {
		char *controls = strsep(&steps, ">");

		while (controls)
			if (add_control(binding, strsep(&controls, "+"), cause) < 0)
				return -EINVAL;
		if ((steps || binding->lead.length) &&
		    control_is_relative(chord_last(&binding->chord)))
			return refuse(cause,
				      "motion has no presses, so it cannot be in a sequence");
		if (steps && !binding_push_step(binding))
			return refuse(cause,
				      "a sequence is limited to %d controls before its last step",
				      MAX_LEAD_CONTROLS);
	}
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
	if (parse_steps(&parsed, controls, cause) < 0)
		return -EINVAL;
	parsed.is_rate = scale && cut_per_second(scale);
	if (parsed.is_rate && parsed.lead.length)
		return refuse(cause, "a sequence cannot be a rate; leave out the \"/s\"");
	if (parsed.is_rate && !control_can_be_held(chord_last(&parsed.chord)))
		return refuse(cause,
			      "a rate needs a control that can be held; leave out the \"/s\"");
	if (scale && parse_scale(&parsed.scale, trim(scale), cause) < 0)
		return -EINVAL;
	if (negative)
		parsed.scale = -parsed.scale;
	if (parsed.scale == 0)
		parsed.scale = 0; /* minus zero would not survive the canonical form */
	if (!binding_format(&parsed, copy))
		return refuse(cause, "a binding is limited to %d bytes in canonical form",
			      TACT_BINDING_SIZE - 1);
	*binding = parsed;
	return 0;
}

/* Returns the end of the text. */
static char *format_chord(const struct binding *binding, char *end)
{
	char spelling[CONTROL_NAME_SIZE];

	for (size_t i = 0; i < binding->chord.length; i++) {
		uint16_t control = binding->chord.controls[i];

		end = stpcpy(end, i ? "+" : "");
		end = stpcpy(end, control_spelling(control_whole(control), spelling));
		if (control_is_part(control))
			end = stpcpy(stpcpy(end, "."), part_names[control_which_part(control)]);
		if (binding->models[i])
			end += sprintf(end, "@%04x:%04x", binding->models[i] >> 16,
				       binding->models[i] & 0xffff);
	}
	return end;
}

bool binding_format(const struct binding *binding, char text[TACT_BINDING_SIZE])
{
	char whole[(MAX_LEAD_CONTROLS + TACT_MAX_CHORD) * 2 * CONTROL_NAME_SIZE];
	char scale[NUMBER_SIZE], *end = stpcpy(whole, binding->scale < 0 ? "-" : "");
	struct binding step;

	for (size_t at = 0; binding_next_step(binding, &at, &step);)
		end = stpcpy(format_chord(&step, end), at <= binding->lead.length ? ">" : "");
	if (fabsf(binding->scale) != 1 || binding->is_rate) {
		number_format(fabsf(binding->scale), scale);
		stpcpy(stpcpy(stpcpy(end, "*"), scale), binding->is_rate ? "/s" : "");
	}
	return snprintf(text, TACT_BINDING_SIZE, "%s", whole) < TACT_BINDING_SIZE;
}

bool binding_is_rich(const struct binding *binding)
{
	for (size_t i = 0; i < binding->chord.length; i++)
		if (binding->models[i] || control_is_part(binding->chord.controls[i]))
			return true;
	return binding->is_rate || binding->lead.length;
}

/* ---- The public names of controls ------------------------------------------------------------ */

uint32_t tact_control_from_name(const char *name)
{
	return control_from_name(name);
}

const char *tact_control_name(uint32_t control)
{
	return control_name(control);
}
