/* One printable line on stderr for each call. Never pass it what was typed, nor which keys. */
#pragma once

#include <stdbool.h>

#include "common/util.h"

/* Whether log_debug() prints. Set it before any thread starts. */
extern bool log_verbose;

#define log_debug(...) (log_verbose ? log_line("<7>", "", __VA_ARGS__) : (void)0)
#define log_info(...) log_line("<6>", "", __VA_ARGS__)
#define log_warning(...) log_line("<4>", "warning: ", __VA_ARGS__)
#define log_error(...) log_line("<3>", "error: ", __VA_ARGS__)

/* The priority is syslog's, in the form in which the journal reads it. */
PRINTF(3, 4) void log_line(const char *priority, const char *label, const char *format, ...);

/*
 * From now on a terminal, pipe or journal that is not being read cannot block the caller: lines wait
 * for a thread, and past 64 KiB they are dropped and counted. Zero or a negative errno. Only the
 * main thread may log.
 *
 * A regular file can wait only for its disk. Written directly, its last lines survive a crash.
 */
int log_start_writer(bool also_for_a_file);

/* Waits up to a second for the lines that are left. */
void log_stop_writer(void);
