#pragma once

#include <json.h>

#include "daemon/server/server.h"

/* Adds the counts of each device's switches, the meters, and the devices that should be there. */
void status_add_switches(json_object *status, const struct server *server);
