#include "tactctl/base/key-finder.h"

#include "engine/layout.h"

static struct chord stroke_chord(size_t stroke)
{
	static const struct chord modifiers[MODIFIER_SETS] = {
		{ 0 },
		{ 1, { KEY_LEFTSHIFT } },
		{ 1, { KEY_RIGHTALT } },
		{ 2, { KEY_RIGHTALT, KEY_LEFTSHIFT } },
	};
	struct chord chord = modifiers[stroke / TYPING_KEYS];

	chord.controls[chord.length++] = stroke % TYPING_KEYS;
	return chord;
}

static xkb_keysym_t try_stroke(const struct key_finder *finder, size_t stroke)
{
	struct chord chord = stroke_chord(stroke);
	struct xkb_state *state = xkb_state_new(finder->layout.keymap);

	if (!state)
		return XKB_KEY_NoSymbol;
	xkb_state_update_mask(state, 0, 0,
			      xkb_state_serialize_mods(finder->state, XKB_STATE_MODS_LOCKED), 0, 0,
			      xkb_state_serialize_layout(finder->state, XKB_STATE_LAYOUT_LOCKED));
	for (size_t i = 0; i + 1 < chord.length; i++)
		xkb_state_update_key(state, chord.controls[i] + EVDEV_OFFSET, XKB_KEY_DOWN);

	xkb_keysym_t keysym = xkb_state_key_get_one_sym(state, chord_last(&chord) + EVDEV_OFFSET);

	xkb_state_unref(state);
	return keysym;
}

static void try_all_strokes(struct key_finder *finder)
{
	for (size_t stroke = 0; stroke < LENGTH(finder->keysyms); stroke++) {
		xkb_keysym_t keysym = try_stroke(finder, stroke);

		/* The keypad depends on Num Lock, and the main keys have all that it has. */
		finder->keysyms[stroke] =
			keysym < XKB_KEY_KP_Space || keysym > XKB_KEY_KP_Equal ? keysym : 0;
	}
}

void key_finder_follow(struct key_finder *finder, uint16_t key, bool down)
{
	if (xkb_state_update_key(finder->state, (xkb_keycode_t)key + EVDEV_OFFSET,
				 down ? XKB_KEY_DOWN : XKB_KEY_UP) &
	    (XKB_STATE_MODS_LOCKED | XKB_STATE_LAYOUT_LOCKED))
		try_all_strokes(finder);
}

#define COPY_NAME(names, object, key) \
	snprintf((names).key, sizeof((names).key), "%s", json_text(object, #key))

struct layout_names layout_names_in(json_object *status)
{
	json_object *object = json_object_object_get(status, "layout");
	struct layout_names names = { 0 };

	COPY_NAME(names, object, model);
	COPY_NAME(names, object, layout);
	COPY_NAME(names, object, variant);
	COPY_NAME(names, object, options);
	COPY_NAME(names, object, locale);
	return names;
}

int key_finder_init(struct key_finder *finder, const struct layout_names *names)
{
	struct layout *layout = &finder->layout;
	char error[512];

	layout->names = *names;
	if (layout_load_keymap(layout, NULL, error, sizeof(error)) < 0)
		return cli_fail("%s", error);
	if (layout_load_compose(layout, error, sizeof(error)) == 0)
		finder->compose = xkb_compose_state_new(layout->compose, 0);
	if (!(finder->state = xkb_state_new(layout->keymap)))
		return cli_fail("out of memory");
	try_all_strokes(finder);
	return EXIT_SUCCESS;
}

void key_finder_finish(struct key_finder *finder)
{
	xkb_state_unref(finder->state);
	xkb_compose_state_unref(finder->compose);
	layout_finish(&finder->layout);
}

static uint32_t compose_pair(struct key_finder *finder, size_t first, size_t second)
{
	xkb_compose_state_reset(finder->compose);
	xkb_compose_state_feed(finder->compose, finder->keysyms[first]);
	xkb_compose_state_feed(finder->compose, finder->keysyms[second]);
	return xkb_keysym_to_utf32(xkb_compose_state_get_one_sym(finder->compose));
}

size_t key_finder_find(struct key_finder *finder, uint32_t character, struct chord chords[2])
{
	const size_t strokes = LENGTH(finder->keysyms);

	for (size_t i = 0; i < strokes; i++) {
		chords[0] = stroke_chord(i);
		if (xkb_keysym_to_utf32(finder->keysyms[i]) ==
		    (character == '\n' ? '\r' : character))
			return 1;
	}
	for (size_t i = 0; finder->compose && i < strokes; i++) {
		if (finder->keysyms[i] < XKB_KEY_dead_grave ||
		    finder->keysyms[i] > XKB_KEY_dead_longsolidusoverlay)
			continue;
		chords[0] = stroke_chord(i);
		/*
		 * Space is tried first, since in every program a dead key and Space give the bare
		 * accent.
		 */
		for (size_t j = KEY_SPACE; j < KEY_SPACE + strokes; j++) {
			chords[1] = stroke_chord(j % strokes);
			if (compose_pair(finder, i, j % strokes) == character)
				return 2;
		}
	}
	return 0;
}
