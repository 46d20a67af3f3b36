#include "daemon/session/console.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/vt.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/util.h"
#include "daemon/base/log.h"
#include "daemon/session/process.h"

/* ---- X servers that logind does not know of ---- */

static bool is_x_server(pid_t pid)
{
	static const char *const names[] = { "Xorg\n", "Xorg.bin\n", "X\n", "Xlibre\n" };
	char name[32];

	process_read(pid, "comm", name, sizeof(name));
	for (size_t i = 0; i < LENGTH(names); i++)
		if (strcmp(name, names[i]) == 0)
			return true;
	return false;
}

/* An argument such as "vt7" beats the terminal that the server was started from. */
static uint32_t vt_of_x_server(pid_t pid)
{
	char arguments[1024];
	size_t size = process_read(pid, "cmdline", arguments, sizeof(arguments));

	for (const char *word = arguments; word < arguments + size; word += strlen(word) + 1) {
		unsigned long vt = strncmp(word, "vt", 2) == 0 ? strtoul(word + 2, NULL, 10) : 0;

		if (vt >= 1 && vt <= MAX_NR_CONSOLES)
			return (uint32_t)vt;
	}
	return process_vt(pid);
}

/*
 * A bit for each terminal that has an X server on it. One that startx began leaves its session's type
 * at "tty", so logind does not know of it. One under run is a game, and no desktop. This reads all of /proc, which is slow.
 */
static uint64_t desktop_find_x_servers(void)
{
	DIR *processes = opendir("/proc");
	uint64_t terminals = 0;

	if (!processes)
		return 0;
	for (const struct dirent *entry; (entry = readdir(processes));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (pid > 0 && is_x_server(pid) && !process_is_under_run(pid))
			terminals |= UINT64_C(1) << vt_of_x_server(pid);
	}
	closedir(processes);
	return terminals & ~UINT64_C(1);
}

/* ---- Following the terminal in front ---- */

/* If logind cannot be asked just now, what it last said stands. */
static void update_desktop(struct console *console)
{
	int in_front = logind_desktop_is_in_front(console->vt);

	if (console->x_terminals >> console->vt % 64 & 1)
		in_front = 1;
	if (in_front >= 0)
		hardware_set_desktop(console->hardware, in_front);
}

static void search_for_x(struct job *job)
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
		worker_add(&console->worker, job, search_for_x, on_searched);
	console->search_again = false;
}

void console_search_for_x(struct console *console)
{
	if (job_is_pending(&console->search_job))
		console->search_again = true;
	else if (console->vt)
		worker_add(&console->worker, &console->search_job, search_for_x, on_searched);
}

/* sysfs signals the next switch only after the file has been read. */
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

static void on_switch(struct loop_watch *watch)
{
	struct console *console = CONTAINER_OF(watch, struct console, switches);

	/* What was typed on the terminal before must reach the engine before the switch does. */
	nodes_read(&console->hardware->nodes, true, true);
	read_vt(console);
	update_desktop(console);
	console_search_for_x(console);
}

static void on_sessions(struct logind_watch *watch)
{
	struct console *console = CONTAINER_OF(watch, struct console, sessions);

	update_desktop(console);
	console_search_for_x(console);
	/* logind also grants a user the pads when their session comes to the front. */
	hardware_retry(console->hardware);
}

/* A machine may have no virtual terminals and no logind, and then there is nothing to watch. */
void console_init(struct console *console, struct loop *loop, struct hardware *hardware,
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
		loop_watch_init(&console->switches, loop, console->fd, LOOP_URGENT, on_switch);
	logind_watch_init(&console->sessions, loop, on_sessions);
	update_desktop(console);
}

void console_finish(struct console *console)
{
	loop_watch_finish(&console->switches);
	logind_watch_finish(&console->sessions);
	if (console->hardware && console->fd >= 0)
		close(console->fd);
}
