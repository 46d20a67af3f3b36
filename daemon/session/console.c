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

	if (console->x_terminals >> console->vt % 64 & 1)
		in_front = 1;
	if (in_front >= 0)
		hardware_set_desktop(console->hardware, in_front);
}

static void search(struct job *job)
{
	CONTAINER_OF(job, struct console, search_job)->search_result = desktop_find_x_servers();
}

static void on_searched(struct job *job)
{
	struct console *console = CONTAINER_OF(job, struct console, search_job);

	if (console->x_terminals != console->search_result) {
		console->x_terminals = console->search_result;
		update_desktop(console);
	}
	if (console->search_again)
		worker_add(&console->worker, job, search, on_searched);
	console->search_again = false;
}

void console_search_for_x(struct console *console)
{
	if (job_is_pending(&console->search_job))
		console->search_again = true;
	else if (console->vt)
		worker_add(&console->worker, &console->search_job, search, on_searched);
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
	console_search_for_x(console);
	return 0;
}

static int on_sessions(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		       void *data)
{
	struct console *console = data;

	sd_login_monitor_flush(console->sessions);
	update_desktop(console);
	console_search_for_x(console);
	/* logind also grants a user the pads when their session comes to the front. */
	hardware_retry(console->hardware);
	return 0;
}

/* A machine may have no virtual terminals and no logind, and then there is nothing to watch. */
void console_init(struct console *console, sd_event *loop, struct hardware *hardware,
		  struct queue *queue, struct worker_pool *pool)
{
	*console = (struct console){
		.hardware = hardware,
		.queue = queue,
		.fd = open("/sys/class/tty/tty0/active", O_RDONLY | O_CLOEXEC),
		.x_terminals = desktop_find_x_servers(),
	};
	worker_init(&console->worker, pool);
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
