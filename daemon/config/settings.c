#include "daemon/config/settings.h"

#include <errno.h>
#include <unistd.h>

#include "common/file.h"
#include "daemon/base/files.h"
#include "daemon/config/file.h"
#include "daemon/config/keys.h"
#include "daemon/config/system.h"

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
		settings_parse(settings, text);
	else
		messages_add(&settings->faults, "%s", cause);
}

/* The file's own folder is the only sensible base: a service has no working directory. */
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
	flags->given |= key_bit(key);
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
			if (settings->sections[i].given & key_bit(key))
				key_print(key, &settings->sections[i], out);
	}
}
