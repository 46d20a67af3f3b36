/* Bindings files. docs/formats/bindings.md describes them. */
#include "libclient/map/load.h"

#include <errno.h>
#include <math.h>

#include "common/suggest.h"

static int check_keys(struct tact_map *map, struct json_object *object, const char *const *known,
		      size_t count)
{
	struct json_object_iter member;

	json_object_object_foreachC(object, member) {
		struct suggestion suggestion = { .word = member.key };

		for (size_t i = 0; i < count; i++)
			suggestion_offer(&suggestion, known[i]);
		if (strcmp(member.key, suggestion.best) != 0)
			return map_fail(map, -EINVAL,
					"unknown key \"%.200s\"; did you mean \"%s\"?", member.key,
					suggestion.best);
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

/* These three leave their result alone if the key is absent. */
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

static int get_dead_zone(struct tact_map *map, struct json_object *object,
			 struct tact_action_options *options)
{
	struct json_object *value;

	if (!json_object_object_get_ex(object, "dead_zone", &value))
		return 0;

	double number = value ? as_number(value) : 0;

	if (!(number >= 0 && number <= 1))
		return map_fail(map, -EINVAL, "\"dead_zone\" must be a number from 0 to 0.95");
	options->dead_zone = (float)number;
	options->flags &= ~(uint32_t)TACT_ACTION_DEAD_ZONE;
	options->flags |= value ? TACT_ACTION_DEAD_ZONE : 0;
	return 0;
}

static int load_options(struct tact_map *map, const char *name, struct json_object *object)
{
	static const char *const keys[] = { "bindings",	     "hold_ms",	  "taps",
					    "tap_window_ms", "dead_zone", "axial" };
	struct tact_action_options options = tact_map_options(map, name);
	bool axial = options.flags & TACT_ACTION_AXIAL;

	if (check_keys(map, object, keys, LENGTH(keys)) < 0 ||
	    get_whole(map, object, "hold_ms", &options.hold_ms) < 0 ||
	    get_whole(map, object, "taps", &options.taps) < 0 ||
	    get_whole(map, object, "tap_window_ms", &options.tap_window_ms) < 0 ||
	    get_dead_zone(map, object, &options) < 0 || get_bool(map, object, "axial", &axial) < 0)
		return map_fail(map, -EINVAL, "action \"%s\": %s", name, map->error);
	options.flags &= ~(uint32_t)TACT_ACTION_AXIAL;
	options.flags |= axial ? TACT_ACTION_AXIAL : 0;
	return tact_map_set_options(map, name, &options);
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

int load_action(struct tact_map *map, const char *name, struct json_object *value)
{
	struct json_object *bindings;

	if (!json_object_is_type(value, json_type_object))
		return load_bindings(map, name, value);

	int result = json_object_object_get_ex(value, "bindings", &bindings) ?
			     load_bindings(map, name, bindings) :
			     0;

	return result < 0 ? result : load_options(map, name, value);
}

int load_header(struct tact_map *map, struct json_object *root, const char *section,
		struct json_object **actions)
{
	const char *const keys[] = { "version", "stretch", section };
	uint32_t version = 1;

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
	return get_bool(map, root, "stretch", &map->stretch);
}

int load_whole(struct tact_map *map, const char *path,
	       int (*read_file)(struct tact_map *draft, const char *path))
{
	struct tact_map *draft = tact_map_copy(map);

	if (!draft)
		return map_fail(map, -ENOMEM, "%s: out of memory", path);

	int result = read_file(draft, path);

	if (result < 0)
		map_fail(draft, result, "%.200s: %s", path, draft->error);
	return map_commit(map, draft, result);
}

static int define_action(struct tact_map *map, const char *name, struct json_object *value)
{
	int result = map_put(map, name, NULL, 0);

	if (result == 0)
		result = tact_map_set_options(map, name, NULL);
	if (result == 0)
		result = load_action(map, name, value);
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
