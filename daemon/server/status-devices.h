/* What the daemon's status says of the devices. */
#pragma once

#include <json.h>

#include "daemon/server/server.h"

/* Adds "devices", "console", "layout", "problems", "notes", "lock" and "players_file". */
void status_add_devices(json_object *status, const struct server *server);
