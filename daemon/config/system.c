#include "daemon/config/system.h"

#include "common/util.h"
#include "daemon/base/files.h"
#include "daemon/config/file.h"
#include "daemon/config/keys.h"

/* systemd's table of the XKB layout that goes with each console keymap. */
#define KEYMAP_TABLE "/usr/share/systemd/kbd-model-map"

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

/* The file is a list of the shell's assignments. */
static void read_keyboard_file(const char *path, struct device_settings *system, char keymap[64])
{
	char *text = file_read_text(path, 1, NULL, 0), value[256];

	for (char *rest = text, *line; (line = strsep(&rest, "\r\n"));) {
		char *name = NULL;

		if (!settings_split_line(line, &name, &line) ||
		    !settings_unquote(value, sizeof(value), line))
			continue;
		if (strcmp(name, "KEYMAP") == 0)
			snprintf(keymap, 64, "%s", value);
		for (size_t i = 0; i < LENGTH(parts); i++)
			if (strcmp(name, parts[i].in_file) == 0)
				give(system, parts[i].key, value);
	}
	free(text);
}

static bool look_up_keymap(struct device_settings *system, const char *keymap)
{
	char *text = file_read_text(KEYMAP_TABLE, 1, NULL, 0);
	char name[64], layout[64], variant[64], options[256];
	bool found = false;

	for (char *rest = text, *line; !found && (line = strsep(&rest, "\n"));)
		found = sscanf(line, "%63s %63s %*s %63s %255s", name, layout, variant, options) ==
				4 &&
			strcmp(name, keymap) == 0;
	free(text);
	if (!found)
		return false;
	give(system, "layout", layout);
	give(system, "variant", strcmp(variant, "-") == 0 ? NULL : variant);
	give(system, "options", strcmp(options, "-") == 0 ? NULL : options);
	return true;
}

struct layout_names settings_system_layout(char unknown_keymap[64])
{
	static const char *const files[] = { "/etc/default/keyboard", "/etc/vconsole.conf" };
	static const char *const locales[] = { "LANG", "LC_CTYPE", "LC_ALL" };
	struct device_settings system = { .layout.layout = "us" }, environment = { 0 };
	char keymap[64] = "";

	for (size_t i = 0; i < LENGTH(files) && !key_is_given(&system, "layout"); i++)
		read_keyboard_file(files[i], &system, keymap);
	for (size_t i = 0; i < LENGTH(parts); i++)
		give(&environment, parts[i].key, getenv(parts[i].variable));
	for (size_t i = 0; i < LENGTH(locales); i++)
		give(&environment, "locale", getenv(locales[i]));

	bool needs_keymap = keymap[0] && !key_is_given(&system, "layout") &&
			    !key_is_given(&environment, "layout");

	if (needs_keymap && !look_up_keymap(&system, keymap) && strcmp(keymap, "us") != 0 &&
	    unknown_keymap)
		memcpy(unknown_keymap, keymap, sizeof(keymap));
	section_apply(&environment, &system);
	return system.layout;
}
