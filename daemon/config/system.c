#include "daemon/config/system.h"

#include <ini.h>

#include "common/util.h"
#include "daemon/config/file.h"
#include "daemon/config/keys.h"

static const struct {
	const char *key, *variable, *in_file;
} parts[] = {
	{ "layout", "XKB_DEFAULT_LAYOUT", "XKBLAYOUT" },
	{ "variant", "XKB_DEFAULT_VARIANT", "XKBVARIANT" },
	{ "options", "XKB_DEFAULT_OPTIONS", "XKBOPTIONS" },
	{ "model", "XKB_DEFAULT_MODEL", "XKBMODEL" },
};

static void give(struct device_settings *section, const char *name, const char *value)
{
	const struct key *key = key_find(name);
	char unusable[100];

	if (value && *value && key_parse(key, section, value, unusable, sizeof(unusable)))
		section->given |= key_bit(key);
}

static int take_assignment(void *data, UNUSED const char *heading, const char *name,
			   const char *value)
{
	char text[256];

	for (size_t i = 0; i < LENGTH(parts); i++)
		if (strcmp(name, parts[i].in_file) == 0 &&
		    settings_unquote(text, sizeof(text), value))
			give(data, parts[i].key, text);
	return 1;
}

struct layout_names settings_system_layout(void)
{
	static const char *const files[] = { "/etc/default/keyboard", "/etc/vconsole.conf" };
	static const char *const locales[] = { "LANG", "LC_CTYPE", "LC_ALL" };
	struct device_settings system = { .layout.layout = "us" }, environment = { 0 };

	ini_allow_multiline = false;
	for (size_t i = 0; i < LENGTH(files) && !system.given; i++)
		ini_parse(files[i], take_assignment, &system);
	for (size_t i = 0; i < LENGTH(parts); i++)
		give(&environment, parts[i].key, getenv(parts[i].variable));
	for (size_t i = 0; i < LENGTH(locales); i++)
		give(&environment, "locale", getenv(locales[i]));
	section_apply(&environment, &system);
	return system.layout;
}
