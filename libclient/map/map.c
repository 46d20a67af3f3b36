/*
 * A map's storage and lifetime, the questions that it answers, and the calls that change its
 * bindings.
 */
#include "libclient/map/map.h"

#include <errno.h>
#include <stdio.h>

#include "common/utf8.h"

static const struct binding left_button = { { 1, { BTN_LEFT } }, 1 };

int map_fail(struct tact_map *map, int code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	utf8_format(map->error, sizeof(map->error), format, arguments);
	va_end(arguments);
	return code;
}

int map_fail_undefined(struct tact_map *map, const char *action)
{
	return map_fail(map, -ENOENT, "the action \"%s\" is not defined", action ? action : "");
}

int map_warn(struct tact_map *map, const char *format, ...)
{
	char message[MESSAGE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	utf8_format(message, sizeof(message), format, arguments);
	va_end(arguments);
	if (names_find(&map->warnings, message) < 0 && names_add(&map->warnings, message) < 0)
		return map_fail(map, -ENOMEM, "out of memory");
	return 0;
}

/* FNV-1a over the slots' names with their terminators. Peers compare it, so it never changes. */
void map_update_fingerprint(struct tact_map *map)
{
	uint32_t hash = 0x811c9dc5;

	for (size_t slot = 0; slot < map_slot_count(map); slot++) {
		const char *name = map->names.list[slot];

		do
			hash = (hash ^ (unsigned char)*name) * 0x01000193;
		while (*name++);
		map->fingerprint = map->earlier_fingerprints[slot] = hash ? hash : 1;
	}
	map_note_change(map);
}

static int add_action(struct tact_map *map, const char *name)
{
	size_t count = map->names.count, place = count;
	struct map_action *actions =
		array_grow(map->actions, count, &map->action_capacity, sizeof(*actions));

	if (actions)
		map->actions = actions;
	if (!actions || names_add(&map->names, name) < 0)
		return -ENOMEM;
	actions[count] = (struct map_action){ 0 };
	for (; place && strcmp(map->names.list[map->by_name[place - 1]], name) > 0; place--)
		map->by_name[place] = map->by_name[place - 1];
	map->by_name[place] = (uint16_t)count;
	if (count < map_slot_limit(map))
		map_update_fingerprint(map);
	return (int)count;
}

int map_check_together(struct tact_map *map, const char *action,
		       const struct action_options *options, bool relative)
{
	enum option_id pair[2];

	if (options_find_clash(options, pair))
		return map_fail(map, -EINVAL,
				"action \"%s\": %s cannot go with %s; use two actions", action,
				option_table[pair[0]].key, option_table[pair[1]].key);
	for (enum option_id id = 0; relative && id < OPTION_COUNT; id++)
		if (option_is_set(options, id) && option_table[id].needs_presses)
			return map_fail(
				map, -EINVAL,
				"action \"%s\": %s needs presses, and an action that sums deltas or rates has none",
				action, option_table[id].key);
	if (!(option_value(options, OPTION_DEAD_ZONE) + option_value(options, OPTION_OUTER_ZONE) >=
	      1))
		return 0;
	return map_fail(map, -ERANGE,
			"action \"%s\": dead_zone and outer_zone must add up to less than 1",
			action);
}

int map_find_user_of_mode(const struct tact_map *map, int slot)
{
	for (size_t i = 0; i < map->names.count; i++)
		for (enum option_id id = OPTION_WHEN; id <= OPTION_UNLESS; id++)
			if (option_is_set(&map->actions[i].options, id) &&
			    (int)map->actions[i].options.values[id] == slot)
				return (int)i;
	return -1;
}

static int check_is_no_mode(struct tact_map *map, const struct map_action *action)
{
	int slot = (int)(action - map->actions), user = map_find_user_of_mode(map, slot);

	if (user < 0)
		return 0;
	return map_fail(map, -EINVAL,
			"action \"%s\": it is a mode of \"%s\", so it cannot sum deltas",
			map->names.list[slot], map->names.list[user]);
}

static int check_put(struct tact_map *map, const char *name, const struct binding *bindings,
		     size_t count)
{
	const struct map_action *old = map_find(map, name);

	if (!name || !*name)
		return map_fail(map, -EINVAL, "an action needs a name");
	if (strlen(name) > TACT_MAX_NAME)
		return map_fail(map, -ENAMETOOLONG,
				"action \"%.40s...\": a name is limited to %d bytes", name,
				TACT_MAX_NAME);
	if (!utf8_is_printable(name, TACT_MAX_NAME + 1))
		return map_fail(map, -EINVAL,
				"action \"%s\": a name must be UTF-8 with no control characters",
				name);
	if (!old && map->names.count == TACT_MAX_ACTIONS)
		return map_fail(map, -E2BIG, "action \"%s\": a map is limited to %d actions", name,
				TACT_MAX_ACTIONS);
	if (map->binding_count - (old ? old->binding_count : 0) + count > TACT_MAX_BINDINGS)
		return map_fail(map, -E2BIG, "action \"%s\": a map is limited to %d bindings", name,
				TACT_MAX_BINDINGS);
	for (size_t i = 1; i < count; i++) {
		char first[TACT_BINDING_SIZE], other[TACT_BINDING_SIZE];

		if (binding_is_relative(&bindings[i]) == binding_is_relative(bindings))
			continue;
		binding_format(bindings, first);
		binding_format(&bindings[i], other);
		return map_fail(
			map, -EINVAL,
			"action \"%s\": cannot mix relative and absolute controls (%s and %s); "
			"use two actions, or WHEEL_UP and WHEEL_DOWN beside keys, "
			"or give the held one a rate, as in KEY_D*90/s",
			name, first, other);
	}
	if (old && count && binding_is_relative(bindings) && check_is_no_mode(map, old) < 0)
		return -EINVAL;
	return old && count ?
		       map_check_together(map, name, &old->options, binding_is_relative(bindings)) :
		       0;
}

static void fill_action(struct tact_map *map, struct map_action *action,
			const struct binding *bindings, size_t count)
{
	map->binding_count += count - action->binding_count;
	action->binding_count = count;
	for (size_t i = 0; i < count; i++) {
		action->bindings[i] = bindings[i];
		binding_format(&bindings[i], action->texts[i]);
	}
}

static void free_action(struct map_action *action)
{
	free(action->bindings);
	free(action->texts);
	free(action->script);
}

int map_put(struct tact_map *map, const char *name, const struct binding *bindings, size_t count)
{
	int result = check_put(map, name, bindings, count);

	if (result < 0)
		return result;

	struct map_action fresh = {
		.bindings = calloc(MAX(count, 1), sizeof(*fresh.bindings)),
		.texts = calloc(MAX(count, 1), sizeof(*fresh.texts)),
	};
	int number = fresh.bindings && fresh.texts ? names_find(&map->names, name) : -ENOMEM;

	if (number == -ENOENT)
		number = add_action(map, name);
	if (number < 0) {
		free_action(&fresh);
		return map_fail(map, -ENOMEM, "out of memory");
	}

	struct map_action *action = &map->actions[number];

	SWAP(fresh.script, action->script);
	fresh.options = action->options;
	fresh.binding_count = action->binding_count;
	fill_action(map, &fresh, bindings, count);
	free_action(action);
	*action = fresh;
	map_note_change(map);
	return 0;
}

/* A map that does not even have its first action yet. */
static struct tact_map *allocate(void)
{
	struct tact_map *map = calloc(1, sizeof(*map));

	if (map && (map->link = calloc(1, sizeof(*map->link)))) {
		map->link->references = 1;
		return map;
	}
	free(map);
	return NULL;
}

void map_link_unref(struct map_link *link)
{
	if (link && !--link->references)
		free(link);
}

struct tact_map *tact_map_create(void)
{
	struct tact_map *map = allocate();

	if (map && map_put(map, TACT_UI_CLICK, &left_button, 1) == 0)
		return map;
	tact_map_destroy(map);
	return NULL;
}

struct tact_map *tact_map_copy(const struct tact_map *map)
{
	struct tact_map *copy = map ? allocate() : NULL;

	if (!copy)
		return NULL;
	copy->settings = map->settings;
	for (size_t i = 0; i < map->names.count; i++) {
		const struct map_action *action = &map->actions[i];

		if (map_put(copy, map->names.list[i], action->bindings, action->binding_count) <
			    0 ||
		    (action->script && !(copy->actions[i].script = strdup(action->script)))) {
			tact_map_destroy(copy);
			return NULL;
		}
		copy->actions[i].options = action->options;
	}
	return copy;
}

void tact_map_destroy(struct tact_map *map)
{
	if (!map)
		return;
	for (size_t i = 0; i < map->names.count; i++)
		free_action(&map->actions[i]);
	free(map->actions);
	names_finish(&map->names);
	names_finish(&map->warnings);
	map->link->is_ahead = false;
	map_link_unref(map->link);
	free(map);
}

void tact_map_reset(struct tact_map *map)
{
	for (size_t i = 1; i < map->names.count; i++)
		free_action(&map->actions[i]);
	names_truncate(&map->names, 1);
	names_finish(&map->warnings);
	fill_action(map, map->actions, &left_button, 1);
	map->actions->options = (struct action_options){ 0 };
	free(map->actions->script);
	map->actions->script = NULL;
	map->by_name[0] = 0;
	map->binding_count = 1;
	map->settings = (struct map_settings){ 0 };
	map_update_fingerprint(map);
}

int map_commit(struct tact_map *map, struct tact_map *draft, int result)
{
	if (result < 0) {
		memcpy(map->error, draft->error, sizeof(map->error));
	} else {
		struct tact_map old = *map;

		*map = *draft;
		*draft = old;
		SWAP(map->link, draft->link);
		map_note_change(map);
	}
	tact_map_destroy(draft);
	return result;
}

const struct map_action *map_find(const struct tact_map *map, const char *name)
{
	int number = tact_map_slot(map, name);

	return number < 0 ? NULL : &map->actions[number];
}

int tact_map_slot(const struct tact_map *map, const char *action)
{
	return map ? names_find(&map->names, action) : -ENOENT;
}

bool tact_map_relative(const struct tact_map *map, const char *action)
{
	int slot = tact_map_slot(map, action);

	return slot >= 0 && map_action_is_relative(&map->actions[slot]);
}

const char *tact_map_error(const struct tact_map *map)
{
	return map->error;
}

const char *tact_map_warning(const struct tact_map *map, size_t index)
{
	return index < map->warnings.count ? map->warnings.list[index] : NULL;
}

uint32_t tact_map_fingerprint(const struct tact_map *map)
{
	return map->fingerprint;
}

const char *tact_map_action(const struct tact_map *map, size_t index)
{
	return index < map->names.count ? map->names.list[map->by_name[index]] : NULL;
}

const char *tact_map_binding(const struct tact_map *map, const char *action, size_t index)
{
	const struct map_action *found = map_find(map, action);

	return found && index < found->binding_count ? found->texts[index] : NULL;
}

/* ---- Changing one action --------------------------------------------------------------------- */

/* Each call here builds the new list of bindings aside, so that a failure changes nothing. */

static int append(struct tact_map *map, struct binding_list *list, const struct binding *binding)
{
	struct binding *items =
		array_grow(list->items, list->count, &list->capacity, sizeof(*items));

	if (!items)
		return map_fail(map, -ENOMEM, "out of memory");
	list->items = items;
	items[list->count++] = *binding;
	return 0;
}

static int parse(struct tact_map *map, const char *name, const char *text, struct binding *binding)
{
	char cause[MESSAGE_SIZE];

	if (binding_parse(binding, text, cause, sizeof(cause)) < 0)
		return map_fail(map, -EINVAL, "action \"%.200s\": %s", name ? name : "", cause);
	return 0;
}

/* No control starts with a digit, so the comma in "REL_X*0,5" is left to fail as a bad scale. */
static size_t binding_length(const char *text)
{
	size_t length = strcspn(text, ",");

	if (text[length] && text[length + 1] >= '0' && text[length + 1] <= '9')
		length += 1 + strcspn(text + length + 1, ",");
	return length;
}

int map_parse_list(struct tact_map *map, const char *name, const char *text,
		   struct binding_list *list)
{
	/* map_put() names the limit; stopping there bounds the memory. */
	while (text && list->count <= TACT_MAX_BINDINGS) {
		char piece[MAX_BINDING_TEXT + 2];
		struct binding binding;

		text += strspn(text, ", \t\r\n");
		if (!*text)
			break;

		size_t length = binding_length(text);

		snprintf(piece, sizeof(piece), "%.*s", (int)MIN(length, sizeof(piece)), text);
		if (parse(map, name, piece, &binding) < 0)
			return -EINVAL;
		if (append(map, list, &binding) < 0)
			return -ENOMEM;
		text += length;
	}
	return 0;
}

int tact_map_define(struct tact_map *map, const char *action, const char *bindings)
{
	CLEANUP(binding_list_finish) struct binding_list list = { 0 };
	int result = map_parse_list(map, action, bindings, &list);

	return result < 0 ? result : map_put(map, action, list.items, list.count);
}

/* Puts text, or nothing if it is NULL, in place of a binding or just past the last. */
static int put_one(struct tact_map *map, const char *action, size_t index, const char *text)
{
	const struct map_action *old = map_find(map, action);
	size_t count = old ? old->binding_count : 0;
	struct binding *bindings = calloc(count + 1, sizeof(*bindings));

	if (!bindings)
		return map_fail(map, -ENOMEM, "out of memory");
	if (old)
		memcpy(bindings, old->bindings, count * sizeof(*bindings));

	int result = text ? parse(map, action, text, &bindings[index]) : 0;

	if (!text)
		array_remove(bindings, &count, index, sizeof(*bindings));
	else if (index == count)
		count++;
	if (result == 0)
		result = map_put(map, action, bindings, count);
	free(bindings);
	return result;
}

int tact_map_add_binding(struct tact_map *map, const char *action, const char *binding)
{
	const struct map_action *old = map_find(map, action);

	return put_one(map, action, old ? old->binding_count : 0, binding ? binding : "");
}

int tact_map_set_binding(struct tact_map *map, const char *action, size_t index,
			 const char *binding)
{
	const struct map_action *old = map_find(map, action);

	if (!old)
		return map_fail_undefined(map, action);
	if (index > old->binding_count || (index == old->binding_count && !binding))
		return map_fail(map, -ERANGE, "action \"%s\": there is no binding %zu; it has %zu",
				action, index, old->binding_count);
	return put_one(map, action, index, binding);
}

int tact_map_clear_bindings(struct tact_map *map, const char *action)
{
	return map_find(map, action) ? map_put(map, action, NULL, 0) :
				       map_fail_undefined(map, action);
}
