/* Shorthand for filling in JSON objects. */
#pragma once

#include <json.h>
#include <stdbool.h>

/* NULL becomes null. */
static inline void json_put_text(json_object *object, const char *key, const char *text)
{
	json_object_object_add(object, key, text ? json_object_new_string(text) : NULL);
}

static inline void json_put_whole(json_object *object, const char *key, int64_t number)
{
	json_object_object_add(object, key, json_object_new_int64(number));
}

static inline void json_put_switch(json_object *object, const char *key, bool value)
{
	json_object_object_add(object, key, json_object_new_boolean(value));
}
