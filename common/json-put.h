/*
 * Shorthand for filling in JSON. json-c aborts on the NULL that it gives when memory runs out;
 * these take it as a parent, and leave out what would have gone there.
 */
#pragma once

#include <json.h>
#include <stdbool.h>

/* Takes the value over and returns it, or frees it and returns NULL. NULL itself becomes null. */
static inline json_object *json_put_value(json_object *object, const char *key, json_object *value)
{
	if (object && json_object_object_add(object, key, value) == 0)
		return value;
	json_object_put(value);
	return NULL;
}

/* The same for the end of a list, which gets no nulls. */
static inline json_object *json_append(json_object *list, json_object *value)
{
	if (list && value && json_object_array_add(list, value) == 0)
		return value;
	json_object_put(value);
	return NULL;
}

static inline void json_put_text(json_object *object, const char *key, const char *text)
{
	json_put_value(object, key, text ? json_object_new_string(text) : NULL);
}

static inline void json_put_whole(json_object *object, const char *key, int64_t number)
{
	json_put_value(object, key, json_object_new_int64(number));
}

static inline void json_put_switch(json_object *object, const char *key, bool value)
{
	json_put_value(object, key, json_object_new_boolean(value));
}
