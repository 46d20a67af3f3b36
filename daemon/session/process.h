/* What the system says of a client's process. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <systemd/sd-event.h>

/* Reads the start of one of its files, terminates that, and returns its size: 0 if it cannot. */
size_t process_read(pid_t pid, const char *file, char *buffer, size_t size);

/* The virtual terminal that it runs on, or 0. */
uint32_t process_vt(pid_t pid);

/* Whether it is a program that "tactctl run" has started, or a descendant of one. */
bool process_is_under_run(pid_t pid);

/* When it started, in clock ticks since the boot, or 0 if there is no such process. */
uint64_t process_start_ticks(pid_t pid);

/* Calls the handler once, when the process exits. Returns 0 or a negative errno. */
int process_watch_exit(sd_event *loop, sd_event_source **source, pid_t pid,
		       sd_event_io_handler_t handler, void *data);
