#include "protocol/control.h"

bool control_is_valid(uint32_t control)
{
	return control_is_key(control) || control_is_relative(control) ||
	       control_is_axis(control) || control_is_notch(control) ||
	       control_is_pad_button(control);
}

enum control_class control_class(uint32_t control)
{
	if ((control >= BTN_MOUSE && control < BTN_JOYSTICK) ||
	    (control >= BTN_DIGI && control < BTN_WHEEL) || control_is_notch(control))
		return CLASS_POINTER;
	if (control_is_relative(control))
		return control == TACT_REL + REL_DIAL ? CLASS_PAD : CLASS_POINTER;
	if (!control_is_key(control) || (control >= BTN_MISC && control < KEY_OK) ||
	    (control >= BTN_DPAD_UP && control <= BTN_DPAD_RIGHT) ||
	    (control >= BTN_TRIGGER_HAPPY1 && control <= BTN_TRIGGER_HAPPY40))
		return CLASS_PAD;
	return CLASS_KEYBOARD;
}

uint16_t control_partner(uint32_t control)
{
	static const uint16_t sticks[][2] = {
		{ TACT_PAD_LEFT_X, TACT_PAD_LEFT_Y },
		{ TACT_PAD_RIGHT_X, TACT_PAD_RIGHT_Y },
		{ TACT_ABS + ABS_X, TACT_ABS + ABS_Y },
		{ TACT_ABS + ABS_RX, TACT_ABS + ABS_RY },
	};

	for (size_t i = 0; i < sizeof(sticks) / sizeof(sticks[0]); i++)
		if (control == sticks[i][0] || control == sticks[i][1])
			return sticks[i][control == sticks[i][0]];
	return 0;
}

bool chord_is_valid(const struct chord *chord)
{
	if (chord->length < 1 || chord->length > TACT_MAX_CHORD)
		return false;
	for (size_t i = 0; i < chord->length; i++) {
		uint16_t control = chord->controls[i];
		bool momentary = control_is_relative(control) || control_is_notch(control);

		if (!control_is_valid(control) || (momentary && i + 1 < chord->length))
			return false;
		for (size_t earlier = 0; earlier < i; earlier++)
			if (chord->controls[earlier] == control)
				return false;
	}
	return true;
}

bool chord_is_unordered(const struct chord *chord)
{
	for (size_t i = 0; i < chord->length; i++) {
		uint16_t control = chord->controls[i];
		bool trigger =
			control == TACT_PAD_LEFT_TRIGGER || control == TACT_PAD_RIGHT_TRIGGER;

		if (control_class(control) != CLASS_PAD || control_is_relative(control) ||
		    (control_is_axis(control) && !trigger))
			return false;
	}
	return true;
}

bool chord_has(const struct chord *chord, uint32_t control)
{
	for (size_t i = 0; i < chord->length; i++)
		if (chord->controls[i] == control)
			return true;
	return false;
}

bool chord_equal(const struct chord *a, const struct chord *b)
{
	if (a->length != b->length)
		return false;
	for (size_t i = 0; i < a->length; i++)
		if (!chord_has(b, a->controls[i]))
			return false;
	return chord_last(a) == chord_last(b) || chord_is_unordered(a);
}
