/* Which virtual terminal is in front, and whether a desktop is on it. */
#include <fcntl.h>
#include <linux/major.h>
#include <linux/vt.h>
#include <sys/epoll.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/devices/hardware/node.h"

/* logind learns of a switch after the daemon does, so a session's own terminal is what counts. */
static bool is_desktop_in_front(const char *session, uint32_t front)
{
	AUTO_FREE char *type = NULL, *state = NULL, *seat = NULL;
	unsigned vt = 0;

	if (sd_session_get_type(session, &type) < 0 || sd_session_get_state(session, &state) < 0 ||
	    sd_session_get_seat(session, &seat) < 0 || strcmp(seat, "seat0") != 0 ||
	    strcmp(state, "closing") == 0)
		return false;
	if (strcmp(type, "x11") != 0 && strcmp(type, "wayland") != 0 && strcmp(type, "mir") != 0)
		return false;
	if (front && sd_session_get_vt(session, &vt) >= 0 && vt)
		return vt == front;
	return strcmp(state, "active") == 0;
}

/* If logind cannot be asked just now, what it last said stands. */
static bool find_desktop(const struct console *console)
{
	AUTO_FREE char **sessions = NULL;
	int count = sd_get_sessions(&sessions);
	bool found = count < 0 && console->desktop;

	for (int i = 0; i < count; i++) {
		found |= is_desktop_in_front(sessions[i], console->vt);
		free(sessions[i]);
	}
	return found;
}

static bool update_desktop(struct hardware *hardware)
{
	bool was_guarded = hardware_is_guarded(hardware);

	hardware->console.desktop = find_desktop(&hardware->console);
	if (hardware_is_guarded(hardware) == was_guarded)
		return false;
	log_info(was_guarded ? "no desktop is in front any more: reading every device" :
			       "a desktop is in front: reading pads only, and grabbing nothing");
	grabs_update(hardware);
	return true;
}

/* Reading the file is also what arms it for the next change. */
static void read_vt(struct hardware *hardware)
{
	struct console *console = &hardware->console;
	char name[16] = "";

	if (console->fd >= 0 && pread(console->fd, name, sizeof(name) - 1, 0) > 3)
		console->vt = (uint32_t)strtoul(name + strlen("tty"), NULL, 10);
	if (console->vt == console->switching_to)
		console->switching_to = 0;
	queue_push(&hardware->devices->queue,
		   &(struct event){ .type = EVENT_CONSOLE, .number = console->vt },
		   &(uint64_t){ clock_now_us() });
}

static int on_switch(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		     void *data)
{
	struct hardware *hardware = data;

	/* What was typed on the terminal before must reach the engine before the switch does. */
	hardware_read(hardware);
	read_vt(hardware);
	if (update_desktop(hardware))
		hotplug_rescan(hardware);
	return 0;
}

static bool any_node_failed(const struct hardware *hardware)
{
	for (const struct node *node = hardware->nodes; node; node = node->next)
		if (node->error)
			return true;
	return false;
}

/* logind also grants a user the pads when their session comes to the front. */
static int on_sessions(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		       void *data)
{
	struct hardware *hardware = data;

	sd_login_monitor_flush(hardware->console.sessions);
	if (update_desktop(hardware) || any_node_failed(hardware))
		hotplug_rescan(hardware);
	return 0;
}

/* A machine may have no virtual terminals and no logind, and then there is nothing to watch. */
void console_init(struct hardware *hardware)
{
	struct console *console = &hardware->console;

	console->fd = open("/sys/class/tty/tty0/active", O_RDONLY | O_CLOEXEC);
	read_vt(hardware);
	if (console->fd >= 0)
		sd_event_add_io(hardware->loop, &console->source, console->fd, EPOLLPRI, on_switch,
				hardware);
	if (sd_login_monitor_new("session", &console->sessions) >= 0)
		sd_event_add_io(hardware->loop, &console->sessions_source,
				sd_login_monitor_get_fd(console->sessions), EPOLLIN, on_sessions,
				hardware);
	update_desktop(hardware);
}

void console_finish(struct console *console)
{
	sd_event_source_disable_unref(console->source);
	sd_event_source_disable_unref(console->sessions_source);
	sd_event_source_disable_unref(console->switch_timer);
	sd_login_monitor_unref(console->sessions);
	if (console->fd >= 0)
		close(console->fd);
}

uint32_t devices_vt_of_process(const struct devices *devices, pid_t pid)
{
	char path[32], stat[256] = "";

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);

	FILE *file = devices->hardware ? fopen(path, "re") : NULL;

	if (!file)
		return 0;
	stat[fread(stat, 1, sizeof(stat) - 1, file)] = '\0';
	fclose(file);

	/* The terminal is the fifth field after the name, which may itself hold anything. */
	const char *field = strrchr(stat, ')');

	for (int i = 0; field && i < 5; i++)
		field = strchr(field + 1, ' ');

	dev_t terminal = field ? strtoul(field, NULL, 10) : 0;

	return major(terminal) == TTY_MAJOR && minor(terminal) <= MAX_NR_CONSOLES ?
		       minor(terminal) :
		       0;
}
