#include "daemon/config/settings.h"

#include <errno.h>
#include <unistd.h>

#include "common/util.h"
#include "daemon/base/files.h"
#include "daemon/config/file.h"
#include "daemon/config/keys.h"
#include "daemon/config/system.h"
#include "engine/layout.h"

#define MAX_FILE_MIB 1

static const struct device_settings built_in = {
	.repeat_delay_ms = DEFAULT_REPEAT_DELAY_MS,
	.repeat_hz = DEFAULT_REPEAT_HZ,
	.dead_zone = DEFAULT_DEAD_ZONE,
	.calibration = { 1, 0, 0, 0, 1, 0 },
	.region = { 0, 0, 1, 1 },
};

bool settings_find_file(const char *name, char path[PATH_MAX])
{
	if (file_in_home(path, "XDG_CONFIG_HOME", ".config", name) && access(path, F_OK) == 0)
		return true;
	snprintf(path, PATH_MAX, "/etc/tact/%s", name);
	return access(path, F_OK) == 0;
}

static void read_file(struct settings *settings)
{
	AUTO_FREE char *text = file_read_text(settings->path, MAX_FILE_MIB, settings->problem,
					      sizeof(settings->problem));

	if (text)
		settings_parse(settings, text);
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

static bool override(struct device_settings *flags, const char *name, const char *value,
		     char *error, size_t size)
{
	const struct key *key = key_find(name);
	char cause[100];

	if (!value)
		return true;
	flags->given |= key_bit(key);
	if (key_parse(key, flags, value, cause, sizeof(cause)))
		return true;
	snprintf(error, size, "--%s %s", name, cause);
	return false;
}

static int load(struct settings *settings, const struct settings_source *source, char *error,
		size_t size)
{
	struct device_settings defaults = built_in, flags = { 0 };
	char found[PATH_MAX];

	if (source->path || settings_find_file("tactd.ini", found)) {
		settings->path = strdup(source->path ? source->path : found);
		if (!settings->path)
			return -ENOMEM;
		read_file(settings);
	}
	if (settings->problem[0] && !source->forgiving) {
		snprintf(error, size, "%s", settings->problem);
		return -EINVAL;
	}
	if (!override(&flags, "layout", source->layout, error, size) ||
	    !override(&flags, "variant", source->variant, error, size))
		return -EINVAL;

	defaults.layout = settings_system_layout();
	section_apply(&settings->defaults, &defaults);
	section_apply(&flags, &defaults);
	defaults.layout_line = flags.given ? 0 : settings->defaults.layout_line;
	settings->defaults = defaults;
	settings->layout_required = flags.given != 0;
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
	free(settings->sections);
	free(settings->path);
	free(settings);
}

/* Only a layout that the settings name is checked. A bad system layout is just a warning. */
static int check_layout(const struct settings *settings, const struct device_settings *section,
			char *error, size_t size)
{
	struct device_settings device = settings->defaults;
	char cause[400];

	if (!section_names_layout(section))
		return 0;
	section_apply(section, &device);

	CLEANUP(layout_finish) struct layout layout = { .names = device.layout };
	int status = layout_load_keymap(&layout, NULL, cause, sizeof(cause));

	if (status == 0)
		return 0;
	if (section->layout_line)
		snprintf(error, size, "%s:%u: %s", settings->path, section->layout_line, cause);
	else
		snprintf(error, size, "%s", cause);
	return status;
}

static void print(const struct settings *settings, FILE *out)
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

int settings_check(const struct settings *settings, FILE *out, char *error, size_t size)
{
	int status = check_layout(settings, &settings->defaults, error, size);

	for (size_t i = 0; status == 0 && i < settings->section_count; i++)
		status = check_layout(settings, &settings->sections[i], error, size);
	if (status == 0 && settings->mappings[0] && access(settings->mappings, R_OK) < 0) {
		status = -errno;
		snprintf(error, size, "%s: cannot read the mappings in %s: %s", settings->path,
			 settings->mappings, strerror(errno));
	}
	if (status == 0 && out)
		print(settings, out);
	return status;
}
