#include "daemon/config/configuration.h"

#include <errno.h>
#include <unistd.h>

#include "common/util.h"
#include "daemon/config/keys.h"
#include "daemon/config/match.h"

/* ---- Compiled layouts ---- */

bool layout_names_equal(const struct layout_names *a, const struct layout_names *b)
{
	return strcmp(a->layout, b->layout) == 0 && strcmp(a->variant, b->variant) == 0 &&
	       strcmp(a->options, b->options) == 0 && strcmp(a->model, b->model) == 0 &&
	       strcmp(a->locale, b->locale) == 0;
}

const struct layout *layout_cache_find(const struct layout_cache *cache,
				       const struct layout_names *names)
{
	for (size_t i = 0; i < cache->count; i++)
		if (layout_names_equal(&cache->list[i].names, names))
			return &cache->list[i];
	return NULL;
}

/* A Compose table is the daemon's largest allocation, so layouts of one locale share it. */
static void share_compose(struct layout *layout, const struct layout *owner)
{
	if (!owner->compose || strcmp(layout->names.locale, owner->names.locale) != 0)
		return;
	xkb_compose_table_ref(owner->compose);
	xkb_compose_table_unref(layout->compose);
	layout->compose = owner->compose;
}

/* Compiles a layout, and keeps it if there is room. On failure, error has the cause. */
static int layout_cache_add(struct layout_cache *cache, const struct layout_names *names,
			    char *error, size_t size)
{
	struct layout layout = { .names = *names };
	char unused[1];

	if (layout_cache_find(cache, names))
		return 0;

	int status = layout_load_keymap(&layout, NULL, error, size);

	if (status < 0 || cache->count == LENGTH(cache->list)) {
		layout_finish(&layout);
		return status;
	}
	for (size_t i = 0; i < cache->count; i++)
		share_compose(&layout, &cache->list[i]);
	if (!layout.compose)
		layout_load_compose(&layout, unused, sizeof(unused));
	cache->list[cache->count++] = layout;
	return 0;
}

void layout_cache_share(struct layout_cache *cache, const struct layout *layout)
{
	for (struct layout *copy = cache->list; copy < cache->list + cache->count; copy++) {
		share_compose(copy, layout);
		if (layout->keymap && layout_names_equal(&copy->names, &layout->names)) {
			xkb_keymap_ref(layout->keymap);
			xkb_keymap_unref(copy->keymap);
			copy->keymap = layout->keymap;
		}
	}
}

static void layout_cache_finish(struct layout_cache *cache)
{
	while (cache->count > 0)
		layout_finish(&cache->list[--cache->count]);
}

/* ---- The whole configuration ---- */

static void compile_layout(struct configuration *configuration,
			   const struct device_settings *section)
{
	const struct settings *settings = configuration->settings;
	struct device_settings device = settings->defaults;
	char cause[400];

	section_apply(section, &device);
	/* Only a layout that the settings name is their fault. A bad system layout is a warning. */
	if (layout_cache_add(&configuration->layouts, &device.layout, cause, sizeof(cause)) == 0 ||
	    !section_names_layout(section))
		return;
	if (section->layout_line)
		messages_add(&configuration->unusable, "%s:%u: %s", settings->path,
			     section->layout_line, cause);
	else
		messages_add(&configuration->unusable, "%s", cause);
}

static void compile_layouts(struct configuration *configuration, const struct subject *devices,
			    size_t device_count)
{
	const struct settings *settings = configuration->settings;
	char unused[1];

	layout_cache_add(&configuration->layouts, &settings->defaults.layout, unused,
			 sizeof(unused));
	for (size_t i = 0; i < device_count; i++) {
		struct device_settings device = settings_for_device(settings, &devices[i]);

		layout_cache_add(&configuration->layouts, &device.layout, unused, sizeof(unused));
	}
	for (size_t i = 0; i < settings->section_count; i++)
		compile_layout(configuration, &settings->sections[i]);
	configuration->unusable_in_sections = configuration->unusable.count;
	compile_layout(configuration, &settings->defaults);
}

static void load_database(struct configuration *configuration)
{
	const struct settings *settings = configuration->settings;
	const char *path = settings->mappings;
	const char *sdl_path = getenv("SDL_GAMECONTROLLERCONFIG_FILE");
	const char *sdl_lines = getenv("SDL_GAMECONTROLLERCONFIG");
	char found[PATH_MAX];

	if (path[0] && access(path, R_OK) < 0)
		messages_add(&configuration->unusable, "%s: cannot read the mappings in %s: %s",
			     settings->path, path, strerror(errno));
	if (path[0] || settings_find_file("gamecontrollerdb.txt", found))
		pad_database_add_file(&configuration->database, path[0] ? path : found);
	if (sdl_path && sdl_path[0])
		pad_database_add_file(&configuration->database, sdl_path);
	if (sdl_lines)
		pad_database_add_text(&configuration->database, sdl_lines,
				      "SDL_GAMECONTROLLERCONFIG");
}

struct configuration *configuration_load(const struct settings_source *source,
					 const struct subject *devices, size_t device_count,
					 char *error, size_t size)
{
	struct configuration *configuration = calloc(1, sizeof(*configuration));

	snprintf(error, size, "out of memory");
	if (!configuration || settings_load(&configuration->settings, source, error, size) < 0) {
		free(configuration);
		return NULL;
	}
	compile_layouts(configuration, devices, device_count);
	models_load(&configuration->models);
	load_database(configuration);
	if (configuration->unusable.count || !configuration->unusable.total)
		return configuration;
	configuration_destroy(configuration);
	return NULL;
}

void configuration_destroy(struct configuration *configuration)
{
	if (!configuration)
		return;
	settings_destroy(configuration->settings);
	layout_cache_finish(&configuration->layouts);
	models_finish(&configuration->models);
	pad_database_finish(&configuration->database);
	messages_finish(&configuration->unusable);
	free(configuration);
}

void configuration_list_faults(const struct configuration *configuration, struct messages *faults)
{
	const struct messages *lists[] = { &configuration->settings->faults,
					   &configuration->unusable };

	for (size_t i = 0; i < LENGTH(lists); i++)
		for (size_t j = 0; j < lists[i]->count; j++)
			messages_add(faults, "%s", lists[i]->list[j]);
}
