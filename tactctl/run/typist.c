#include "tactctl/run/typist.h"

#include "common/utf8.h"

struct key_finder *typist_finder(struct typist *typist)
{
	if (typist->finder)
		return typist->finder;
	typist->finder = calloc(1, sizeof(*typist->finder));
	if (typist->finder && key_finder_init(typist->finder, typist->layout) != EXIT_SUCCESS) {
		key_finder_finish(typist->finder);
		free(typist->finder);
		typist->finder = NULL;
	}
	if (typist->finder && typist->caps_lock_was_pressed) {
		key_finder_follow(typist->finder, KEY_CAPSLOCK, true);
		key_finder_follow(typist->finder, KEY_CAPSLOCK, false);
	}
	return typist->finder;
}

void typist_finish(struct typist *typist)
{
	if (typist->finder)
		key_finder_finish(typist->finder);
	free(typist->finder);
	free(typist->text);
}

void typist_note_key(struct typist *typist, uint16_t key, bool down)
{
	if (typist->finder)
		key_finder_follow(typist->finder, key, down);
	else
		typist->caps_lock_was_pressed ^= key == KEY_CAPSLOCK && down;
}

/* The warning does not name the character, since it may go to a log. */
void typist_warn(struct typist *typist, const char *consequence)
{
	if (!typist->has_warned)
		cli_note("warning: %s, since the main layout (%s) has no key for a character; "
			 "give tactd a \"layout\" that has",
			 consequence, *typist->layout->layout ? typist->layout->layout : "us");
	typist->has_warned = true;
}

/* The character that gives a control character with Ctrl: "]" for 0x1d, and "d" for 0x04. */
static uint32_t with_ctrl(uint32_t control)
{
	return control <= 'z' - '`' ? control + '`' : control + '@';
}

/* As key_finder_find(), and a control character is typed with Ctrl, as a scanner does. */
static size_t find_strokes(struct typist *typist, uint32_t character, struct chord strokes[2])
{
	if (character >= ' ' || character == '\t' || character == '\r')
		return key_finder_find(typist->finder, character, strokes);
	if (key_finder_find(typist->finder, with_ctrl(character), strokes) != 1)
		return 0;

	uint16_t key = chord_last(strokes);

	strokes->controls[strokes->length - 1] = KEY_LEFTCTRL;
	strokes->controls[strokes->length++] = key;
	return 1;
}

void typist_begin(struct typist *typist, char *text)
{
	bool can_type = typist_finder(typist);
	struct chord strokes[2];

	for (const char *rest = text; can_type && *rest;)
		can_type = find_strokes(typist, utf8_next(&rest), strokes);
	if (can_type) {
		typist->rest = typist->text = text;
		return;
	}
	typist->has_warned &= !strchr(text, '\r'); /* each scan is an item that someone will miss */
	typist_warn(typist, strchr(text, '\r') ? "a scan is dropped" : "some text is left out");
	free(text);
}

static void add_key(struct writer *writer, uint16_t key, bool down)
{
	writer_add(writer, EV_KEY, key, down);
	writer_add(writer, EV_SYN, SYN_REPORT, 0);
}

/* Sets of modifiers have a bit for each of modifier_keys[]. */
static uint32_t modifiers_of(const struct chord *stroke)
{
	uint32_t set = 0;

	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		set |= (uint32_t)chord_has(stroke, modifier_keys[i]) << i;
	return set;
}

static uint32_t held_modifiers(const struct writer *writer)
{
	uint32_t set = 0;

	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		set |= (uint32_t)writer_is_down(writer, modifier_keys[i]) << i;
	return set;
}

static uint32_t change_modifiers(struct writer *writer, uint32_t from, uint32_t to)
{
	for (size_t i = 0; i < LENGTH(modifier_keys); i++)
		if ((from ^ to) >> i & 1)
			add_key(writer, modifier_keys[i], to >> i & 1);
	return to;
}

/* A key that someone holds comes up first, so that the tap is a new press, and then stays down. */
static void tap(struct writer *writer, uint16_t key)
{
	add_key(writer, key, !writer_is_down(writer, key));
	add_key(writer, key, writer_is_down(writer, key));
}

/* Modifiers that someone holds are lifted meanwhile, or they would change the characters. */
const char *typist_fill(struct typist *typist, struct writer *writer, size_t most_events)
{
	uint32_t held = held_modifiers(writer), modifiers = held;
	const char *rest = typist->rest;

	while (*rest) {
		const char *after = rest;
		struct chord strokes[2];
		size_t count = find_strokes(typist, utf8_next(&after), strokes);
		size_t events_before = writer->count;
		uint32_t modifiers_before = modifiers;

		for (size_t i = 0; i < count; i++) {
			modifiers = change_modifiers(writer, modifiers, modifiers_of(&strokes[i]));
			tap(writer, chord_last(&strokes[i]));
		}
		if (rest != typist->rest &&
		    writer->count + 2 * (size_t)__builtin_popcount(modifiers ^ held) >
			    most_events) {
			writer->count = events_before;
			modifiers = modifiers_before;
			break;
		}
		rest = after;
	}
	change_modifiers(writer, modifiers, held);
	return rest;
}

void typist_advance(struct typist *typist, const char *rest)
{
	typist->rest = rest;
	if (*rest)
		return;
	free(typist->text);
	typist->rest = typist->text = NULL;
}
