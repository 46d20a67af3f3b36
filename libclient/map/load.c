/* Reading bindings files. docs/game/bindings.md describes them. */
#include <errno.h>
#include <math.h>

#include "common/file.h"
#include "common/suggest.h"
#include "common/utf8.h"
#include "libclient/map/binding.h"
#include "libclient/map/file.h"
#include "libclient/map/map.h"

/* ---- JSON ------------------------------------------------------------------------------------ */

/*
 * json-c keeps the last of two equal keys without a word, cuts a key at an escaped NUL, and spends
 * most of a kilobyte on each "{}". One pass over the text catches those before it parses.
 */

struct scan {
	struct tact_map *map;
	const char *start;
	size_t depth, values, strings;
	char last; /* the first character of the last token */
	struct json_object *keys[MAX_DOCUMENT_DEPTH + 1]; /* those seen so far, by depth */
	struct json_object *string; /* the last one, which a colon makes a key */
};

static size_t line_of(const char *start, const char *place)
{
	size_t line = 1;

	for (; start < place; start++)
		line += *start == '\n' || (*start == '\r' && start[1] != '\n');
	return line;
}

static int scan_fail(const struct scan *scan, const char *place, const char *cause)
{
	return map_fail(scan->map, -EINVAL, "line %zu: %s", line_of(scan->start, place), cause);
}

/* Keeps the line breaks, so that messages have the right line. */
static int blank_comment(const struct scan *scan, char **cursor)
{
	char *text = *cursor;
	char *end = text[1] == '*' ? strstr(text + 2, "*/") : text + strcspn(text, "\r\n");

	if (!end)
		return scan_fail(scan, text, "this comment never ends; is the file cut short?");
	for (end += text[1] == '*' ? 2 : 0; text < end; text++)
		if (*text != '\n' && *text != '\r')
			*text = ' ';
	*cursor = end;
	return 0;
}

static int scan_string(struct scan *scan, char **cursor)
{
	char *text = *cursor, *end = text + 1;

	for (; *end != *text; end += end[0] == '\\' && end[1] ? 2 : 1) {
		if (!*end)
			return scan_fail(scan, text, "the file is cut short inside a string");
		if (*end == '\n')
			return scan_fail(scan, text, "a string lacks its closing quote");
	}

	char after = *++end;

	*end = '\0';
	json_object_put(scan->string);
	scan->string = json_tokener_parse(text);
	*end = after;
	*cursor = end;
	if (scan->string && strlen(json_object_get_string(scan->string)) !=
				    (size_t)json_object_get_string_len(scan->string))
		return scan_fail(scan, text, "a string has the control character \\u0000");
	return 0;
}

static int scan_key(struct scan *scan, const char *place)
{
	struct json_object **keys = &scan->keys[scan->depth];
	const char *key = json_object_get_string(scan->string);

	if (!key)
		return 0;
	if (json_object_object_get_ex(*keys, key, NULL))
		return map_fail(
			scan->map, -EINVAL,
			"line %zu: duplicate %s \"%s\"; it is defined twice, so merge the two",
			line_of(scan->start, place), scan->depth == 2 ? "action" : "key", key);
	if (!*keys)
		*keys = json_object_new_object();
	if (!*keys || json_object_object_add(*keys, key, NULL) < 0)
		return map_fail(scan->map, -ENOMEM, "out of memory");
	return 0;
}

static int scan_symbol(struct scan *scan, const char *text)
{
	if (*text == ':')
		return scan_key(scan, text);
	if (*text == '{' || *text == '[') {
		if (scan->depth == MAX_DOCUMENT_DEPTH)
			return map_fail(scan->map, -EINVAL,
					"line %zu: nested too deep; the limit is a depth of %d",
					line_of(scan->start, text), MAX_DOCUMENT_DEPTH);
		scan->depth++;
	} else if ((*text == '}' || *text == ']') && scan->depth) {
		json_object_put(scan->keys[scan->depth]);
		scan->keys[scan->depth--] = NULL;
	}
	json_object_put(scan->string);
	scan->string = NULL;
	if (strncmp(text, "\u201c", 3) == 0 || strncmp(text, "\u201d", 3) == 0)
		return scan_fail(scan, text, "a curly quote; JSON needs straight ones");
	return 0;
}

static void scan_finish(struct scan *scan)
{
	for (size_t i = 0; i < LENGTH(scan->keys); i++)
		json_object_put(scan->keys[i]);
	json_object_put(scan->string);
}

/* A member of an object counts at its key. Strings also count, to bound a file with no commas. */
static bool count_token(struct scan *scan, char first)
{
	scan->values += strchr("{[,", scan->last) && !strchr("]}", first);
	scan->strings += first == '"' || first == '\'';
	scan->last = first;
	return scan->values <= MAX_DOCUMENT_VALUES &&
	       scan->strings <= 2 * (size_t)MAX_DOCUMENT_VALUES;
}

static int scan_text(struct tact_map *map, char *text)
{
	CLEANUP(scan_finish) struct scan scan = { .map = map, .start = text, .last = ',' };
	int result = 0;

	while (result == 0 && *(text += strspn(text, " \t\r\n"))) {
		if (text[0] == '/' && (text[1] == '/' || text[1] == '*'))
			result = blank_comment(&scan, &text);
		else if (!count_token(&scan, *text))
			result = map_fail(map, -EINVAL, "too large; a file is limited to %d values",
					  MAX_DOCUMENT_VALUES);
		else if (*text == '"' || *text == '\'')
			result = scan_string(&scan, &text);
		else
			result = scan_symbol(&scan, text++);
	}
	return result;
}

static int parse(struct tact_map *map, const char *text, struct json_object **root)
{
	struct json_tokener *tokener = json_tokener_new();

	if (!tokener)
		return map_fail(map, -ENOMEM, "out of memory");
	*root = json_tokener_parse_ex(tokener, text, -1);

	enum json_tokener_error error = json_tokener_get_error(tokener);
	const char *end = text + strnlen(text, json_tokener_get_parse_end(tokener));

	json_tokener_free(tokener);
	if (error == json_tokener_success && !*end)
		return 0;
	if (error == json_tokener_success)
		return map_fail(map, -EINVAL, "line %zu: text follows the end of the JSON",
				line_of(text, end));
	if (!text[strspn(text, " \t\r\n")])
		return map_fail(map, -EINVAL, "the file is empty");
	if (!*end)
		return map_fail(map, -EINVAL, "line %zu: unexpected end; the file is cut short",
				line_of(text, end));
	return map_fail(map, -EINVAL, "line %zu: not valid JSON: %s", line_of(text, end),
			json_tokener_error_desc(error));
}

int document_read(struct tact_map *map, const char *path, struct json_object **root)
{
	AUTO_FREE char *contents = NULL;
	size_t size;
	int result = file_read(path, (size_t)MAX_DOCUMENT_MIB << 20, &contents, &size);

	if (result == -EFBIG)
		return map_fail(map, result, "too large; the size limit is %d MiB",
				MAX_DOCUMENT_MIB);
	if (result < 0)
		return map_fail(map, result, "%s",
				result == -ENODEV ? "not a regular file" : strerror(-result));
	if (strlen(contents) != size)
		return map_fail(
			map, -EINVAL,
			"it has NUL bytes, as UTF-16 and binary files do; save it as UTF-8");

	char *text = contents + utf8_mark_size(contents);

	result = scan_text(map, text);
	return result < 0 ? result : parse(map, text, root);
}

/* ---- Bindings -------------------------------------------------------------------------------- */

#define UNKNOWN_KEY "unknown key \"%.200s\"; did you mean \"%s\"?"

static int check_keys(struct tact_map *map, struct json_object *object, const char *const *known,
		      size_t count)
{
	struct json_object_iter member;

	json_object_object_foreachC(object, member) {
		struct suggestion suggestion = { .word = member.key };

		for (size_t i = 0; i < count; i++)
			suggestion_offer(&suggestion, known[i]);
		if (suggestion.best && strcmp(member.key, suggestion.best) != 0)
			return map_fail(map, -EINVAL, UNKNOWN_KEY, member.key, suggestion.best);
	}
	return 0;
}

/* NaN for anything else, which then fails every range check. */
static double as_number(struct json_object *value)
{
	if (json_object_is_type(value, json_type_int) ||
	    json_object_is_type(value, json_type_double))
		return json_object_get_double(value);
	return NAN;
}

/* These two leave their result alone if the key is absent. */
static int get_whole(struct tact_map *map, struct json_object *object, const char *key,
		     uint32_t *whole)
{
	struct json_object *value;

	if (!json_object_object_get_ex(object, key, &value))
		return 0;

	double number = as_number(value);

	if (!(number >= 0) || number != floor(number))
		return map_fail(map, -EINVAL, "\"%s\" must be a whole number, without quotes", key);
	*whole = (uint32_t)MIN(number, UINT32_MAX);
	return 0;
}

static int get_bool(struct tact_map *map, struct json_object *object, const char *key, bool *on)
{
	struct json_object *value;

	if (!json_object_object_get_ex(object, key, &value))
		return 0;
	if (!json_object_is_type(value, json_type_boolean))
		return map_fail(map, -EINVAL, "\"%s\" must be true or false, without quotes", key);
	*on = json_object_get_boolean(value);
	return 0;
}

static int get_number(struct tact_map *map, struct json_object *value, enum option_id id,
		      double *number)
{
	const struct option_spec *spec = &option_table[id];
	char min[NUMBER_SIZE], max[NUMBER_SIZE];

	/* A near miss gets -ERANGE from the option's own check. */
	*number = as_number(value);
	if (*number >= floorf(spec->min) && *number <= ceilf(spec->max))
		return 0;
	number_format(spec->min, min);
	number_format(spec->max, max);
	return map_fail(map, -EINVAL, "\"%s\" must be a number from %s to %s", spec->key, min, max);
}

/* Reads an option that is in the object. NaN stands for null, which unsets a number. */
static int get_option(struct tact_map *map, struct json_object *object, enum option_id id,
		      double *number)
{
	const char *key = option_table[id].key;
	struct json_object *value = json_object_object_get(object, key);
	uint32_t whole = 0;
	bool on = false;
	int result = 0;

	*number = NAN;
	if (option_table[id].type == OPTION_WHOLE) {
		result = get_whole(map, object, key, &whole);
		*number = whole;
	} else if (option_table[id].type == OPTION_SWITCH) {
		result = get_bool(map, object, key, &on);
		*number = on;
	} else if (option_table[id].type == OPTION_CHOICE) {
		*number = json_object_is_type(value, json_type_string) ?
				  option_find_word(id, json_object_get_string(value)) :
				  -(value != NULL);
	} else if (value) {
		result = get_number(map, value, id, number);
	}
	return result;
}

static int load_mode(struct tact_map *map, const char *name, enum option_id id,
		     struct json_object *value, struct action_options *options, bool is_change)
{
	if (!value)
		return 0;
	if (!json_object_is_type(value, json_type_string))
		return map_fail(map, -EINVAL, "action \"%s\": %s must be the name of one action",
				name, option_table[id].key);

	int slot = map_find_mode(map, name, id, json_object_get_string(value));

	if (slot >= 0)
		option_set(options, id, (float)slot);
	else if (!is_change)
		return -EINVAL;
	return slot < 0 ? map_warn(map, "a saved option is left out: %s", map->error) : 0;
}

static int load_option(struct tact_map *map, const char *name, struct json_object *object,
		       const char *key, struct action_options *options, bool is_change)
{
	enum option_id id = option_find(key);
	double value;

	if (id == OPTION_COUNT)
		return map_fail(map, -EINVAL, "action \"%s\": " UNKNOWN_KEY, name, key,
				option_nearest_key(key, "bindings"));
	if (option_table[id].type == OPTION_ACTION)
		return load_mode(map, name, id, json_object_object_get(object, key), options,
				 is_change);
	if (get_option(map, object, id, &value) < 0)
		return map_fail(map, -EINVAL, "action \"%s\": %s", name, map->error);
	if (isnan(value))
		option_clear(options, id);
	else if (map_check_option(map, name, id, value) < 0)
		return -ERANGE;
	else
		option_set(options, id, (float)value);
	return 0;
}

static int load_options(struct tact_map *map, const char *name, struct json_object *object,
			struct action_options *options, bool is_change)
{
	struct json_object_iter member;
	int result = 0;

	json_object_object_foreachC(object, member)
		if (result == 0 && strcmp(member.key, "bindings") != 0 &&
		    (is_change || strcmp(member.key, "script") != 0))
			result = load_option(map, name, object, member.key, options, is_change);
	return result;
}

static int load_bindings(struct tact_map *map, const char *name, struct json_object *value)
{
	CLEANUP(binding_list_finish) struct binding_list list = { 0 };
	bool is_list = json_object_is_type(value, json_type_array);

	for (size_t i = 0; i < (is_list ? json_object_array_length(value) : 1); i++) {
		struct json_object *item = is_list ? json_object_array_get_idx(value, i) : value;

		if (!json_object_is_type(item, json_type_string))
			return map_fail(
				map, -EINVAL,
				"action \"%s\": a binding is a string such as \"KEY_A\", not %.40s",
				name, json_object_to_json_string(item));

		int result = map_parse_list(map, name, json_object_get_string(item), &list);

		if (result < 0)
			return result;
	}
	return map_put(map, name, list.items, list.count);
}

/* Gives an action one more option, or only a warning if that does not go with what it has. */
static int add_if_it_fits(struct tact_map *map, const char *name, enum option_id id, float value)
{
	struct action_options *options = &map->actions[tact_map_slot(map, name)].options,
			      draft = *options;

	option_set(&draft, id, value);
	if (map_check_together(map, name, &draft, tact_map_relative(map, name)) == 0) {
		*options = draft;
		return 0;
	}

	int result =
		map_warn(map, "%s is left out, as the saved changes and the defaults clash: %s",
			 option_table[id].key, map->error);

	if (result == 0)
		map->error[0] = '\0';
	return result;
}

static int add_all_that_fit(struct tact_map *map, const char *name,
			    const struct action_options *options)
{
	int result = 0;

	for (enum option_id id = 0; result == 0 && id < OPTION_COUNT; id++)
		if (option_is_set(options, id))
			result = add_if_it_fits(map, name, id, options->values[id]);
	return result;
}

int load_action(struct tact_map *map, const char *name, struct json_object *value, bool is_change)
{
	struct action_options *options = &map->actions[tact_map_slot(map, name)].options;
	struct action_options inherited = *options, given = { 0 };
	struct json_object *bindings = value;
	bool is_object = json_object_is_type(value, json_type_object);
	bool has_bindings = !is_object || json_object_object_get_ex(value, "bindings", &bindings);

	*options = (struct action_options){ 0 };

	/* What the file gives must go together, in whatever order it is written. */
	int result = has_bindings ? load_bindings(map, name, bindings) : 0;

	if (result == 0 && is_object)
		result = load_options(map, name, value, &given, is_change);
	if (result == 0)
		result = map_check_together(map, name, &given,
					    has_bindings && tact_map_relative(map, name));

	/* The file may clash with defaults that have changed since it was saved, and then it wins. */
	for (enum option_id id = 0; is_object && id < OPTION_COUNT; id++)
		if (json_object_object_get_ex(value, option_table[id].key, NULL))
			option_clear(&inherited, id);
	if (result == 0)
		result = add_all_that_fit(map, name, &given);
	return result == 0 ? add_all_that_fit(map, name, &inherited) : result;
}

static int load_setting(struct tact_map *map, struct json_object *root, enum map_setting id)
{
	const struct map_setting_spec *spec = &map_setting_table[id];
	uint32_t value = map->settings.values[id];
	bool on = value;

	if (spec->max == 1)
		return get_bool(map, root, spec->key, &on) < 0 ? -EINVAL :
								 map_set_setting(map, id, on);
	return get_whole(map, root, spec->key, &value) < 0 ? -EINVAL :
							     map_set_setting(map, id, value);
}

int load_header(struct tact_map *map, struct json_object *root, const char *section,
		struct json_object **actions)
{
	const char *keys[MAP_SETTING_COUNT + 2] = { "version", section };
	uint32_t version = 1;
	int result = 0;

	for (enum map_setting id = 0; id < MAP_SETTING_COUNT; id++)
		keys[id + 2] = map_setting_table[id].key;
	if (!json_object_is_type(root, json_type_object))
		return map_fail(map, -EINVAL, "expected {\"version\": %d, \"%s\": {...}}",
				FILE_VERSION, section);
	if (get_whole(map, root, "version", &version) < 0)
		return -EINVAL;
	if (version > FILE_VERSION)
		return map_fail(
			map, -EPROTONOSUPPORT,
			"version %u is newer than this tact, which reads version %d; upgrade tact",
			version, FILE_VERSION);
	if (version == 0)
		return map_fail(map, -EINVAL, "there is no version 0; the first is 1");
	if (check_keys(map, root, keys, LENGTH(keys)) < 0)
		return -EINVAL;
	*actions = json_object_object_get(root, section);
	if (!json_object_is_type(*actions, json_type_object))
		return map_fail(map, -EINVAL,
				"it needs an object \"%s\", such as {\"Jump\": [\"KEY_SPACE\"]}",
				section);
	for (enum map_setting id = 0; result == 0 && id < MAP_SETTING_COUNT; id++)
		result = load_setting(map, root, id);
	return result;
}

int load_whole(struct tact_map *map, const char *path,
	       int (*read_file)(struct tact_map *draft, const char *path))
{
	struct tact_map *draft = tact_map_copy(map);

	if (!draft)
		return map_fail(map, -ENOMEM, "%s: out of memory", path);

	int result = read_file(draft, path);

	if (result == 0)
		result = map_check_modes(draft);
	if (result < 0)
		map_fail(draft, result, "%.200s: %s", path, draft->error);
	return map_commit(map, draft, result);
}

static int load_script(struct tact_map *map, const char *name, struct json_object *action)
{
	struct json_object *text = json_object_object_get(action, "script");
	char **script = &map->actions[tact_map_slot(map, name)].script;

	if (text && !json_object_is_type(text, json_type_string))
		return map_fail(map, -EINVAL, "action \"%s\": a script is one string", name);
	free(*script);
	*script = text ? strdup(json_object_get_string(text)) : NULL;
	return text && !*script ? map_fail(map, -ENOMEM, "out of memory") : 0;
}

static int define_action(struct tact_map *map, const char *name, struct json_object *value)
{
	int result = tact_map_set_options(map, name, NULL);

	if (result == 0)
		result = load_action(map, name, value, false);
	if (result == 0)
		result = load_script(map, name, value);
	if (result < 0)
		return result;
	if (json_object_is_type(value, json_type_object) &&
	    !json_object_object_get_ex(value, "bindings", NULL))
		return map_fail(map, -EINVAL, "action \"%s\": it needs a \"bindings\" list", name);
	return 0;
}

static int read_bindings(struct tact_map *map, const char *path)
{
	CLEANUP(document_put) struct json_object *root = NULL;
	struct json_object *actions = NULL;
	struct json_object_iter action;
	int result = document_read(map, path, &root);

	if (result == 0)
		result = load_header(map, root, "actions", &actions);
	if (result < 0)
		return result;

	/* All names come first, since a mode may be defined after the action that needs it. */
	json_object_object_foreachC(actions, action)
		if ((result = map_put(map, action.key, NULL, 0)) < 0)
			return result;
	json_object_object_foreachC(actions, action)
		if ((result = define_action(map, action.key, action.val)) < 0)
			return result;
	return 0;
}

int tact_map_load(struct tact_map *map, const char *path)
{
	if (!path)
		return map_fail(map, -EINVAL, "the path of the bindings file is NULL");
	return load_whole(map, path, read_bindings);
}
