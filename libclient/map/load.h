/* What bindings files and saved changes have in common. */
#pragma once

#include "libclient/map/document.h"

#define FILE_VERSION 2

/*
 * Checks the version and the top-level keys, applies the settings, and gives the object under
 * "section". A newer version is -EPROTONOSUPPORT.
 */
int load_header(struct tact_map *map, struct json_object *root, const char *section,
		struct json_object **actions);

/*
 * Lays a string, a list or an object over the action. What it does not mention stays, except for
 * an option that clashes with it, which is dropped with a warning.
 */
int load_action(struct tact_map *map, const char *name, struct json_object *value);

/* Runs read_file() on a copy of the map, and keeps the result only if all of it worked. */
int load_whole(struct tact_map *map, const char *path,
	       int (*read_file)(struct tact_map *draft, const char *path));
