/* What the settings and the devices that are there now, taken together, give reason to doubt. */
#pragma once

#include <json.h>

#include "daemon/server/server.h"

/* Adds members to the status's "problems" and "notes". */
void doubts_describe(const struct server *server, json_object *problems, json_object *notes);

/* Adds each section whose device should be plugged in, and whether it is. */
void doubts_list_required(const struct server *server, json_object *list);
