/* Follows which virtual terminal is in front, and whether a desktop is on it. */
#pragma once

#include <systemd/sd-login.h>

#include "daemon/evdev/hardware.h"

/* All zeros is a machine with no terminals. */
struct console {
	struct hardware *hardware;
	struct queue *queue;
	int fd;
	sd_event_source *source, *sessions_source;
	sd_login_monitor *sessions;
	uint32_t vt; /* or 0 */
	uint64_t switch_count;
};

/* Queues the terminal in front, now and at each switch, and tells the hardware of a desktop. */
void console_init(struct console *console, sd_event *loop, struct hardware *hardware,
		  struct queue *queue);
void console_finish(struct console *console);
