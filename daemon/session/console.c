#include "daemon/session/console.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/base/log.h"
#include "daemon/session/desktop.h"

/* If logind cannot be asked just now, what it last said stands. */
static void update_desktop(struct console *console)
{
	int in_front = desktop_is_in_front(console->vt);

	if (in_front >= 0)
		hardware_set_desktop(console->hardware, in_front);
}

/* Reading the file is also what arms it for the next change. */
static void read_vt(struct console *console)
{
	char name[16] = "";
	uint32_t before = console->vt;

	if (console->fd >= 0 && pread(console->fd, name, sizeof(name) - 1, 0) > 3)
		console->vt = (uint32_t)strtoul(name + strlen("tty"), NULL, 10);
	console->switch_count += console->vt != before;
	log_debug("VT %u is in front", console->vt);
	queue_push(console->queue, &(struct event){ .type = EVENT_CONSOLE, .number = console->vt },
		   &(uint64_t){ clock_now_us() });
}

static int on_switch(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		     void *data)
{
	struct console *console = data;

	/* What was typed on the terminal before must reach the engine before the switch does. */
	nodes_read(&console->hardware->nodes, true, true);
	read_vt(console);
	update_desktop(console);
	return 0;
}

static int on_sessions(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		       void *data)
{
	struct console *console = data;

	sd_login_monitor_flush(console->sessions);
	update_desktop(console);
	/* logind also grants a user the pads when their session comes to the front. */
	hardware_retry(console->hardware);
	return 0;
}

/* A machine may have no virtual terminals and no logind, and then there is nothing to watch. */
void console_init(struct console *console, sd_event *loop, struct hardware *hardware,
		  struct queue *queue)
{
	*console = (struct console){
		.hardware = hardware,
		.queue = queue,
		.fd = open("/sys/class/tty/tty0/active", O_RDONLY | O_CLOEXEC),
	};
	read_vt(console);
	if (console->fd >= 0)
		sd_event_add_io(loop, &console->source, console->fd, EPOLLPRI, on_switch, console);
	if (sd_login_monitor_new("session", &console->sessions) >= 0)
		sd_event_add_io(loop, &console->sessions_source,
				sd_login_monitor_get_fd(console->sessions), EPOLLIN, on_sessions,
				console);
	update_desktop(console);
}

void console_finish(struct console *console)
{
	sd_event_source_disable_unref(console->source);
	sd_event_source_disable_unref(console->sessions_source);
	sd_login_monitor_unref(console->sessions);
	if (console->hardware && console->fd >= 0)
		close(console->fd);
}
