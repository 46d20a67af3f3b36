#include "daemon/config/keys.h"

#include <ctype.h>
#include <stddef.h>

#include "common/suggest.h"
#include "common/utf8.h"
#include "common/util.h"
#include "daemon/gamepad/mapping.h"
#include "protocol/control.h"

#define DAEMON(field) offsetof(struct settings, field), sizeof((struct settings){ 0 }.field)
#define DEVICE(field) \
	offsetof(struct device_settings, field), sizeof(((struct device_settings *)NULL)->field)

/* clang-format off */
#define PAD(player) { "pad" #player, SCOPE_DEVICE, TYPE_PAD, \
	offsetof(struct device_settings, pads[(player) - 1]), sizeof(char *), player }
/* clang-format on */

const struct key settings_keys[] = {
	{ "version", SCOPE_DAEMON, TYPE_WHOLE, DAEMON(version), 1, 1000000, "" },
	{ "rate", SCOPE_DAEMON, TYPE_WHOLE, DAEMON(rate_hz), 30, 8000, "Hz" },
	{ "eager", SCOPE_DAEMON, TYPE_SWITCH, DAEMON(eager) },
	{ "realtime", SCOPE_DAEMON, TYPE_SWITCH, DAEMON(realtime) },
	{ "locked", SCOPE_DAEMON, TYPE_LOCK, DAEMON(locked) },
	{ "service-chord", SCOPE_DAEMON, TYPE_CHORD, DAEMON(service_chord) },
	{ "under-desktop", SCOPE_DAEMON, TYPE_SWITCH, DAEMON(under_desktop) },
	{ "numlock", SCOPE_DAEMON, TYPE_SWITCH, DAEMON(numlock) },
	{ "mappings", SCOPE_DAEMON, TYPE_TEXT, DAEMON(mappings) },

	{ "name", SCOPE_MATCH, TYPE_TEXT, DEVICE(name) },
	{ "ids", SCOPE_MATCH, TYPE_IDS, DEVICE(ids) },
	{ "port", SCOPE_MATCH, TYPE_TEXT, DEVICE(port) },
	{ "serial", SCOPE_MATCH, TYPE_TEXT, DEVICE(serial) },
	{ "kind", SCOPE_MATCH, TYPE_KIND, DEVICE(kind) },
	{ "driver", SCOPE_MATCH, TYPE_TEXT, DEVICE(driver) },
	{ "has", SCOPE_MATCH, TYPE_CONTROLS, DEVICE(has) },

	{ "layout", SCOPE_BOTH, TYPE_TEXT, DEVICE(layout.layout) },
	{ "variant", SCOPE_BOTH, TYPE_TEXT, DEVICE(layout.variant) },
	{ "options", SCOPE_BOTH, TYPE_TEXT, DEVICE(layout.options) },
	{ "model", SCOPE_BOTH, TYPE_TEXT, DEVICE(layout.model) },
	{ "locale", SCOPE_BOTH, TYPE_TEXT, DEVICE(layout.locale) },
	{ "repeat-delay", SCOPE_BOTH, TYPE_WHOLE, DEVICE(repeat_delay_ms), 1, 10000, "ms" },
	{ "repeat-rate", SCOPE_BOTH, TYPE_WHOLE, DEVICE(repeat_hz), 0, 1000, "Hz" },
	{ "debounce", SCOPE_BOTH, TYPE_WHOLE, DEVICE(debounce_ms), 0, 1000, "ms" },
	{ "stuck-after", SCOPE_BOTH, TYPE_WHOLE, DEVICE(stuck_ms), 0, 3600000, "ms" },
	{ "dead-zone", SCOPE_BOTH, TYPE_NUMBERS, DEVICE(dead_zone), 0, 0.95F },
	{ "tap-to-click", SCOPE_BOTH, TYPE_SWITCH, DEVICE(tap_to_click) },
	{ "touchpad-pointer", SCOPE_BOTH, TYPE_SWITCH, DEVICE(touchpad_pointer) },
	{ "pointer-speed", SCOPE_BOTH, TYPE_NUMBERS, DEVICE(pointer_speed), -1, 1 },
	{ "rotation", SCOPE_BOTH, TYPE_WHOLE, DEVICE(rotation), 0, 270, "degrees" },

	{ "treat-as", SCOPE_MODEL, TYPE_KIND, DEVICE(treat_as) },
	{ "join", SCOPE_MODEL, TYPE_TEXT, DEVICE(join) },
	{ "ignore", SCOPE_MODEL, TYPE_SWITCH, DEVICE(ignore) },
	{ "text-only", SCOPE_DEVICE, TYPE_SWITCH, DEVICE(text_only) },
	{ "own-modifiers", SCOPE_DEVICE, TYPE_SWITCH, DEVICE(own_modifiers) },
	{ "player", SCOPE_DEVICE, TYPE_WHOLE, DEVICE(player), 1, TACT_MAX_PLAYERS, "" },
	{ "mapping", SCOPE_MODEL, TYPE_MAPPING, DEVICE(mapping) },
	PAD(1),
	PAD(2),
	PAD(3),
	PAD(4),
	PAD(5),
	PAD(6),
	PAD(7),
	PAD(8),
	PAD(9),
	PAD(10),
	PAD(11),
	PAD(12),
	PAD(13),
	PAD(14),
	PAD(15),
	PAD(16),
	{ "scanner", SCOPE_DEVICE, TYPE_SWITCH, DEVICE(scanner) },
	{ "scan-separator", SCOPE_DEVICE, TYPE_KEY, DEVICE(scan_separator) },
	{ "scan-terminator", SCOPE_DEVICE, TYPE_KEY, DEVICE(scan_terminator) },
	{ "scan-pause", SCOPE_DEVICE, TYPE_WHOLE, DEVICE(scan_pause_ms), 10, 10000, "ms" },
	{ "required", SCOPE_DEVICE, TYPE_SWITCH, DEVICE(required) },
	{ "switches", SCOPE_DEVICE, TYPE_SWITCH, DEVICE(switches) },
	{ "meter", SCOPE_DEVICE, TYPE_METERS, DEVICE(meters) },
	{ "calibration", SCOPE_DEVICE, TYPE_NUMBERS, DEVICE(calibration), -1000, 1000 },
	{ "region", SCOPE_DEVICE, TYPE_NUMBERS, DEVICE(region), 0, 1 },
	{ "zones", SCOPE_DEVICE, TYPE_ZONES, DEVICE(zones) },

	{ "extra-mapping", SCOPE_MODEL, TYPE_MAPPING, DEVICE(extra_mapping) },
	{ "trust-driver", SCOPE_MODEL, TYPE_SWITCH, DEVICE(trusts_driver) },
	{ "x-is-west", SCOPE_MODEL, TYPE_SWITCH, DEVICE(x_is_west) },
	{ "part", SCOPE_MODEL, TYPE_SWITCH, DEVICE(is_part) },
	{ "sensor-axes", SCOPE_MODEL, TYPE_AXES, DEVICE(sensor_axes) },
	{ "sensor-clock-jumps", SCOPE_MODEL, TYPE_SWITCH, DEVICE(sensor_clock_jumps) },
	{ "feedback-interval", SCOPE_MODEL, TYPE_WHOLE, DEVICE(feedback_ms), 1, 1000, "ms" },
	{ "note", SCOPE_MODEL, TYPE_TEXT, DEVICE(note) },
	{ "note-unless", SCOPE_MODEL, TYPE_TEXT, DEVICE(note_unless) },
	{ "tried", SCOPE_MODEL, TYPE_TEXT, DEVICE(tried) },
	{ "differs", SCOPE_MODEL, TYPE_TEXT, DEVICE(differs) },
	{ NULL },
};

_Static_assert(LENGTH(settings_keys) <= 128, "each key has a bit of \"given\"");

static bool same_name(const char *a, const char *b)
{
	for (;; a++, b++) {
		a += strspn(a, "-_ ");
		b += strspn(b, "-_ ");
		if (tolower((unsigned char)*a) != *b)
			return false;
		if (!*a)
			return true;
	}
}

const struct key *key_find(const char *name)
{
	for (const struct key *key = settings_keys; key->name; key++)
		if (same_name(name, key->name))
			return key;
	return NULL;
}

const char *key_nearest(const char *name)
{
	struct suggestion suggestion = { .word = name };

	for (const struct key *key = settings_keys; key->name; key++)
		suggestion_offer(&suggestion, key->name);
	return suggestion.best;
}

bool key_is_given(const struct device_settings *section, const char *name)
{
	const struct key *key = settings_keys;

	while (key->name[0] != name[0] || strcmp(key->name, name) != 0)
		key++;
	return section_gives(section, key);
}

bool key_is_text(const struct key *key)
{
	return key->type >= TYPE_TEXT && key->type <= TYPE_MAPPING;
}

bool section_gives_any(const struct device_settings *section, enum key_scope scope)
{
	for (const struct key *key = settings_keys; key->name; key++)
		if (key->scope == scope && section_gives(section, key))
			return true;
	return false;
}

bool section_names_layout(const struct device_settings *section)
{
	return key_is_given(section, "layout") || key_is_given(section, "variant") ||
	       key_is_given(section, "options") || key_is_given(section, "model");
}

bool section_makes_pads(const struct device_settings *section)
{
	for (size_t i = 0; i < LENGTH(section->pads); i++)
		if (section->pads[i])
			return true;
	return false;
}

uint32_t section_players(const struct device_settings *section)
{
	uint32_t players = section->player ? 1U << section->player : 0;

	for (size_t i = 0; i < LENGTH(section->pads); i++)
		players |= section->pads[i] ? 1U << (i + 1) : 0;
	return players;
}

void section_finish(struct device_settings *section)
{
	for (size_t i = 0; i < LENGTH(section->pads); i++)
		free(section->pads[i]);
}

static bool parse_switch(bool *value, const char *text, char *error, size_t size)
{
	static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1" };

	for (size_t i = 0; i < LENGTH(words); i++) {
		if (strcasecmp(text, words[i]) == 0) {
			*value = i % 2;
			return true;
		}
	}
	snprintf(error, size, "must be yes or no");
	return false;
}

const char *lock_mode_name(uint32_t mode)
{
	return mode == LOCK_ALWAYS ? "always" : mode == LOCK_YES ? "yes" : "no";
}

static bool parse_lock(uint32_t *mode, const char *text, char *error, size_t size)
{
	bool locked = false;

	if (strcasecmp(text, "always") == 0) {
		*mode = LOCK_ALWAYS;
	} else if (parse_switch(&locked, text, error, size)) {
		*mode = locked ? LOCK_YES : LOCK_NO;
	} else {
		snprintf(error, size, "must be yes or no, or always");
		return false;
	}
	return true;
}

static bool parse_chord(struct chord *result, const char *text, char *error, size_t size)
{
	struct chord chord = { 0 };

	for (text += strspn(text, " \t"); *text; text += strspn(text, "+ \t")) {
		size_t length = strcspn(text, "+ \t");
		char name[CONTROL_NAME_SIZE];

		snprintf(name, sizeof(name), "%.*s", (int)length, text);
		text += length;

		uint32_t control = control_from_name(name);

		if (!control) {
			snprintf(error, size,
				 "has the unknown control \"%s\"; did you mean \"%s\"?", name,
				 control_nearest_name(name));
			return false;
		}
		if (chord.length == TACT_MAX_CHORD || chord_has(&chord, control) ||
		    !(control_is_key(control) || control_is_pad_button(control))) {
			snprintf(
				error, size,
				"must be up to %d different keys or buttons, such as KEY_F1+KEY_F12",
				TACT_MAX_CHORD);
			return false;
		}
		chord.controls[chord.length++] = (uint16_t)control;
	}
	*result = chord;
	return true;
}

static bool parse_key(uint32_t *key, const char *text, char *error, size_t size)
{
	uint32_t control =
		strcasecmp(text, "none") == 0 ? SCAN_NO_TERMINATOR : control_from_name(text);

	if (control_is_key(control) && control_class(control) == CLASS_KEYBOARD) {
		*key = control;
		return true;
	}
	snprintf(error, size, "must be a key, such as KEY_F8 or KEY_TAB, or none");
	return false;
}

/* For these keys, the table's "low" column is the pad's player. */
static bool parse_pad(const struct key *key, char **value, const char *text, char *error,
		      size_t size)
{
	const char *refusal = NULL;
	char *expanded = preset_expand(text, (uint32_t)key->low, &refusal), cause[200];
	struct mapping mapping;

	if (!expanded) {
		snprintf(error, size, "%s", refusal);
	} else if (!utf8_is_printable(text, strlen(text) + 1)) {
		snprintf(error, size, "must be printable UTF-8");
	} else if (!mapping_parse(&mapping, expanded, cause, sizeof(cause))) {
		snprintf(error, size, "is neither \"mame\" nor a pad mapping: %s", cause);
	} else {
		*value = expanded;
		return true;
	}
	free(expanded);
	return false;
}

static bool parse_whole(const struct key *key, uint32_t *value, const char *text, char *error,
			size_t size)
{
	char *end = NULL;
	long long number = strtoll(text, &end, 10);
	const char *unit = end + strspn(end, " \t");
	bool valid = end != text && (!*unit || strcasecmp(unit, key->unit) == 0) &&
		     number >= (long long)key->low && number <= (long long)key->high;

	if (strcmp(key->name, "rotation") == 0 && (!valid || number % 90 != 0)) {
		snprintf(error, size, "must be 0, 90, 180 or 270");
		return false;
	}
	if (valid)
		*value = (uint32_t)number;
	else
		snprintf(error, size, "must be a whole number from %.0f to %.0f%s%s", key->low,
			 key->high, key->unit[0] ? " " : "", key->unit);
	return valid;
}

static bool parse_numbers(const struct key *key, float *values, const char *text, char *error,
			  size_t size)
{
	size_t count = key->size / sizeof(float), found = 0;
	float numbers[6];

	while (found < count) {
		char *end = NULL;
		float number = strtof(text, &end);

		if (end == text || !(number >= key->low && number <= key->high))
			break;
		numbers[found++] = number;
		text = end + strspn(end, ", \t");
	}
	if (found == count && !*text) {
		memcpy(values, numbers, key->size);
		return true;
	}
	if (count == 1)
		snprintf(error, size, "must be a number from %g to %g, such as 0.25", key->low,
			 key->high);
	else
		snprintf(error, size, "must be %zu numbers from %g to %g, with spaces between them",
			 count, key->low, key->high);
	return false;
}

/* Adds one vendor and product in the form in which lsusb prints them, so that they match as text. */
static bool take_ids(const char **text, char *ids, size_t size)
{
	char *colon = NULL, *end = NULL;
	unsigned long vendor = strtoul(*text, &colon, 16);
	size_t length = strlen(ids);

	if (colon == *text || *colon != ':' || vendor > UINT16_MAX ||
	    length + sizeof(", 0000:0000") > size)
		return false;

	unsigned long product = strtoul(colon + 1, &end, 16);
	bool is_any = colon[1] == '*';

	end += is_any;
	if (end == colon + 1 || product > UINT16_MAX || !strchr(", \t", *end))
		return false;
	snprintf(ids + length, size - length, is_any ? "%s%04lx:*" : "%s%04lx:%04lx",
		 length ? ", " : "", vendor, product);
	*text = end + strspn(end, ", \t");
	return true;
}

static bool parse_ids(char *value, const char *text, char *error, size_t size)
{
	char ids[sizeof(((struct device_settings *)NULL)->ids)] = "";

	while (take_ids(&text, ids, sizeof(ids)))
		if (!*text)
			return memcpy(value, ids, sizeof(ids));
	snprintf(
		error, size,
		"must be a vendor and a product in hex, such as 045e:028e or 045e:*, or up to %zu of them",
		sizeof(ids) / strlen(", 0000:0000"));
	return false;
}

uint32_t settings_take_control(const char **list, bool *is_negated)
{
	char name[CONTROL_NAME_SIZE];

	*is_negated = **list == '!';

	const char *start = *list + *is_negated;
	size_t length = strcspn(start, ", \t");

	snprintf(name, sizeof(name), "%.*s", (int)length, start);
	*list = start + length + strspn(start + length, ", \t");
	return control_from_name(name);
}

static bool are_controls(const char *list)
{
	bool is_negated = false;

	while (*list) {
		uint32_t control = settings_take_control(&list, &is_negated);

		if (!control || control_traits(control)->family == FAMILY_OWN)
			return false;
	}
	return true;
}

bool settings_parse_axes(const char *text, struct sensor_axis axes[3])
{
	uint32_t seen = 0;

	for (size_t i = 0; i < 3; i++) {
		axes[i].sign = *text == '-' ? -1 : 1;
		text += *text == '-' || *text == '+';
		axes[i].axis = (uint8_t)(tolower((unsigned char)*text) - 'x');
		if (axes[i].axis > 2)
			return false;
		seen |= 1U << axes[i].axis;
		text += 1 + strspn(text + 1, ", \t");
	}
	return seen == 7 && !*text;
}

static bool parse_kind(const struct key *key, char kind[16], const char *text, char *error,
		       size_t size)
{
	static const char *const forms[] = { "wheel", "pedals", "gun" };
	bool takes_form = key->scope != SCOPE_MATCH;

	for (size_t i = 0; takes_form && i < LENGTH(forms); i++)
		if (strcasecmp(text, forms[i]) == 0)
			return snprintf(kind, 16, "%s", forms[i]) > 0;
	for (uint32_t i = TACT_DEVICE_KEYBOARD; i <= TACT_DEVICE_OTHER; i++)
		if (strcasecmp(text, device_kind_name(i)) == 0)
			return snprintf(kind, 16, "%s", device_kind_name(i)) > 0;
	snprintf(error, size,
		 "must be keyboard, mouse, touchpad, touchscreen, tablet, pad, joystick or other%s",
		 takes_form ? ", or else wheel, pedals or gun" : "");
	return false;
}

static bool parse_text(const struct key *key, char *value, const char *text, char *error,
		       size_t size)
{
	struct mapping mapping;
	char cause[200];

	if (strlen(text) >= key->size) {
		snprintf(error, size, "must be shorter than %zu bytes", key->size);
	} else if (!utf8_is_printable(text, key->size)) {
		snprintf(error, size, "must be printable UTF-8");
	} else if (key->scope == SCOPE_MATCH && !*text) {
		snprintf(error, size, "must not be empty (\"*\" matches every device)");
	} else if (key->type == TYPE_MAPPING &&
		   !mapping_parse(&mapping, text, cause, sizeof(cause))) {
		snprintf(error, size, "is no pad mapping: %s", cause);
	} else if (key->type == TYPE_CONTROLS && !are_controls(text)) {
		snprintf(error, size,
			 "must be the kernel's names of controls, such as BTN_SOUTH, !ABS_RX");
	} else if (key->type == TYPE_AXES &&
		   !settings_parse_axes(text, (struct sensor_axis[3]){ { 0 } })) {
		snprintf(error, size, "must be x, y and z in some order, such as -y z -x");
	} else {
		strncpy(value, text, key->size);
		/* XKB looks a layout up as a file, and all of its files are in lower case. */
		for (char *letter = value; *letter && strcmp(key->name, "layout") == 0; letter++)
			*letter = (char)tolower((unsigned char)*letter);
		return true;
	}
	return false;
}

#define BLANKS " \t"

bool meter_name_is_valid(const char *name)
{
	size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_");

	return length && length < METER_NAME_SIZE && !name[length];
}

/* Copies the next word, and moves past it and the blanks around it. */
static void take_word(const char **text, char *word, size_t size)
{
	const char *start = *text + strspn(*text, BLANKS);
	size_t length = strcspn(start, BLANKS ":,");

	snprintf(word, size, "%.*s", (int)length, start);
	*text = start + length + strspn(start + length, BLANKS);
}

static bool parse_meter(struct meter_switch *item, const char **text, char *error, size_t size)
{
	char name[METER_NAME_SIZE + 1], control[CONTROL_NAME_SIZE];

	take_word(text, name, sizeof(name));
	for (char *letter = name; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	if (!meter_name_is_valid(name) || **text != ':') {
		snprintf(
			error, size,
			"must be names and their switches, such as coin1:KEY_5, coin2:KEY_6; a name has up to %d letters, digits, \"-\" and \"_\"",
			METER_NAME_SIZE - 1);
		return false;
	}
	++*text;
	take_word(text, control, sizeof(control));
	memcpy(item->name, name, strlen(name) + 1);
	item->control = control_from_name(control);
	if (!item->control)
		snprintf(error, size, "has the unknown control \"%s\"; did you mean \"%s\"?",
			 control, control_nearest_name(control));
	else if (!control_is_button(item->control))
		snprintf(error, size, "must name keys, buttons or switches, and %s is none",
			 control);
	return control_is_button(item->control);
}

static bool meter_list_has(const struct meter_list *list, const struct meter_switch *item)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i].control == item->control &&
		    strcmp(list->items[i].name, item->name) == 0)
			return true;
	return false;
}

/* A failure changes nothing, and puts its cause in "error". */
static bool meter_list_parse(struct meter_list *result, const char *text, char *error, size_t size)
{
	struct meter_list list = { 0 };

	for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS ",")) {
		if (list.count == MAX_METER_SWITCHES) {
			snprintf(error, size, "is limited to %d switches", MAX_METER_SWITCHES);
			return false;
		}

		struct meter_switch *item = &list.items[list.count];

		if (!parse_meter(item, &text, error, size))
			return false;
		if (meter_list_has(&list, item)) {
			snprintf(error, size, "has the same switch twice for \"%s\"", item->name);
			return false;
		}
		list.count++;
	}
	*result = list;
	return true;
}

static bool parse_zone(struct zone *zone, const char **text, char *error, size_t size)
{
	float *numbers[] = { &zone->left, &zone->top, &zone->width, &zone->height };
	char name[CONTROL_NAME_SIZE], *end;
	bool is_whole = true;

	take_word(text, name, sizeof(name));
	zone->control = (uint16_t)control_from_name(name);
	*text += **text == ':';
	for (size_t i = 0; i < LENGTH(numbers); i++, *text = end) {
		*numbers[i] = strtof(*text, &end);
		is_whole &= end != *text;
	}
	*text += strspn(*text, BLANKS);
	if (!is_whole || (**text && **text != ','))
		snprintf(
			error, size,
			"must be buttons with their left, top, width and height, such as BTN_0: 0 0 0.1 0.1; \"%s\" is not",
			name);
	else if (!zone->control)
		snprintf(error, size, "has the unknown control \"%s\"; did you mean \"%s\"?", name,
			 control_nearest_name(name));
	else if (!control_is_button(zone->control) || zone->control == BTN_LEFT)
		snprintf(error, size, "must name keys or buttons other than BTN_LEFT, and not %s",
			 name);
	else if (!(zone->left >= 0 && zone->top >= 0 && zone->width > 0 && zone->height > 0 &&
		   zone->left + zone->width <= 1.001F && zone->top + zone->height <= 1.001F))
		snprintf(
			error, size,
			"has a rectangle for %s that is empty or leaves the screen, which runs from 0 to 1",
			name);
	else
		return true;
	return false;
}

static bool zone_list_parse(struct zone_list *result, const char *text, char *error, size_t size)
{
	struct zone_list list = { 0 };

	for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS ",")) {
		if (list.count == MAX_ZONES) {
			snprintf(error, size, "is limited to %d rectangles", MAX_ZONES);
			return false;
		}
		if (!parse_zone(&list.items[list.count++], &text, error, size))
			return false;
	}
	*result = list;
	return true;
}

bool key_parse(const struct key *key, void *base, const char *text, char *error, size_t size)
{
	void *value = (char *)base + key->offset;

	switch (key->type) {
	case TYPE_SWITCH:
		return parse_switch(value, text, error, size);
	case TYPE_WHOLE:
		return parse_whole(key, value, text, error, size);
	case TYPE_NUMBERS:
		return parse_numbers(key, value, text, error, size);
	case TYPE_LOCK:
		return parse_lock(value, text, error, size);
	case TYPE_CHORD:
		return parse_chord(value, text, error, size);
	case TYPE_KEY:
		return parse_key(value, text, error, size);
	case TYPE_PAD:
		return parse_pad(key, value, text, error, size);
	case TYPE_METERS:
		return meter_list_parse(value, text, error, size);
	case TYPE_ZONES:
		return zone_list_parse(value, text, error, size);
	case TYPE_IDS:
		return parse_ids(value, text, error, size);
	case TYPE_KIND:
		return parse_kind(key, value, text, error, size);
	default:
		return parse_text(key, value, text, error, size);
	}
}

/*
 * A value that contains both kinds of quote cannot be quoted, so it was read bare and is printed
 * bare.
 */
static bool needs_quotes(const char *text)
{
	if (strchr(text, '"') && strchr(text, '\''))
		return false;
	return !*text || strpbrk(text, ";#") || strchr("\"' ", *text) ||
	       text[strlen(text) - 1] == ' ';
}

static void print_chord(const struct chord *chord, FILE *out)
{
	char spelling[CONTROL_NAME_SIZE];

	for (size_t i = 0; i < chord->length; i++)
		fprintf(out, "%c%s", i ? '+' : ' ', control_spelling(chord->controls[i], spelling));
	if (!chord->length)
		fputs(" \"\"", out);
}

static void print_key(uint32_t key, FILE *out)
{
	char spelling[CONTROL_NAME_SIZE];

	fprintf(out, " %s", key == SCAN_NO_TERMINATOR ? "none" : control_spelling(key, spelling));
}

static void meter_list_print(const struct meter_list *list, FILE *out)
{
	char spelling[CONTROL_NAME_SIZE];

	for (size_t i = 0; i < list->count; i++)
		fprintf(out, "%s %s:%s", i ? "," : "", list->items[i].name,
			control_spelling(list->items[i].control, spelling));
	if (!list->count)
		fputs(" \"\"", out);
}

static void zone_list_print(const struct zone_list *list, FILE *out)
{
	char spelling[CONTROL_NAME_SIZE];

	for (const struct zone *zone = list->items; zone < list->items + list->count; zone++)
		fprintf(out, "%s %s: %g %g %g %g", zone == list->items ? "" : ",",
			control_spelling(zone->control, spelling), zone->left, zone->top,
			zone->width, zone->height);
	if (!list->count)
		fputs(" \"\"", out);
}

void key_print(const struct key *key, const void *base, FILE *out)
{
	const void *value = (const char *)base + key->offset;

	if (key->type == TYPE_PAD)
		value = *(char *const *)value;
	fprintf(out, "%s =", key->name);
	if (key->type == TYPE_SWITCH)
		fputs(*(const bool *)value ? " yes" : " no", out);
	else if (key->type == TYPE_LOCK)
		fprintf(out, " %s", lock_mode_name(*(const uint32_t *)value));
	else if (key->type == TYPE_CHORD)
		print_chord(value, out);
	else if (key->type == TYPE_KEY)
		print_key(*(const uint32_t *)value, out);
	else if (key->type == TYPE_METERS)
		meter_list_print(value, out);
	else if (key->type == TYPE_ZONES)
		zone_list_print(value, out);
	else if (key->type == TYPE_WHOLE)
		fprintf(out, " %u", *(const uint32_t *)value);
	else if (key->type == TYPE_NUMBERS)
		for (size_t i = 0; i < key->size / sizeof(float); i++)
			fprintf(out, " %g", ((const float *)value)[i]);
	else if (!needs_quotes(value))
		fprintf(out, " %s", (const char *)value);
	else
		fprintf(out, strchr(value, '"') ? " '%s'" : " \"%s\"", (const char *)value);
	fputc('\n', out);
}

void section_apply(const struct device_settings *section, struct device_settings *device)
{
	struct meter_list earlier = device->meters;

	/*
	 * A variant belongs to one layout, so a section that names a layout drops the inherited
	 * variant.
	 */
	if (key_is_given(section, "layout"))
		memset(device->layout.variant, 0, sizeof(device->layout.variant));
	for (const struct key *key = settings_keys; key->name; key++)
		if (key->scope >= SCOPE_DEVICE && section_gives(section, key))
			memcpy((char *)device + key->offset, (const char *)section + key->offset,
			       key->size);
	/* A later section adds to a device's meters, unless it gives an empty list. */
	for (size_t i = 0; section->meters.count && i < earlier.count; i++)
		if (!meter_list_has(&device->meters, &earlier.items[i]))
			device->meters.items[device->meters.count++] = earlier.items[i];
	if (section->player)
		device->player_line = section->line;
	for (size_t i = 0; i < LENGTH(device->given); i++)
		device->given[i] |= section->given[i];
}
