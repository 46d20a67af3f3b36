/* JSON files as people write them: with a byte-order mark, comments and trailing commas. */
#pragma once

#include <json.h>

#include "libclient/map/map.h"

#define MAX_DOCUMENT_MIB 4
#define MAX_DOCUMENT_DEPTH 16
#define MAX_DOCUMENT_VALUES 50000

/* The map only takes the error, which does not name the file. Bad contents are -EINVAL. */
int document_read(struct tact_map *map, const char *path, struct json_object **root);

static inline void document_put(struct json_object **object)
{
	json_object_put(*object);
}
