/* The two calls under tact_virtual_*(), for playing a recording with its devices as they were. */
#pragma once

#include "protocol/request.h"

/* Fills in the request's header and handle, and returns the handle. */
int virtual_add(struct tact *tact, struct request_virtual_add *request);

/* Up to MAX_VIRTUAL_EVENTS, each with a handle as its device. */
int virtual_send(struct tact *tact, const struct event *events, size_t count);
