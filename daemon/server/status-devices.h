/* The devices' part of the daemon's status. */
#pragma once

#include <json.h>

#include "daemon/server/server.h"

/* Adds "devices", "console", "layout" and "problems". */
void status_add_devices(json_object *status, const struct server *server);
