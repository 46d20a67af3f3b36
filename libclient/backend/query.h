/* One blocking question to the daemon, on a control connection of its own. */
#pragma once

#include "protocol/request.h"

/* "json" is for QUERY_STATUS, and NULL otherwise. tact_error() has the cause of a failure. */
int query_daemon(enum query query, char **json);
