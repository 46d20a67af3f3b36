#include "tactctl/run/macro.h"

#include <math.h>

#include "common/clock.h"

static const char *fault_of(const struct step *step)
{
	switch (step->verb) {
	case VERB_PRESS:
	case VERB_RELEASE:
	case VERB_TAP:
	case VERB_AXIS:
		for (size_t i = 0; i < step->chord.length; i++)
			if (!outputs_shape_of(step->chord.controls[i]))
				return "it uses a control that no virtual device has";
		return NULL;
	case VERB_TYPE:
	case VERB_TEXT:
	case VERB_SCAN:
	case VERB_MOVE:
	case VERB_SCROLL:
	case VERB_HSCROLL:
	case VERB_WAIT:
		return NULL;
	default:
		return "its verbs are press, release, tap, axis, type, text, scan, move, scroll, "
		       "hscroll and wait";
	}
}

bool macro_parse(struct script *script, const char *text)
{
	char *lines = strdup(text), *rest = lines;
	bool is_good = lines;

	snprintf(script->error, sizeof(script->error), "out of memory");
	for (char *line; is_good && (line = strsep(&rest, "\n"));)
		is_good = script_add_line(script, line);
	free(lines);
	for (size_t i = 0; is_good && i < script->count; i++) {
		struct chord *chord = &script->steps[i].chord;

		for (size_t j = 0; j < chord->length; j++)
			chord->controls[j] = control_left_side(chord->controls[j]);

		const char *fault = fault_of(&script->steps[i]);

		if (fault)
			snprintf(script->error, sizeof(script->error), "%s", fault);
		is_good = !fault;
	}
	return is_good;
}

static void add(const struct macro *macro, struct change change)
{
	struct output *output = outputs_for(
		macro->outputs, change.text ? KEY_ENTER : change.control, macro->player);

	change.source = macro->source;
	change.time_us = clock_now_us();
	output_add(output, change);
}

static void set_control(struct macro *macro, uint16_t control, float value)
{
	if (control_is_axis(control)) {
		int32_t *level = &macro->levels[control - TACT_PAD_LEFT_X], before = *level;

		*level = (int32_t)lrintf(value * FULL_LEVEL);
		output_add_level(outputs_for(macro->outputs, control, macro->player), control,
				 *level - before);
	} else if (control_is_notch(control)) {
		if (value != 0)
			add(macro, mouse_notch(control));
	} else if (control_is_relative(control)) {
		add(macro, (struct change){ CHANGE_DELTA, control, value });
	} else if (control_set_has(&macro->down, control) != (value != 0)) {
		macro->down.words[control / 64] ^= UINT64_C(1) << control % 64;
		add(macro, (struct change){ CHANGE_BUTTON, control, value });
	}
}

static void type(const struct macro *macro, const struct step *step)
{
	char *text;

	if (asprintf(&text, step->verb == VERB_SCAN ? "%s\r" : "%s", step->text) < 0)
		return;
	for (char *line_end = text; (line_end = strchr(line_end, '\n'));)
		*line_end = '\r';
	add(macro, (struct change){ CHANGE_TEXT, .text = text });
}

static void take_step(struct macro *macro, const struct step *step, uint64_t now_us)
{
	const struct chord *chord = &step->chord;

	if (step->verb == VERB_PRESS || step->verb == VERB_TAP)
		for (size_t i = 0; i < chord->length; i++)
			set_control(macro, chord->controls[i], 1);
	if (step->verb == VERB_RELEASE || step->verb == VERB_TAP)
		for (size_t i = chord->length; i-- > 0;)
			set_control(macro, chord->controls[i], 0);
	if (step->verb == VERB_AXIS)
		set_control(macro, chord_last(chord), step->numbers[0]);
	if (step->verb == VERB_MOVE) {
		set_control(macro, TACT_REL + REL_X, step->numbers[0]);
		set_control(macro, TACT_REL + REL_Y, step->numbers[1]);
	}
	if (step->verb == VERB_SCROLL || step->verb == VERB_HSCROLL)
		set_control(macro, TACT_REL + (step->verb == VERB_SCROLL ? REL_WHEEL : REL_HWHEEL),
			    step->numbers[0]);
	if (step->verb == VERB_TYPE || step->verb == VERB_TEXT || step->verb == VERB_SCAN)
		type(macro, step);
	if (step->verb == VERB_WAIT)
		macro->resume_us = now_us + (uint64_t)(step->numbers[0] * US_PER_MS);
}

static void end_run(struct macro *macro)
{
	for (uint16_t control = FIRST_PART; control-- > 0;)
		if (control_set_has(&macro->down, control) ||
		    (control >= TACT_PAD_LEFT_X && control <= TACT_PAD_RIGHT_TRIGGER))
			set_control(macro, control, 0);
	macro->next = 0;
	macro->resume_us = 0;
}

bool macro_advance(struct macro *macro, uint64_t now_us, uint64_t *wake_us)
{
	if (!macro->runs)
		return false;
	for (size_t i = 0; i < macro->outputs->count; i++)
		if (stretcher_has(&macro->outputs->all[i]->stretcher, macro->source, 0))
			return false;
	if (macro->resume_us > now_us) {
		*wake_us = MIN(*wake_us, macro->resume_us);
		return false;
	}
	if (macro->next < macro->script.count) {
		take_step(macro, &macro->script.steps[macro->next++], now_us);
	} else {
		end_run(macro);
		macro->runs--;
	}
	return true;
}

void macro_stop(struct macro *macro)
{
	if (macro->runs)
		end_run(macro);
	macro->runs = 0;
}
