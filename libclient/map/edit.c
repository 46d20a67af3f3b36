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
