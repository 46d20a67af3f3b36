#include "daemon/config/settings.h"

#include <errno.h>
#include <unistd.h>

#include "common/file.h"
#include "common/util.h"
#include "daemon/base/files.h"
#include "daemon/config/ini.h"
#include "daemon/config/keys.h"

/* ---- The system's keyboard layout ---- */

/* systemd's table of the XKB layout that goes with each console keymap. */
#define KEYMAP_TABLE "/usr/share/systemd/kbd-model-map"

static const struct {
	const char *key, *variable, *in_file;
} layout_fields[] = {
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
		section_mark(section, key, true);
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
		for (size_t i = 0; i < LENGTH(layout_fields); i++)
			if (strcmp(name, layout_fields[i].in_file) == 0)
				give(system, layout_fields[i].key, value);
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
	for (size_t i = 0; i < LENGTH(layout_fields); i++)
		give(&environment, layout_fields[i].key, getenv(layout_fields[i].variable));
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

/* ---- The file and the command line ---- */

#define MAX_FILE_MIB 1

static const struct device_settings built_in = {
	.repeat_delay_ms = DEFAULT_REPEAT_DELAY_MS,
	.repeat_hz = DEFAULT_REPEAT_HZ,
	.stuck_ms = 30000,
	.dead_zone = DEFAULT_DEAD_ZONE,
	.touchpad_pointer = true,
	.calibration = { 1, 0, 0, 0, 1, 0 },
	.region = { 0, 0, 1, 1 },
};

static bool may_exist(const char *path)
{
	char folder[PATH_MAX];

	if (access(path, F_OK) == 0)
		return true;

	bool is_hidden = errno == EACCES;

	snprintf(folder, sizeof(folder), "%.*s", (int)(file_name_of(path) - path - 1), path);
	return is_hidden && access(folder, F_OK) == 0;
}

bool settings_find_file(const char *name, char path[PATH_MAX])
{
	if (file_in_home(path, "XDG_CONFIG_HOME", ".config", name) && may_exist(path))
		return true;
	snprintf(path, PATH_MAX, "/etc/tact/%s", name);
	return may_exist(path);
}

static void read_file(struct settings *settings)
{
	char cause[400];
	AUTO_FREE char *text = file_read_text(settings->path, MAX_FILE_MIB, cause, sizeof(cause));

	settings->is_unreadable = !text;
	if (text)
		settings_parse(settings, text, NULL);
	else
		messages_add(&settings->faults, "%s", cause);
}

/*
 * A relative "mappings" is taken from the settings file's folder, since a service has no useful
 * working directory.
 */
static void resolve_mappings_path(struct settings *settings)
{
	const char *slash = settings->path ? strrchr(settings->path, '/') : NULL;
	char relative[PATH_MAX];

	if (!slash || !settings->mappings[0] || settings->mappings[0] == '/')
		return;
	memcpy(relative, settings->mappings, sizeof(relative));
	snprintf(settings->mappings, sizeof(settings->mappings), "%.*s/%s",
		 (int)(slash - settings->path), settings->path, relative);
}

/* Lays a flag over "base", the struct that its key belongs to. */
static bool override(void *base, struct device_settings *flags, const char *name, const char *value,
		     char *error, size_t size)
{
	const struct key *key = key_find(name);
	char cause[100];

	if (!value)
		return true;
	section_mark(flags, key, true);
	if (key_parse(key, base, value, cause, sizeof(cause)))
		return true;
	snprintf(error, size, "--%s %s", name, cause);
	return false;
}

static int load(struct settings *settings, const struct settings_source *source, char *error,
		size_t size)
{
	struct device_settings defaults = built_in, flags = { 0 };
	char found[PATH_MAX], unknown_keymap[64] = "";

	if (source->path || settings_find_file("tactd.ini", found)) {
		settings->path = strdup(source->path ? source->path : found);
		if (!settings->path)
			return -ENOMEM;
		read_file(settings);
	}
	if (settings->faults.total && !settings->faults.count)
		return -ENOMEM;
	if (!override(&flags, &flags, "layout", source->layout, error, size) ||
	    !override(&flags, &flags, "variant", source->variant, error, size) ||
	    !override(settings, &flags, "locked", source->locked, error, size))
		return -EINVAL;

	defaults.layout = settings_system_layout(unknown_keymap);
	section_apply(&settings->defaults, &defaults);
	section_apply(&flags, &defaults);
	settings->layout_required = section_names_layout(&flags);
	defaults.layout_line = settings->layout_required ? 0 : settings->defaults.layout_line;
	if (unknown_keymap[0] && !key_is_given(&defaults, "layout"))
		messages_add(
			&settings->warnings,
			"the system names only the console keymap \"%s\", which has no known XKB layout; "
			"typing in \"%s\" until the settings give a \"layout\"",
			unknown_keymap, defaults.layout.layout);
	settings->defaults = defaults;
	settings->rate_hz = source->rate_hz ? source->rate_hz : settings->rate_hz;
	settings->eager |= source->eager;
	resolve_mappings_path(settings);
	return 0;
}

int settings_load(struct settings **result, const struct settings_source *source, char *error,
		  size_t size)
{
	struct settings *settings = calloc(1, sizeof(*settings));

	snprintf(error, size, "out of memory");
	if (!settings)
		return -ENOMEM;
	settings->version = SETTINGS_VERSION;
	settings->rate_hz = 1000;
	settings->realtime = true;

	int status = load(settings, source, error, size);

	if (status < 0)
		settings_destroy(settings);
	else
		*result = settings;
	return status;
}

void settings_destroy(struct settings *settings)
{
	if (!settings)
		return;
	messages_finish(&settings->faults);
	messages_finish(&settings->warnings);
	for (size_t i = 0; i < settings->section_count; i++)
		section_finish(&settings->sections[i]);
	free(settings->sections);
	free(settings->path);
	free(settings);
}

void settings_print(const struct settings *settings, FILE *out)
{
	fputs("[tactd]\n", out);
	for (const struct key *key = settings_keys; key->name; key++) {
		if (key->scope == SCOPE_DAEMON)
			key_print(key, settings, out);
		else if (key->scope == SCOPE_BOTH)
			key_print(key, &settings->defaults, out);
	}
	for (size_t i = 0; i < settings->section_count; i++) {
		fputs("\n[device]\n", out);
		for (const struct key *key = settings_keys; key->name; key++)
			if (section_gives(&settings->sections[i], key))
				key_print(key, &settings->sections[i], out);
	}
}
