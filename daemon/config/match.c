#include "daemon/config/match.h"

#include <fnmatch.h>

#include "common/util.h"

void subject_init(struct subject *subject, const struct device_info *info,
		  const struct device_marks *marks)
{
	subject->info = *info;
	subject->marks = *marks;
	snprintf(subject->ids, sizeof(subject->ids), "%04x:%04x", info->public.vendor,
		 info->public.product);
}

/* As a pattern, a name such as "Pad [USB]" would not match itself, so try it as text first. */
static bool matches(const char *patterns, const char *text)
{
	char pattern[sizeof(((struct device_settings *)NULL)->name)];

	if (strcasecmp(patterns, text) == 0)
		return true;
	for (const char *next = patterns; *next;) {
		size_t length = 0;

		while (next[length] && next[length] != '|')
			length += next[length] == '\\' && next[length + 1] ? 2 : 1;
		memcpy(pattern, next, length);
		pattern[length] = '\0';
		next += length + (next[length] == '|');

		/* Most patterns are one word between stars, and this is far quicker. */
		bool is_word = length > 2 && pattern[0] == '*' &&
			       strpbrk(pattern + 1, "*?[\\") == pattern + length - 1 &&
			       pattern[length - 1] == '*';

		if (is_word)
			pattern[length - 1] = '\0';
		if (is_word ? strcasestr(text, pattern + 1) != NULL :
			      fnmatch(pattern, text, FNM_CASEFOLD) == 0)
			return true;
	}
	return false;
}

static bool matches_ids(const char *list, const char *ids)
{
	for (;; list += 2) {
		if (memcmp(list, ids, strlen("0000:")) == 0 &&
		    (list[strlen("0000:")] == '*' || memcmp(list, ids, strlen("0000:0000")) == 0))
			return true;
		list += list[strlen("0000:")] == '*' ? strlen("0000:*") : strlen("0000:0000");
		if (!*list)
			return false;
	}
}

/* A port without its "/input0" stands for every node of the device in it. */
static bool matches_port(const char *pattern, const struct device_info *info)
{
	char socket[sizeof(info->port)];

	snprintf(socket, sizeof(socket), "%.*s", (int)strcspn(info->port, "/"), info->port);
	return matches(pattern, info->port) || matches(pattern, socket);
}

static bool has_controls(const char *list, const struct control_set *controls)
{
	bool is_negated = false;

	while (*list)
		if (control_set_has(controls, settings_take_control(&list, &is_negated)) ==
		    is_negated)
			return false;
	return true;
}

bool key_matches(const struct key *key, const char *value, const struct subject *subject)
{
	const struct device_marks *marks = &subject->marks;

	switch (key->offset) {
	case offsetof(struct device_settings, ids):
		return matches_ids(value, subject->ids);
	case offsetof(struct device_settings, port):
		return matches_port(value, &subject->info);
	case offsetof(struct device_settings, serial):
		return matches(value, subject->info.serial);
	case offsetof(struct device_settings, kind):
		return strcmp(value, device_kind_name(marks->kind)) == 0 ||
		       (marks->is_guessed && strcmp(value, "joystick") == 0);
	case offsetof(struct device_settings, driver):
		return marks->driver[0] && matches(value, marks->driver);
	case offsetof(struct device_settings, has):
		return has_controls(value, &marks->controls);
	default:
		return matches(value, subject->info.public.name);
	}
}

bool section_matches(const struct device_settings *section, const struct subject *subject)
{
	for (const struct key *key = settings_keys; key->scope <= SCOPE_MATCH; key++)
		if (key->scope == SCOPE_MATCH && section_gives(section, key) &&
		    !key_matches(key, (const char *)section + key->offset, subject))
			return false;
	return true;
}

bool sections_match_alike(const struct device_settings *a, const struct device_settings *b)
{
	return strcasecmp(a->name, b->name) == 0 && strcmp(a->ids, b->ids) == 0 &&
	       strcasecmp(a->port, b->port) == 0 && strcasecmp(a->serial, b->serial) == 0 &&
	       strcmp(a->kind, b->kind) == 0 && strcasecmp(a->driver, b->driver) == 0 &&
	       strcasecmp(a->has, b->has) == 0;
}

enum device_form settings_form(const struct device_settings *device)
{
	if (strcmp(device->treat_as, "wheel") == 0)
		return FORM_WHEEL;
	if (strcmp(device->treat_as, "pedals") == 0)
		return FORM_PEDALS;
	if (strcmp(device->treat_as, "gun") == 0)
		return FORM_GUN;
	return device->treat_as[0] ? FORM_PLAIN : FORM_UNKNOWN;
}

void form_apply(enum device_form form, struct device_info *info)
{
	if (form == FORM_WHEEL)
		info->public.flags |= TACT_DEVICE_IS_WHEEL;
	if (form == FORM_GUN)
		info->public.flags |= TACT_DEVICE_IS_GUN;
	if (form > FORM_PLAIN)
		info->options |= DEVICE_LONE_X_Y | DEVICE_LONE_RX_RY;
}

uint32_t settings_treat_as(const struct device_settings *device)
{
	if (settings_form(device) > FORM_PLAIN)
		return settings_form(device) == FORM_GUN ? TACT_DEVICE_TABLET :
							   TACT_DEVICE_JOYSTICK;
	for (uint32_t kind = TACT_DEVICE_KEYBOARD; kind <= TACT_DEVICE_OTHER; kind++)
		if (strcmp(device->treat_as, device_kind_name(kind)) == 0)
			return kind;
	return TACT_DEVICE_NONE;
}

struct device_settings settings_for_device(const struct settings *settings,
					   const struct subject *subject)
{
	struct device_settings device = settings->defaults;

	for (size_t i = 0; i < settings->section_count; i++)
		if (section_matches(&settings->sections[i], subject))
			section_apply(&settings->sections[i], &device);
	/* Caps Lock on the keyboard beside a scanner would change the codes that it reads. */
	if (!key_is_given(&device, "own-modifiers"))
		device.own_modifiers = device.text_only;
	return device;
}

/* Makes matrix do what it did, and then what "after" does. */
static void append(float matrix[6], const float after[6])
{
	float product[6];

	for (size_t i = 0; i < LENGTH(product); i++) {
		const float *row = &after[i / 3 * 3];
		size_t column = i % 3;

		product[i] = row[0] * matrix[column] + row[1] * matrix[3 + column] +
			     (column == 2 ? row[2] : 0);
	}
	memcpy(matrix, product, sizeof(product));
}

void settings_matrix(const struct device_settings *device, float matrix[6])
{
	static const float quarter_turn[6] = { 0, -1, 1, 1, 0, 0 };
	const float *region = device->region;

	memcpy(matrix, device->calibration, sizeof(device->calibration));
	for (uint32_t degrees = 0; degrees < device->rotation; degrees += 90)
		append(matrix, quarter_turn);
	append(matrix, (const float[6]){ region[2], 0, region[0], 0, region[3], region[1] });
}
