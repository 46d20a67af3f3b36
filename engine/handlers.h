/* What each request does. protocol/request-table.c has already checked it. */
#pragma once

#include "engine/model/root.h"

void handle_at_poll(struct client *client, const struct request *request, size_t size);
