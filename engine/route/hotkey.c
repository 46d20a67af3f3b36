#include "engine/route/hotkey.h"

/* By position and not by layout, so that the way out is the same on every keyboard. */
static bool either_is_held(const struct engine *engine, uint16_t left, uint16_t right)
{
	FOR_EACH_PRESS(engine, press)
		if ((press->control == left || press->control == right) &&
		    !device_is_text_only(press->device))
			return true;
	return false;
}

static uint32_t vt_of_key(uint16_t key)
{
	if (key >= KEY_F1 && key <= KEY_F10)
		return key - KEY_F1 + 1U;
	return key == KEY_F11 || key == KEY_F12 ? key - KEY_F11 + 11U : 0;
}

bool hotkey_takes(struct engine *engine, const struct press *press)
{
	uint32_t vt = engine->focus.front_vt ? vt_of_key(press->control) : 0;

	if (!engine->focus.holder || engine->options.locked || device_is_text_only(press->device) ||
	    (!vt && press->control != KEY_BACKSPACE) ||
	    !either_is_held(engine, KEY_LEFTCTRL, KEY_RIGHTCTRL) ||
	    !either_is_held(engine, KEY_LEFTALT, KEY_RIGHTALT))
		return false;

	if (!vt) {
		effects_add(&engine->effects, (struct effect){ .type = EFFECT_EMERGENCY });
		engine->report.emergency = true;
	} else if (vt != engine->focus.front_vt) {
		effects_add(&engine->effects,
			    (struct effect){ EFFECT_SWITCH_VT, press->device->info.public.id, vt });
	}
	return true;
}
