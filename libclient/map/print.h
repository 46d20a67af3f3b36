/* Maps as text, one action a line, in the syntax that load.c reads. */
#pragma once

#include <stdio.h>

#include "libclient/map/map.h"

/* A whole bindings file in canonical form, in slot order. */
void map_print(FILE *out, const struct tact_map *map);

/* Starts the line of an action: the separator from the one before, its name and a colon. */
void map_print_name(FILE *out, const char *name, bool first);

/* What differs from base, or all of the action if base is NULL. */
void map_print_action(FILE *out, const struct map_action *action, const struct map_action *base);

bool map_action_equal(const struct map_action *a, const struct map_action *b);

/* The oldest version of the file format that can say all of this map. */
int map_file_version(const struct tact_map *map);
