/* What the system says of a client's process. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "daemon/base/event-loop.h"

/* Reads the start of one of its files, terminates that, and returns its size: 0 if it cannot. */
size_t process_read(pid_t pid, const char *file, char *buffer, size_t size);

/* The virtual terminal that it runs on, or 0. */
uint32_t process_vt(pid_t pid);

/* Whether it is a program that "tactctl run" has started, or a descendant of one. */
bool process_is_under_run(pid_t pid);

/* When it started, in clock ticks since the boot, or 0 if there is no such process. */
uint64_t process_start_ticks(pid_t pid);

/* The watch is ready from when the process exits until it is finished. 0 or a negative errno. */
int process_watch_exit(struct loop_watch *watch, struct loop *loop, pid_t pid,
		       void (*exited)(struct loop_watch *watch));
