/*
 * The daemon's state as JSON, for tactctl. It shows pads and the counts of switches, but never text
 * or a pointer.
 */
#pragma once

#include "daemon/server/server.h"

/* A memory file, since the text can outgrow a message; or a negative errno. */
int status_to_file(const struct server *server);
