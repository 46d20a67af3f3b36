/* The calls behind tact_virtual_*(). tactctl uses them to recreate the devices of a recording. */
#pragma once

#include "protocol/request.h"

/* Fills in the request's header and handle, and returns the handle. */
int virtual_add(struct tact *tact, struct request_virtual_add *request);

/* Up to MAX_VIRTUAL_EVENTS, each with a handle as its device. */
int virtual_send(struct tact *tact, const struct event *events, size_t count);
