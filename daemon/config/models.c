#include "daemon/config/models.h"

#include <glob.h>
#include <unistd.h>

#include "common/file.h"
#include "common/utf8.h"
#include "daemon/base/files.h"
#include "daemon/config/ini.h"

#define MAX_FILE_MIB 1

static const struct {
	const char *name, *text;
} built_in[] = {
#include <devices/known-devices.inc> /* made by the build */
};

struct loader {
	struct models *models;
	const char *path;
};

static void destroy(struct model *model)
{
	for (size_t i = 0; i < model->count; i++)
		free(model->facts[i].value);
	free(model->mapping);
	free(model->extras);
	free(model->origin);
	free(model);
}

static bool add_fact(struct model *model, const struct device_settings *section,
		     const struct key *key)
{
	const char *value = (const char *)section + key->offset;
	void *copy = key_is_text(key) ? strdup(value) : malloc(key->size);

	if (copy && !key_is_text(key))
		memcpy(copy, value, key->size);
	model->facts[model->count++] = (struct fact){ key, copy };
	return copy;
}

static bool add_mapping(struct mapping **mapping, const char *text)
{
	if (*text)
		*mapping = malloc(sizeof(**mapping));
	return !*text || (*mapping && mapping_parse(*mapping, text, NULL, 0));
}

/* Ids, a kind and a driver are the quickest to compare, so they are tried first. */
static int place_of(const struct key *key)
{
	if (key->scope != SCOPE_MATCH)
		return 2;
	return key->type == TYPE_CONTROLS || strcmp(key->name, "name") == 0;
}

static bool take_section(void *data, const struct device_settings *section, const char *label)
{
	const struct loader *loader = data;
	struct models *models = loader->models;
	size_t count = (size_t)__builtin_popcountll(section->given[0]) +
		       (size_t)__builtin_popcountll(section->given[1]);
	struct model **list =
		array_grow(models->list, models->count, &models->capacity, sizeof(struct model *));
	char origin[256], printable[256];

	if (!list)
		return false;
	models->list = list;

	struct model *model = calloc(1, sizeof(*model) + count * sizeof(struct fact));

	if (!model)
		return false;
	snprintf(origin, sizeof(origin), "%s:%u \"%s\"", file_name_of(loader->path), section->line,
		 label);
	utf8_sanitize(printable, sizeof(printable), origin);
	model->origin = strdup(printable);

	bool is_whole = model->origin && add_mapping(&model->mapping, section->mapping) &&
			add_mapping(&model->extras, section->extra_mapping);

	for (int place = 0; place <= 2; place++) {
		model->match_count = model->count;
		for (const struct key *key = settings_keys; key->name; key++)
			if (section_gives(section, key) && place_of(key) == place)
				is_whole &= add_fact(model, section, key);
	}
	if (is_whole)
		list[models->count++] = model;
	else
		destroy(model);
	return is_whole;
}

static void add_text(struct models *models, const char *path, const char *text)
{
	struct loader loader = { models, path };
	char name[PATH_MAX];
	struct settings file = { .path = name, .version = SETTINGS_VERSION };

	snprintf(name, sizeof(name), "%s", path);
	file.faults = models->faults;
	settings_parse(&file, text, &(struct section_sink){ take_section, &loader });
	models->faults = file.faults;
	messages_finish(&file.warnings);
}

static void add_file(struct models *models, const char *path)
{
	char cause[400];
	AUTO_FREE char *text = file_read_text(path, MAX_FILE_MIB, cause, sizeof(cause));

	if (text)
		add_text(models, path, text);
	else
		messages_add(&models->faults, "%s", cause);
}

/* The folder is found from the program's own place, so that an installed tree can be moved. */
static void find_folder(char folder[PATH_MAX])
{
	char program[PATH_MAX] = "", path[PATH_MAX];
	ssize_t length = readlink("/proc/self/exe", program, sizeof(program) - 1);

	snprintf(path, sizeof(path), "%.*s%s",
		 length > 0 && *DEVICE_DATA != '/' ? (int)(file_name_of(program) - program) : 0,
		 program, DEVICE_DATA);
	if (!realpath(path, folder))
		folder[0] = '\0';
}

void models_load(struct models *models)
{
	const char *given = getenv("TACT_DEVICE_DATA");
	char folder[PATH_MAX], pattern[PATH_MAX];
	glob_t found = { 0 };

	if (given && *given)
		snprintf(folder, sizeof(folder), "%s", given);
	else
		find_folder(folder);
	snprintf(pattern, sizeof(pattern), "%s/*.ini", folder);
	if (folder[0] && glob(pattern, 0, NULL, &found) != 0)
		messages_add(&models->faults,
			     "%s has no .ini file that can be read, so tactd uses its own copy",
			     folder);
	for (size_t i = 0; i < found.gl_pathc; i++)
		add_file(models, found.gl_pathv[i]);
	for (size_t i = 0; !found.gl_pathc && i < LENGTH(built_in); i++)
		add_text(models, built_in[i].name, built_in[i].text);
	globfree(&found);
}

void models_finish(struct models *models)
{
	for (size_t i = 0; i < models->count; i++)
		destroy(models->list[i]);
	free(models->list);
	messages_finish(&models->faults);
	*models = (struct models){ 0 };
}

bool model_matches(const struct model *model, const struct subject *subject)
{
	for (size_t i = 0; i < model->match_count; i++)
		if (!key_matches(model->facts[i].key, model->facts[i].value, subject))
			return false;
	return true;
}

void model_apply(const struct model *model, struct device_settings *device)
{
	for (size_t i = model->match_count; i < model->count; i++) {
		const struct fact *fact = &model->facts[i];

		memcpy((char *)device + fact->key->offset, fact->value,
		       key_is_text(fact->key) ? strlen(fact->value) + 1 : fact->key->size);
		section_mark(device, fact->key, true);
	}
}
