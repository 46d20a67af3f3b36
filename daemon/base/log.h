/* One printable line on stderr for each call. Never pass it what a user typed. */
#pragma once

#include <systemd/sd-daemon.h>

#include "common/util.h"

#define log_info(...) log_line(SD_INFO, "", __VA_ARGS__)
#define log_warning(...) log_line(SD_WARNING, "warning: ", __VA_ARGS__)
#define log_error(...) log_line(SD_ERR, "error: ", __VA_ARGS__)

PRINTF(3, 4) void log_line(const char *priority, const char *label, const char *format, ...);
