/* Reads the ring, and passes each entry to the part of the connection that it concerns. */
#pragma once

#include "libclient/api/connection.h"

/* Checks every size and index in the entries, so a damaged ring cannot crash the game. */
void dispatch_ring(struct tact *tact);

/* The daemon has gone: cancels everything that is held, and empties the list of devices. */
void dispatch_disconnect(struct tact *tact);
