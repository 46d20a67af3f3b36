#include "daemon/config/match.h"

#include <fnmatch.h>

#include "common/util.h"
#include "daemon/config/keys.h"

/* As a pattern, a name such as "Pad [USB]" would not match itself, so try it as text first. */
static bool matches(const char *pattern, const char *text)
{
	return !*pattern || strcasecmp(pattern, text) == 0 ||
	       fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

bool section_matches(const struct device_settings *section, const struct device_info *info)
{
	char ids[16], socket[sizeof(info->port)];

	snprintf(ids, sizeof(ids), "%04x:%04x", info->public.vendor, info->public.product);
	/* A port without its "/input0" stands for every node of the device in it. */
	snprintf(socket, sizeof(socket), "%.*s", (int)strcspn(info->port, "/"), info->port);
	return matches(section->name, info->public.name) && matches(section->ids, ids) &&
	       (matches(section->port, info->port) || matches(section->port, socket)) &&
	       matches(section->serial, info->serial) &&
	       matches(section->kind, device_kind_name(info->public.kind));
}

bool sections_match_alike(const struct device_settings *a, const struct device_settings *b)
{
	return strcasecmp(a->name, b->name) == 0 && strcmp(a->ids, b->ids) == 0 &&
	       strcasecmp(a->port, b->port) == 0 && strcasecmp(a->serial, b->serial) == 0 &&
	       strcmp(a->kind, b->kind) == 0;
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
					   const struct device_info *info)
{
	struct device_settings device = settings->defaults;

	for (size_t i = 0; i < settings->section_count; i++)
		if (section_matches(&settings->sections[i], info))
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
