/* What bindings files and a player's saved changes have in common. */
#pragma once

#include <json.h>
#include <stdio.h>

#include "libclient/map/map.h"

#define MAX_DOCUMENT_MIB 4
#define MAX_DOCUMENT_DEPTH 16
#define MAX_DOCUMENT_VALUES 50000

/*
 * Reads JSON as people write it: with a byte-order mark, comments and trailing commas. The map only
 * takes the error, which does not name the file. Bad contents are -EINVAL.
 */
int document_read(struct tact_map *map, const char *path, struct json_object **root);

static inline void document_put(struct json_object **object)
{
	json_object_put(*object);
}

#define FILE_VERSION 3

/*
 * Checks the version and the top-level keys, applies the settings, and gives the object under
 * "section". A newer version is -EPROTONOSUPPORT.
 */
int load_header(struct tact_map *map, struct json_object *root, const char *section,
		struct json_object **actions);

/*
 * Lays a string, a list or an object over the action. What it does not mention stays, except for
 * an option that clashes with it, which is dropped with a warning. So is a saved change's mode that
 * the map lacks.
 */
int load_action(struct tact_map *map, const char *name, struct json_object *value, bool is_change);

/* Runs read_file() on a copy of the map, and keeps the result only if all of it worked. */
int load_whole(struct tact_map *map, const char *path,
	       int (*read_file)(struct tact_map *draft, const char *path));

/* A whole bindings file in canonical form, in slot order. */
void map_print(FILE *out, const struct tact_map *map);
