#include "engine/model/keymap.h"

#include <assert.h>

#include "common/util.h"

#define XKB_OFFSET 8 /* from an evdev code to an XKB one */
#define SHORTCUT_MODIFIERS (TACT_MOD_CTRL | TACT_MOD_ALT | TACT_MOD_SUPER)

static const struct {
	const char *name;
	uint16_t modifier;
} modifiers[] = {
	{ XKB_MOD_NAME_SHIFT, TACT_MOD_SHIFT },
	{ XKB_MOD_NAME_CTRL, TACT_MOD_CTRL },
	{ XKB_MOD_NAME_ALT, TACT_MOD_ALT },
	{ XKB_MOD_NAME_LOGO, TACT_MOD_SUPER },
	{ "Mod5", TACT_MOD_ALTGR },
	{ XKB_MOD_NAME_CAPS, TACT_MOD_CAPS_LOCK },
	{ XKB_MOD_NAME_NUM, TACT_MOD_NUM_LOCK },
};

static void read_modifiers(struct xkb_keyboard *keyboard)
{
	keyboard->modifiers = 0;
	for (size_t i = 0; i < LENGTH(modifiers); i++)
		if (xkb_state_mod_name_is_active(keyboard->state, modifiers[i].name,
						 XKB_STATE_MODS_EFFECTIVE) > 0)
			keyboard->modifiers |= modifiers[i].modifier;
}

void xkb_keyboard_init(struct xkb_keyboard *keyboard, const struct layout *layout)
{
	xkb_mod_mask_t locked = 0;

	*keyboard = (struct xkb_keyboard){ .state = layout->keymap ? xkb_state_new(layout->keymap) :
								     NULL };
	if (!keyboard->state)
		return;
	if (layout->compose)
		keyboard->compose = xkb_compose_state_new(layout->compose, 0);
	for (size_t i = 0; i < LENGTH(modifiers); i++) {
		xkb_mod_index_t index = xkb_keymap_mod_get_index(layout->keymap, modifiers[i].name);

		if (layout->locks & modifiers[i].modifier && index != XKB_MOD_INVALID)
			locked |= 1U << index;
	}
	xkb_state_update_mask(keyboard->state, 0, 0, locked, 0, 0, 0);
	read_modifiers(keyboard);
}

void xkb_keyboard_finish(struct xkb_keyboard *keyboard)
{
	xkb_state_unref(keyboard->state);
	xkb_compose_state_unref(keyboard->compose);
	*keyboard = (struct xkb_keyboard){ 0 };
}

bool xkb_keyboard_update(struct xkb_keyboard *keyboard, uint32_t key, bool down)
{
	if (!keyboard->state)
		return false;

	enum xkb_state_component changed = xkb_state_update_key(keyboard->state, key + XKB_OFFSET,
								down ? XKB_KEY_DOWN : XKB_KEY_UP);

	if (changed & XKB_STATE_MODS_EFFECTIVE)
		read_modifiers(keyboard);
	return changed & XKB_STATE_LEDS;
}

uint32_t xkb_keyboard_leds(const struct xkb_keyboard *keyboard)
{
	static const char *const names[] = { XKB_LED_NAME_NUM, XKB_LED_NAME_CAPS,
					     XKB_LED_NAME_SCROLL };
	uint32_t leds = 0;

	for (size_t i = 0; keyboard->state && i < LENGTH(names); i++)
		if (xkb_state_led_name_is_active(keyboard->state, names[i]) > 0)
			leds |= 1U << i;
	return leds;
}

uint32_t xkb_keyboard_keysym(const struct xkb_keyboard *keyboard, uint32_t key)
{
	return keyboard->state ? xkb_state_key_get_one_sym(keyboard->state, key + XKB_OFFSET) : 0;
}

/* XKB says that the keys it does not know, such as a remote's, do not repeat. They should. */
bool xkb_keyboard_repeats(const struct xkb_keyboard *keyboard, uint32_t key)
{
	return !xkb_keyboard_keysym(keyboard, key) ||
	       xkb_keymap_key_repeats(xkb_state_get_keymap(keyboard->state), key + XKB_OFFSET);
}

static enum xkb_compose_status compose(struct xkb_keyboard *keyboard, xkb_keysym_t keysym)
{
	if (xkb_compose_state_feed(keyboard->compose, keysym) == XKB_COMPOSE_FEED_IGNORED)
		return XKB_COMPOSE_NOTHING;

	/* A key that fits no sequence still types, or starts a sequence of its own. */
	if (xkb_compose_state_get_status(keyboard->compose) == XKB_COMPOSE_CANCELLED)
		xkb_compose_state_feed(keyboard->compose, keysym);
	return xkb_compose_state_get_status(keyboard->compose);
}

void xkb_keyboard_type(struct xkb_keyboard *keyboard, uint32_t key, bool repeat,
		       char text[MAX_KEY_TEXT])
{
	enum xkb_compose_status status = XKB_COMPOSE_NOTHING;

	text[0] = '\0';
	if (!keyboard->state || keyboard->modifiers & SHORTCUT_MODIFIERS)
		return;
	if (keyboard->compose && !repeat)
		status = compose(keyboard, xkb_keyboard_keysym(keyboard, key));
	else if (keyboard->compose &&
		 xkb_compose_state_get_status(keyboard->compose) == XKB_COMPOSE_COMPOSING)
		return;

	if (status == XKB_COMPOSE_COMPOSED)
		xkb_compose_state_get_utf8(keyboard->compose, text, MAX_KEY_TEXT);
	else if (status == XKB_COMPOSE_NOTHING)
		xkb_state_key_get_utf8(keyboard->state, key + XKB_OFFSET, text, MAX_KEY_TEXT);
}

uint32_t xkb_keyboard_control_character(const struct xkb_keyboard *keyboard, uint32_t key)
{
	uint32_t character =
		keyboard->state ? xkb_state_key_get_utf32(keyboard->state, key + XKB_OFFSET) : 0;

	return character < ' ' ? character : 0;
}

void xkb_keyboard_forget_dead_keys(struct xkb_keyboard *keyboard)
{
	if (keyboard->compose)
		xkb_compose_state_reset(keyboard->compose);
}

static uint32_t printed_character(xkb_keysym_t keysym)
{
	/* The spacing forms of the accents from dead_grave to dead_ogonek. */
	static const uint16_t accents[] = { '`',  0xb4,	 '^',	'~',   0xaf, 0x2d8, 0x2d9,
					    0xa8, 0x2da, 0x2dd, 0x2c7, 0xb8, 0x2db };

	if (keysym >= XKB_KEY_dead_grave && keysym <= XKB_KEY_dead_ogonek)
		return accents[keysym - XKB_KEY_dead_grave];
	if (keysym != XKB_KEY_ssharp)
		keysym = xkb_keysym_to_upper(keysym);
	return xkb_keysym_to_utf32(keysym);
}

void xkb_keyboard_labels(const struct xkb_keyboard *keyboard, uint32_t printed[256])
{
	for (uint32_t key = 0; keyboard->state && key < 256; key++) {
		xkb_keycode_t code = key + XKB_OFFSET;
		const xkb_keysym_t *keysyms;
		uint32_t character = 0;

		if (xkb_keymap_key_get_syms_by_level(xkb_state_get_keymap(keyboard->state), code, 0,
						     0, &keysyms) == 1)
			character = printed_character(keysyms[0]);
		printed[key] = character > ' ' && character != 0x7f ? character : 0;
	}
}

/* ---- The layouts in use ---------------------------------------------------------------------- */

static void drop(struct keymaps *keymaps, uint32_t number)
{
	xkb_keyboard_finish(&keymaps->shared[number]);
	for (size_t i = 0; i < TACT_MAX_PLAYERS; i++)
		xkb_keyboard_finish(&keymaps->of_players[number][i]);
	xkb_keymap_unref(keymaps->layouts[number].keymap);
	xkb_compose_table_unref(keymaps->layouts[number].compose);
}

void keymaps_set(struct keymaps *keymaps, uint32_t number, const struct layout *layout)
{
	assert(number < MAX_LAYOUTS && layout->keymap);
	drop(keymaps, number);
	keymaps->layouts[number] = *layout;
	xkb_keymap_ref(layout->keymap);
	if (layout->compose)
		xkb_compose_table_ref(layout->compose);

	struct layout shared = *layout;

	shared.locks ^= layout->toggled_locks;
	xkb_keyboard_init(&keymaps->shared[number], &shared);
}

void keymaps_finish(struct keymaps *keymaps)
{
	for (uint32_t number = 0; number < MAX_LAYOUTS; number++)
		drop(keymaps, number);
}
