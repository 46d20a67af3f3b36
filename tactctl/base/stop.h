/* How a subcommand that runs until it is stopped comes to its end. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * From now on SIGINT and SIGTERM only make stop_requested() true. If the subcommand is then stuck
 * writing to a pipe that nobody reads, the process exits with a failure after a second.
 */
void stop_catch_signals(void);

/* Also stops once standard output has no reader, as when "head" has ended. */
void stop_with_reader(void);

/* Names one more descriptor on which the subcommand may be stuck writing. */
void stop_add_output(int fd);

bool stop_requested(void);

/* Sleeps until "fd" is readable (-1 for none), the timeout (NEVER for none), or a stop. */
void stop_sleep(int fd, uint64_t timeout_us);
