/* Follows the seat: logs each change of its holder, and saves the pins. */
#pragma once

#include "daemon/server/server.h"

/* Call it once a turn of the loop. It does nothing unless the seat may have changed. */
void seat_watch_update(struct server *server);
