/*
 * Maps as text, one action a line, and a player's saved changes. docs/game/rebinding.md
 * describes those.
 */
#include <errno.h>
#include <limits.h>

#include "common/file.h"
#include "libclient/map/binding.h"
#include "libclient/map/file.h"
#include "protocol/request.h"

/* ---- Printing -------------------------------------------------------------------------------- */

static bool same_bindings(const struct map_action *a, const struct map_action *b)
{
	for (size_t i = 0; i < MIN(a->binding_count, b->binding_count); i++)
		if (strcmp(a->texts[i], b->texts[i]) != 0)
			return false;
	return a->binding_count == b->binding_count;
}

/* An action of the defaults, with its modes numbered as in the map. */
static struct map_action renumbered(const struct map_action *action,
				    const struct tact_map *defaults, const struct tact_map *map)
{
	struct map_action copy = *action;
	float *values = copy.options.values;

	for (enum option_id id = OPTION_WHEN; id <= OPTION_UNLESS; id++)
		if (option_is_set(&copy.options, id))
			values[id] =
				(float)tact_map_slot(map, defaults->names.list[(size_t)values[id]]);
	return copy;
}

static bool map_action_equal(const struct map_action *a, const struct map_action *b)
{
	return same_bindings(a, b) && options_equal(&a->options, &b->options);
}

static void print_text(FILE *out, const char *name)
{
	fputc('"', out);
	for (; *name; name++) {
		if ((unsigned char)*name < ' ')
			fprintf(out, "\\u%04x", *name);
		else
			fprintf(out, "%s%c", strchr("\"\\", *name) ? "\\" : "", *name);
	}
	fputc('"', out);
}

static void print_bindings(FILE *out, const struct map_action *action)
{
	fputc('[', out);
	for (size_t i = 0; i < action->binding_count; i++)
		fprintf(out, "%s\"%s\"", i ? ", " : "", action->texts[i]);
	fputc(']', out);
}

static FILE *member(FILE *out, const char **separator, const char *key)
{
	fprintf(out, "%s\"%s\": ", *separator, key);
	*separator = ", ";
	return out;
}

static void print_option(FILE *out, const struct tact_map *map,
			 const struct action_options *options, enum option_id id)
{
	bool is_set = option_is_set(options, id);
	char number[NUMBER_SIZE];

	if (option_table[id].type == OPTION_WHOLE) {
		fprintf(out, "%u", (unsigned)options->values[id]);
	} else if (option_table[id].type == OPTION_SWITCH) {
		fputs(is_set ? "true" : "false", out);
	} else if (option_table[id].type == OPTION_CHOICE) {
		fprintf(out, "\"%s\"", option_table[id].words[(size_t)options->values[id]]);
	} else if (option_table[id].type == OPTION_ACTION && is_set) {
		print_text(out, map->names.list[(size_t)options->values[id]]);
	} else {
		number_format(options->values[id], number);
		fputs(is_set || option_table[id].type == OPTION_RATE ? number : "null", out);
	}
}

/* What differs from base, or all of the action if base is NULL. */
static void map_print_action(FILE *out, const struct tact_map *map, const struct map_action *action,
			     const struct map_action *base, const char *script)
{
	struct action_options was = base ? base->options : (struct action_options){ 0 };
	const char *separator = "{";

	if (options_equal(&action->options, &was) && !script) {
		print_bindings(out, action);
		return;
	}
	if (!base || !same_bindings(action, base))
		print_bindings(member(out, &separator, "bindings"), action);
	for (enum option_id id = 0; id < OPTION_COUNT; id++)
		if (!option_equal(&action->options, &was, id))
			print_option(member(out, &separator, option_table[id].key), map,
				     &action->options, id);
	if (script)
		print_text(member(out, &separator, "script"), script);
	fputc('}', out);
}

/* Starts the line of an action: the separator from the one before, its name and a colon. */
static void map_print_name(FILE *out, const char *name, bool first)
{
	fputs(first ? "\n    " : ",\n    ", out);
	print_text(out, name);
	fputs(": ", out);
}

/* Prints a line for each setting that differs from "base". */
static void map_settings_print(FILE *out, const struct map_settings *settings,
			       const struct map_settings *base)
{
	for (enum map_setting id = 0; id < MAP_SETTING_COUNT; id++) {
		const struct map_setting_spec *spec = &map_setting_table[id];
		uint32_t value = settings->values[id];

		if (value == base->values[id])
			continue;
		if (spec->max == 1)
			fprintf(out, "  \"%s\": %s,\n", spec->key, value ? "true" : "false");
		else
			fprintf(out, "  \"%s\": %u,\n", spec->key, value);
	}
}

void map_print(FILE *out, const struct tact_map *map)
{
	fprintf(out, "{\n  \"version\": %d,\n", FILE_VERSION);
	map_settings_print(out, &map->settings, &(struct map_settings){ 0 });
	fputs("  \"actions\": {", out);
	for (size_t i = 0; i < map->names.count; i++) {
		map_print_name(out, map->names.list[i], i == 0);
		map_print_action(out, map, &map->actions[i], NULL, map->actions[i].script);
	}
	fputs("\n  }\n}\n", out);
}

/* ---- Saved changes --------------------------------------------------------------------------- */

/* Player 0 is for a game with one set of bindings. */
static int find_path(struct tact_map *map, const char *where, uint32_t player, char path[PATH_MAX])
{
	char file[32] = "bindings.json";
	const char *config = secure_getenv("XDG_CONFIG_HOME"), *home = secure_getenv("HOME");
	int length;

	if (!where || !*where || strcmp(where, ".") == 0 || strcmp(where, "..") == 0)
		return map_fail(map, -EINVAL, "saved bindings need the game's name or a path");
	if (player)
		snprintf(file, sizeof(file), "bindings-%u.json", player);
	if (strchr(where, '/') && player)
		length = snprintf(path, PATH_MAX, "%s/%s", where, file);
	else if (strchr(where, '/'))
		length = snprintf(path, PATH_MAX, "%s", where);
	else if (config && *config == '/')
		length = snprintf(path, PATH_MAX, "%s/tact/%s/%s", config, where, file);
	else if (home && *home)
		length = snprintf(path, PATH_MAX, "%s/.config/tact/%s/%s", home, where, file);
	else
		return map_fail(map, -ENOENT,
				"nowhere to keep saved bindings; set XDG_CONFIG_HOME or HOME");
	if (length >= PATH_MAX)
		return map_fail(map, -ENAMETOOLONG, "the path of the saved bindings is too long");
	return 0;
}

/* Lays the file over the map. Root is the caller's to put, and stays NULL if there is no file. */
static int apply_file(struct tact_map *map, const char *path, struct json_object **root)
{
	struct json_object *changes = NULL;
	struct json_object_iter change;
	int result = document_read(map, path, root);

	if (result == 0)
		result = load_header(map, *root, "changes", &changes);
	if (result < 0)
		return result == -ENOENT ? 0 : result;
	json_object_object_foreachC(changes, change) {
		if (map_find(map, change.key))
			result = load_action(map, change.key, change.val, true);
		else if (map->warnings.count < TACT_MAX_ACTIONS)
			result = map_warn(
				map,
				"%.200s: the game has no action \"%s\"; its saved bindings are kept",
				path, change.key);
		if (result < 0)
			return result;
	}
	return 0;
}

static int read_changes(struct tact_map *map, const char *path)
{
	CLEANUP(document_put) struct json_object *root = NULL;

	return apply_file(map, path, &root);
}

static int load_changes(struct tact_map *map, const char *where, uint32_t player)
{
	char path[PATH_MAX];
	int result = find_path(map, where, player, path);

	return result < 0 ? result : load_whole(map, path, read_changes);
}

/* Reads the file that a save will replace. One that would not load is set aside. */
static int read_old_file(struct tact_map *map, const char *path, struct json_object **root)
{
	struct tact_map *trial = tact_map_copy(map);
	AUTO_FREE char *aside = NULL;

	if (!trial)
		return map_fail(map, -ENOMEM, "out of memory");

	int result = apply_file(trial, path, root);

	if (result == -EINVAL || result == -ERANGE || result == -E2BIG || result == -EFBIG) {
		json_object_put(*root);
		*root = NULL;
		result = file_set_aside(path, &aside);
		if (result < 0)
			map_fail(map, result, "cannot set the damaged file aside: %s",
				 strerror(-result));
		else
			result = map_warn(map, "the damaged saved bindings are now in %.200s: %s",
					  aside, trial->error);
	} else if (result < 0) {
		map_fail(map, result, "%s", trial->error);
	}
	tact_map_destroy(trial);
	return result;
}

static void print_changes(FILE *out, const struct tact_map *map, const struct tact_map *defaults,
			  struct json_object *old_root)
{
	struct json_object *old_changes = json_object_object_get(old_root, "changes");
	struct json_object_iter old;
	size_t count = 0;

	fprintf(out, "{\n  \"version\": %d,\n", FILE_VERSION);
	map_settings_print(out, &map->settings, &defaults->settings);
	fputs("  \"changes\": {", out);
	for (size_t i = 0; i < map->names.count; i++) {
		const struct map_action *found = map_find(defaults, map->names.list[i]);
		struct map_action base =
			found ? renumbered(found, defaults, map) : (struct map_action){ 0 };

		if (found && map_action_equal(&map->actions[i], &base))
			continue;
		map_print_name(out, map->names.list[i], count++ == 0);
		map_print_action(out, map, &map->actions[i], found ? &base : NULL, NULL);
	}
	if (old_changes) {
		json_object_object_foreachC(old_changes, old) {
			if (map_find(map, old.key))
				continue;
			map_print_name(out, old.key, count++ == 0);
			fputs(json_object_to_json_string(old.val), out);
		}
	}
	fputs("\n  }\n}\n", out);
}

static int save(struct tact_map *map, const struct tact_map *defaults, const char *path)
{
	CLEANUP(document_put) struct json_object *old = NULL;
	AUTO_FREE char *text = NULL;
	size_t size = 0;
	int result = read_old_file(map, path, &old);

	if (result < 0)
		return result;

	FILE *out = open_memstream(&text, &size);

	if (!out)
		return map_fail(map, -ENOMEM, "out of memory");
	print_changes(out, map, defaults, old);

	bool complete = !ferror(out);

	result = fclose(out) == 0 && complete ? file_write_atomic(path, text, size, 0644) : -ENOMEM;
	return result < 0 ? map_fail(map, result, "%s", strerror(-result)) : 0;
}

static int save_changes(struct tact_map *map, const struct tact_map *defaults, const char *where,
			uint32_t player)
{
	char path[PATH_MAX];
	int result = find_path(map, where, player, path);

	if (result < 0)
		return result;
	if (!defaults)
		return map_fail(map, -EINVAL, "saving changes needs the default map");
	names_finish(&map->warnings);
	result = save(map, defaults, path);
	return result < 0 ? map_fail(map, result, "cannot save %.200s: %s", path, map->error) : 0;
}

int tact_map_load_changes(struct tact_map *map, const char *where)
{
	return load_changes(map, where, 0);
}

int tact_map_save_changes(struct tact_map *map, const struct tact_map *defaults, const char *where)
{
	return save_changes(map, defaults, where, 0);
}

static int need_player(struct tact_map *map, uint32_t player)
{
	if (player >= 1 && player <= TACT_MAX_PLAYERS)
		return 0;
	return map_fail(map, -EINVAL, "there is no player %u; they run from 1 to %d", player,
			TACT_MAX_PLAYERS);
}

int tact_map_load_player_changes(struct tact_map *map, const char *where, uint32_t player)
{
	return need_player(map, player) < 0 ? -EINVAL : load_changes(map, where, player);
}

int tact_map_save_player_changes(struct tact_map *map, const struct tact_map *defaults,
				 const char *where, uint32_t player)
{
	return need_player(map, player) < 0 ? -EINVAL : save_changes(map, defaults, where, player);
}
