/* The part of the status that compares the settings with the devices and clients there are now. */
#pragma once

#include <json.h>

#include "daemon/server/server.h"

/* Adds members to the status's "problems" and "notes". */
void status_add_findings(const struct server *server, json_object *problems, json_object *notes);

/* Adds each section whose device should be plugged in, and whether it is. */
void status_list_required(const struct server *server, json_object *list);
