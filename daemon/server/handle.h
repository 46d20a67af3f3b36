/* Acts on a request that request_fault() has passed. */
#pragma once

#include "daemon/server/peer.h"

#define OUT_OF_MEMORY "the daemon is out of memory"

/* Returns why the peer must be dropped, or NULL. */
const char *handle_request(struct peer *peer, const struct request *request, size_t size);
