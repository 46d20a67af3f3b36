/* The two listening sockets: inherited from systemd, or made here. Failures are logged. */
#pragma once

#include "daemon/server/server.h"

/* Before any device is opened: fails if another tactd is running. */
int sockets_claim(struct server *server);

/* Once the daemon is ready, so that a socket file that appears can be used at once. */
int sockets_listen(struct server *server);

void sockets_close(struct server *server);
