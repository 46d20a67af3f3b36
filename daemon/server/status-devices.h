/* The devices' part of the daemon's status. */
#pragma once

#include <json.h>

#include "daemon/server/server.h"

/* Adds "devices", "console", "layout", "problems", "notes", "lock" and "players_file". */
void status_add_devices(json_object *status, const struct server *server);
