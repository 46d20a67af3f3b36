#include "tactctl/run/retype.h"

#include "common/utf8.h"

#define SHORTCUT_MODIFIERS (TACT_MOD_CTRL | TACT_MOD_ALT | TACT_MOD_SUPER)

static void set_key(const struct retyper *retyper, uint16_t key, bool down, uint64_t time_us)
{
	output_add(retyper->keyboard,
		   (struct change){ CHANGE_BUTTON, key, down, .source = retyper->device,
				    .time_us = time_us });
}

static void set_modifiers(struct retyper *retyper, bool shift, bool altgr, uint64_t time_us)
{
	if (shift != retyper->shift_is_down)
		set_key(retyper, KEY_LEFTSHIFT, shift, time_us);
	if (altgr != retyper->altgr_is_down)
		set_key(retyper, KEY_RIGHTALT, altgr, time_us);
	retyper->shift_is_down = shift;
	retyper->altgr_is_down = altgr;
}

void retyper_rest(struct retyper *retyper, const struct tact_record *record)
{
	set_modifiers(retyper, false, false, record->time_us);
}

static void follow_device(struct retyper *retyper, const struct tact_record *press)
{
	if (retyper->device != press->device)
		retyper_rest(retyper, press);
	retyper->device = press->device;
}

uint16_t retype_character(struct retyper *retyper, const struct tact_record *press,
			  uint32_t character)
{
	struct key_finder *finder = typist_finder(&retyper->keyboard->typist);
	struct chord strokes[2];
	size_t count = finder ? key_finder_find(finder, character, strokes) : 0;

	if (!count)
		typist_warn(&retyper->keyboard->typist, "a character is left out");
	follow_device(retyper, press);
	for (size_t i = 0; i < count; i++) {
		set_modifiers(retyper, chord_has(&strokes[i], KEY_LEFTSHIFT),
			      chord_has(&strokes[i], KEY_RIGHTALT), press->time_us);
		if (i + 1 == count)
			return chord_last(&strokes[i]);
		set_key(retyper, chord_last(&strokes[i]), true, press->time_us);
		set_key(retyper, chord_last(&strokes[i]), false, press->time_us);
	}
	return 0;
}

static bool only_chooses_characters(xkb_keysym_t keysym)
{
	return keysym == XKB_KEY_Shift_L || keysym == XKB_KEY_Shift_R ||
	       keysym == XKB_KEY_Caps_Lock || keysym == XKB_KEY_Num_Lock ||
	       keysym == XKB_KEY_Multi_key ||
	       (keysym >= XKB_KEY_ISO_Lock && keysym <= XKB_KEY_ISO_Level5_Lock) ||
	       (keysym >= XKB_KEY_dead_grave && keysym <= XKB_KEY_dead_longsolidusoverlay);
}

uint16_t retype_key(struct retyper *retyper, const struct tact_record *press)
{
	uint32_t character = xkb_keysym_to_utf32(press->keysym);

	if (only_chooses_characters(press->keysym))
		return 0;
	if (unicode_is_printable(character))
		return press->modifiers & SHORTCUT_MODIFIERS ?
			       retype_character(retyper, press, character) :
			       0;
	follow_device(retyper, press);
	set_modifiers(retyper, press->modifiers & TACT_MOD_SHIFT, false, press->time_us);
	return (uint16_t)press->control;
}
