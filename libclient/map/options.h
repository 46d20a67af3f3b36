/* An action's options, by the table in protocol/option.c. */
#pragma once

#include "libclient/map/map.h"

/* Sets the map's error, which names the key and its range, unless the option takes this value. */
int map_check_option(struct tact_map *map, const char *action, enum option_id id, double value);

/* The key that is most like a misspelt one. "also" is another candidate, or NULL. */
const char *option_nearest_key(const char *key, const char *also);
