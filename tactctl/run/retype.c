#include "tactctl/run/retype.h"

#include "common/utf8.h"
#include "tactctl/base/cli.h"

#define SHORTCUT_MODIFIERS (TACT_MOD_CTRL | TACT_MOD_ALT | TACT_MOD_SUPER)

bool retyper_use_layout(struct retyper *retyper, const struct layout_names *names)
{
	if (retyper->finder)
		return true;
	retyper->finder = calloc(1, sizeof(*retyper->finder));
	if (retyper->finder && key_finder_init(retyper->finder, names) != EXIT_SUCCESS)
		retyper_finish(retyper);
	return retyper->finder;
}

void retyper_finish(struct retyper *retyper)
{
	if (retyper->finder)
		key_finder_finish(retyper->finder);
	free(retyper->finder);
	retyper->finder = NULL;
}

static void set_modifiers(struct retyper *retyper, bool shift, bool altgr)
{
	if (shift != retyper->shift_is_down)
		output_set_button(retyper->keyboard, KEY_LEFTSHIFT, shift);
	if (altgr != retyper->altgr_is_down)
		output_set_button(retyper->keyboard, KEY_RIGHTALT, altgr);
	retyper->shift_is_down = shift;
	retyper->altgr_is_down = altgr;
}

void retyper_rest(struct retyper *retyper)
{
	set_modifiers(retyper, false, false);
}

/*
 * If another keyboard has the key down, it comes up first, so that the tap is a new press. It then
 * stays down.
 */
static void tap(const struct retyper *retyper, uint16_t key)
{
	int32_t held = retyper->keyboard->levels[key];

	if (!key)
		return;
	output_add_level(retyper->keyboard, key, -held);
	output_add_level(retyper->keyboard, key, FULL_LEVEL);
	output_add_level(retyper->keyboard, key, held - FULL_LEVEL);
}

uint16_t retype_character(struct retyper *retyper, uint32_t character)
{
	struct chord strokes[2];
	size_t count = retyper->finder ? key_finder_find(retyper->finder, character, strokes) : 0;
	xkb_keysym_t keysym = xkb_utf32_to_keysym(character);
	bool is_letter = xkb_keysym_to_upper(keysym) != xkb_keysym_to_lower(keysym);

	/* The warning does not name the character, since it may go to a log. */
	if (!count && !retyper->has_warned)
		cli_note("warning: a character is left out, since the main layout cannot type it");
	retyper->has_warned |= !count;
	for (size_t i = 0; i < count; i++) {
		bool is_last = i + 1 == count;
		bool inverts = is_last && is_letter && retyper->keyboard->caps_lock;

		set_modifiers(retyper, chord_has(&strokes[i], KEY_LEFTSHIFT) != inverts,
			      chord_has(&strokes[i], KEY_RIGHTALT));
		if (is_last)
			return chord_last(&strokes[i]);
		tap(retyper, chord_last(&strokes[i]));
	}
	return 0;
}

/* The character that gives a control character with Ctrl: "]" for 0x1d, and "d" for 0x04. */
static uint32_t with_ctrl(uint32_t control)
{
	return control <= 'z' - '`' ? control + '`' : control + '@';
}

static void type_line(struct retyper *retyper, const char *text)
{
	while (*text) {
		uint32_t character = utf8_next(&text);
		bool needs_ctrl = character < ' ' && character != '\t' && character != '\r';

		if (needs_ctrl)
			output_set_button(retyper->keyboard, KEY_LEFTCTRL, true);
		tap(retyper,
		    retype_character(retyper, needs_ctrl ? with_ctrl(character) : character));
		if (needs_ctrl)
			output_set_button(retyper->keyboard, KEY_LEFTCTRL, false);
	}
	retyper_rest(retyper);
	tap(retyper, KEY_ENTER);
}

/*
 * Modifiers that someone holds on another keyboard are lifted meanwhile, or they would change the
 * scan's characters.
 */
void retype_scan(struct retyper *retyper, const char *text)
{
	int32_t held[LENGTH(modifier_keys)];

	retyper_rest(retyper);
	for (size_t i = 0; i < LENGTH(modifier_keys); i++) {
		held[i] = retyper->keyboard->levels[modifier_keys[i]];
		output_add_level(retyper->keyboard, modifier_keys[i], -held[i]);
	}
	type_line(retyper, text);
	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		output_add_level(retyper->keyboard, modifier_keys[i], held[i]);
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
			       retype_character(retyper, character) :
			       0;
	set_modifiers(retyper, press->modifiers & TACT_MOD_SHIFT, false);
	return (uint16_t)press->control;
}
