/* The calls that change one action. Each builds the new list aside, so a failure changes nothing. */
#include <errno.h>
#include <stdio.h>

#include "libclient/map/map.h"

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

/* No control starts with a digit, so the comma in "REL_X*0,5" stays for the scale to report. */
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

static int not_defined(struct tact_map *map, const char *action)
{
	return map_fail(map, -ENOENT, "the action \"%s\" is not defined", action ? action : "");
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
	AUTO_FREE struct binding *bindings = calloc(count + 1, sizeof(*bindings));

	if (!bindings)
		return map_fail(map, -ENOMEM, "out of memory");
	if (old)
		memcpy(bindings, old->bindings, count * sizeof(*bindings));
	if (!text)
		array_remove(bindings, &count, index, sizeof(*bindings));
	else if (parse(map, action, text, &bindings[index]) < 0)
		return -EINVAL;
	else if (index == count)
		count++;
	return map_put(map, action, bindings, count);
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
		return not_defined(map, action);
	if (index > old->binding_count || (index == old->binding_count && !binding))
		return map_fail(map, -ERANGE, "action \"%s\": there is no binding %zu; it has %zu",
				action, index, old->binding_count);
	return put_one(map, action, index, binding);
}

int tact_map_clear_bindings(struct tact_map *map, const char *action)
{
	return map_find(map, action) ? map_put(map, action, NULL, 0) : not_defined(map, action);
}

int tact_map_set_options(struct tact_map *map, const char *action,
			 const struct tact_action_options *options)
{
	struct tact_action_options wanted = options ? *options : (struct tact_action_options){ 0 };
	int number = tact_map_slot(map, action);

	if (number < 0)
		return not_defined(map, action);
	if (wanted.flags & ~(uint32_t)(TACT_ACTION_AXIAL | TACT_ACTION_DEAD_ZONE) ||
	    wanted.reserved[0] || wanted.reserved[1] || wanted.reserved[2])
		return map_fail(
			map, -EINVAL,
			"action \"%s\": unknown flags or reserved fields; zero the options first",
			action);
	if (wanted.hold_ms > MAX_ACTION_MS || wanted.tap_window_ms > MAX_ACTION_MS)
		return map_fail(map, -ERANGE, "action \"%s\": %s is limited to %d", action,
				wanted.hold_ms > MAX_ACTION_MS ? "hold_ms" : "tap_window_ms",
				MAX_ACTION_MS);
	if (wanted.taps > TACT_MAX_TAPS)
		return map_fail(map, -ERANGE, "action \"%s\": taps is limited to %d", action,
				TACT_MAX_TAPS);
	if (!(wanted.dead_zone >= 0 && wanted.dead_zone <= MAX_DEAD_ZONE))
		return map_fail(map, -ERANGE, "action \"%s\": dead_zone must be from 0 to 0.95",
				action);
	map->actions[number].options = wanted;
	return 0;
}

struct tact_action_options tact_map_options(const struct tact_map *map, const char *action)
{
	const struct map_action *found = map_find(map, action);

	return found ? found->options : (struct tact_action_options){ 0 };
}

void tact_map_set_stretch(struct tact_map *map, bool stretch)
{
	map->stretch = stretch;
}

bool tact_map_stretch(const struct tact_map *map)
{
	return map->stretch;
}
