/* One printable line on stderr for each call. Never pass it what a user typed. */
#pragma once

#include "protocol/util.h"

PRINTF(1, 2) void log_info(const char *format, ...);
PRINTF(1, 2) void log_warning(const char *format, ...);
PRINTF(1, 2) void log_error(const char *format, ...);
